// What a registered function's own handler sees of the in-order driver. Nothing here is public API.
//
// Each instruction is a Node with a handler, which ends by jumping to the handler of the next. A registered function
// is compiled into a handler, so calling it costs what any other instruction does.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "stance/context.hpp"

namespace stance::detail {

/// Any value at run time: 0 or 1, an int, a double's bits, a string's id, an enum's number, an Entity, or
/// the address of a list's items or of a vector's components.
using Word = std::uint64_t;

struct Operand {
  std::uint32_t offset = 0;     ///< Words into its space.
  std::uint16_t lane_mask = 0;  ///< 0 if all entities share the word.
  std::uint16_t space = 0;
};

struct Frame {
  std::array<Word*, 6> spaces;
  void* const* objects;  ///< By lane. That of an entity which has been detached is null.
  Context context;

  Word& word(Operand operand, std::size_t lane) const {
    return spaces[operand.space][operand.offset + (lane & operand.lane_mask)];
  }
};

struct Node;

/// Returns null if the routine is done; else another exit, or a node at which the driver's loop is to go on.
using Handler = const Node* (*)(const Node* node, Frame& frame, std::size_t lane, void* object);

/// One cache line.
struct alignas(64) Node {
  Handler run = nullptr;
  const Node* next = nullptr;
  const Node* jump = nullptr;  ///< For a call: where to go if it gives true, or a number that is less than `fixed`.
  Word fixed = 0;
  Operand a;  ///< For a call, its first two arguments; or if they are the same for all entities, their very words.
  Operand b;  ///< For a call with more than two, a pointer to all of them.
  Operand out;
  std::uint32_t index = 0;  ///< For a call, these are the halves of a pointer to what is called.
  std::uint32_t other = 0;
};

inline void* callable_of(const Node& call) {
  return std::bit_cast<void*>(static_cast<std::uintptr_t>(Word{call.other} << 32U | call.index));
}

inline constexpr std::size_t arguments_in_a_node = 2;

inline const Operand* many_arguments_of(const Node& call) {
  return std::bit_cast<const Operand*>(static_cast<std::uintptr_t>(std::bit_cast<Word>(call.b)));
}

/// These say where to go on: while the function's exception is being handled, after the call has failed, and
/// after it has detached its entity.
const Node* call_threw(const Node* node, Frame& frame, std::size_t lane);
const Node* call_failed(const Node* node, Frame& frame, std::size_t lane);
const Node* call_detached(Frame& frame, std::size_t lane);

}  // namespace stance::detail
