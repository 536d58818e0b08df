// Turns the one definition of an instruction into what each driver needs.
//
// An instruction is defined by a function that takes the step and the frame, looks up all that is the same for every
// lane, and returns a lambda that does the rest for one lane.
#pragma once

#include <optional>
#include <span>

#include "runtime/frame.hpp"

namespace stance::runtime {

struct Operation {
  RunOne one = nullptr;
  RunMany many = nullptr;
};

/// Each gives an empty Operation for an instruction of the others.
Operation value_operation(const program::Instruction& instruction);
Operation entity_operation(const program::Instruction& instruction);
Operation state_operation(const program::Instruction& instruction);

struct Input : detail::Argument {
  Word operator[](std::size_t lane) const { return words[lane & mask]; }
  std::int64_t integer(std::size_t lane) const { return core::as_int((*this)[lane]); }
  double floating(std::size_t lane) const { return core::as_float((*this)[lane]); }
};

/// An Input that is known to be a constant.
struct Fixed {
  Word value = 0;

  Word operator[](std::size_t /*lane*/) const { return value; }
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
  return {{output(frame, operand), operand.space <= program::Space::row ? ~std::size_t{0} : 0}};
}

/// Four at a time: a lane's work is so short that the loop's own would be a third of it.
template <class Body>
[[gnu::always_inline]] inline void count_to(std::size_t count, const Body& body) {
  std::size_t at = 0;
  for (; at + 4 <= count; at += 4) {
    body(at);
    body(at + 1);
    body(at + 2);
    body(at + 3);
  }
  for (; at < count; ++at) {
    body(at);
  }
}

template <auto Define>
const Step* plain_one(const Step& step, Frame& frame) {
  Define(step, frame)(frame.lane);
  return step.next;
}

template <auto Define>
void plain_many(const Step& step, Batch& batch) {
  auto act = Define(step, batch.frame);
  const Lanes lanes = batch.current;
  count_to(lanes.size, [&](std::size_t at) { act(lanes.items[at]); });
}

/// The lambda returns nothing, and every lane goes on.
template <auto Define>
inline constexpr Operation plain{plain_one<Define>, plain_many<Define>};

template <auto Define>
const Step* test_one(const Step& step, Frame& frame) {
  return Define(step, frame)(frame.lane) ? step.jump : step.next;
}

template <auto Define>
void test_many(const Step& step, Batch& batch) {
  auto holds = Define(step, batch.frame);
  const Lanes lanes = batch.current;
  Verdicts jumps;
  count_to(lanes.size, [&](std::size_t at) { jumps[at] = holds(lanes.items[at]); });
  batch.split(jumps, step.jump);
}

/// The lambda returns whether to jump.
template <auto Define>
inline constexpr Operation test{test_one<Define>, test_many<Define>};

template <auto Define>
const Step* routed_one(const Step& step, Frame& frame) {
  const Step* const to = Define(step, frame)(frame.lane);
  return frame.is_lost() ? frame.failed() : to;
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

/// The lambda returns the step at which the lane goes on, which is nearly always `next`.
template <auto Define>
inline constexpr Operation routed{routed_one<Define>, routed_many<Define>};

/// Reports a fault, and gives the step at which the lane then goes on.
inline const Step* fail(const Step& step, const Frame& frame, std::size_t lane, std::string_view message) {
  frame.report(step, lane, message);
  return step.jump;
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
