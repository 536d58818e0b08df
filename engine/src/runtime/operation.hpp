// Turns the one definition of an instruction into what each driver needs.
//
// An instruction is defined by a function that takes the step and the frame, looks up all that is the same for every
// lane, and returns a lambda that does the rest for one lane.
#pragma once

#include <optional>
#include <span>
#include <type_traits>

#include "runtime/frame.hpp"

namespace stance::runtime {

struct Operation {
  RunOne one = nullptr;
  RunMany many = nullptr;
};

/// Each gives an empty Operation for an instruction of the others.
Operation value_operation(const program::Instruction& instruction, const std::vector<Word>& constants);
Operation field_operation(const Step& step);
Operation entity_operation(const program::Instruction& instruction);
Operation state_operation(const program::Instruction& instruction);

struct Input : detail::Argument {
  Word operator[](std::size_t lane) const { return words[lane & mask]; }
  std::int64_t integer(std::size_t lane) const { return core::as_int((*this)[lane]); }
  double floating(std::size_t lane) const { return core::as_float((*this)[lane]); }
};

/// A column that an operand points to.
template <class T>
T* column_at(const Frame& frame, program::Operand operand) {
  return frame.chunk->column<T>(operand.offset * sizeof(Word));
}

inline Word* output(const Frame& frame, program::Operand operand) {
  return frame.spaces[static_cast<std::size_t>(operand.space)] + operand.offset;
}

inline Input input(const Frame& frame, program::Operand operand) {
  return {{output(frame, operand), operand.is_by_lane() ? ~std::size_t{0} : 0}};
}

/// A lane with its object, for a lambda that takes one and cannot change which object an entity has.
struct Holder {
  std::size_t lane = 0;
  void* object = nullptr;
};

template <class Act>
auto argument_for(void* const* objects, std::size_t lane) {
  if constexpr (std::is_invocable_v<Act&, Holder>) {
    return Holder{lane, objects[lane]};
  } else {
    return lane;
  }
}

/// Every lane of a chunk, without a list to read.
struct AllLanes {
  std::size_t operator[](std::size_t at) const { return at; }
};

/// Calls `body` with each place in a list, and with what `Act` takes for the lane there. A lane's work is so short that
/// it pays to go four at a time, and to load for all four before storing for any.
template <class Act, class List, class Body>
[[gnu::always_inline]] inline void for_lanes(const Batch& batch, List lanes, const Body& body) {
  const auto load = [lanes, objects = batch.frame.chunk->objects](std::size_t at) {
    return argument_for<Act>(objects, lanes[at]);
  };
  const std::size_t count = batch.current.size;
  std::size_t at = 0;
  for (; at + 4 <= count; at += 4) {
    const std::array four{load(at), load(at + 1), load(at + 2), load(at + 3)};
    body(at, four[0]);
    body(at + 1, four[1]);
    body(at + 2, four[2]);
    body(at + 3, four[3]);
  }
  for (; at < count; ++at) {
    body(at, load(at));
  }
}

template <auto Define>
auto act_once(const Step& step, Frame& frame) {
  auto act = Define(step, frame);
  return act(argument_for<decltype(act)>(frame.chunk->objects, frame.lane));
}

template <auto Define>
const Step* plain_one(const Step& step, Frame& frame) {
  act_once<Define>(step, frame);
  return step.next;
}

template <auto Define>
void plain_many(const Step& step, Batch& batch) {
  auto act = Define(step, batch.frame);
  using Act = decltype(act);
  const auto body = [&](std::size_t /*at*/, auto lane) { act(lane); };
  if constexpr (std::is_invocable_v<Act&, Holder>) {
    if (batch.current.size == batch.frame.chunk->size) {
      for_lanes<Act>(batch, AllLanes{}, body);
      return;
    }
  }
  for_lanes<Act>(batch, batch.current.items, body);
}

/// The lambda returns nothing, and every lane goes on.
template <auto Define>
inline constexpr Operation plain{plain_one<Define>, plain_many<Define>};

template <auto Define>
const Step* test_one(const Step& step, Frame& frame) {
  return act_once<Define>(step, frame) ? step.jump : step.next;
}

template <auto Define>
void test_many(const Step& step, Batch& batch) {
  auto holds = Define(step, batch.frame);
  bool* const jumps = batch.verdicts.data();
  for_lanes<decltype(holds)>(batch, batch.current.items, [&](std::size_t at, auto lane) { jumps[at] = holds(lane); });
  batch.split(step.jump);
}

/// The lambda returns whether to jump.
template <auto Define>
inline constexpr Operation test{test_one<Define>, test_many<Define>};

template <auto Define>
const Step* routed_one(const Step& step, Frame& frame) {
  return Define(step, frame)(frame.lane);
}

template <auto Define>
void routed_many(const Step& step, Batch& batch) {
  auto route = Define(step, batch.frame);
  const Lanes lanes = batch.current;
  const Step* const next = step.next;
  std::uint32_t kept = 0;
  for (const std::uint16_t lane : lanes) {
    const Step* const to = route(lane);
    if (to == next) [[likely]] {
      lanes.items[kept++] = lane;
    } else {
      batch.divert_one(to, lane);
    }
  }
  batch.current.size = kept;
}

/// The lambda returns the step at which the lane goes on: nearly always `next`, and `failed` if it has been detached.
template <auto Define>
inline constexpr Operation routed{routed_one<Define>, routed_many<Define>};

/// Reports a fault, and gives the step at which the lane then goes on.
[[gnu::cold]] inline const Step* fail(const Step& step, const Frame& frame, std::size_t lane, const char* message) {
  frame.report(step, lane, message);
  return frame.at_lane(lane).is_lost() ? frame.failed() : step.jump;
}

/// For an instruction that hands one entity to the runtime. `Act` returns whether to go on, and not to jump.
template <auto Act>
auto by_actor(const Step& step, Frame& frame) {
  return [&step, &frame](std::size_t lane) {
    const Actor actor = frame.at_lane(lane);
    const bool goes_on = Act(actor, step.instruction);
    return actor.is_lost() ? frame.failed() : goes_on ? step.next : step.jump;
  };
}

}  // namespace stance::runtime
