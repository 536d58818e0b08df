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
Operation state_operation(const program::Instruction& instruction, const model::Machine* machine);

struct Input : detail::Argument {
  Word operator[](std::size_t lane) const { return words[lane & mask]; }
  std::int64_t integer(std::size_t lane) const { return core::as_int((*this)[lane]); }
  double floating(std::size_t lane) const { return core::as_float((*this)[lane]); }
};

inline Word* output(const Frame& frame, program::Operand operand) {
  return frame.spaces[static_cast<std::size_t>(operand.space)] + operand.offset;
}

inline Input input(const Frame& frame, program::Operand operand) {
  return {{output(frame, operand), operand.space <= program::Space::row ? ~std::size_t{0} : 0}};
}

/// The lambda returns nothing, and every lane goes on.
template <auto Define>
inline constexpr Operation plain{[](const Step& step, Frame& frame) {
                                   Define(step, frame)(frame.lane);
                                   return step.next;
                                 },
                                 [](const Step& step, Batch& batch) {
                                   auto act = Define(step, batch.frame);
                                   for (const std::uint16_t lane : Lanes(batch.current)) {
                                     act(lane);
                                   }
                                 }};

/// The lambda returns whether to jump. A batch writes each lane to both lists and advances one, so that it has no
/// branch to mispredict.
template <auto Define>
inline constexpr Operation test{
    [](const Step& step, Frame& frame) { return Define(step, frame)(frame.lane) ? step.jump : step.next; },
    [](const Step& step, Batch& batch) {
      auto holds = Define(step, batch.frame);
      const Lanes lanes = batch.current;
      std::uint16_t* const jumping = batch.frame.worker->take_list().items;
      std::size_t jumps = 0;
      for (std::size_t at = 0; at < lanes.size; ++at) {
        const std::uint16_t lane = lanes.items[at];
        lanes.items[at - jumps] = lane;
        jumping[jumps] = lane;
        jumps += static_cast<std::size_t>(holds(lane));
      }
      batch.current.size -= static_cast<std::uint32_t>(jumps);
      batch.divert(step.jump, {jumping, static_cast<std::uint32_t>(jumps)});
    }};

/// The lambda returns the step at which the lane goes on, which is nearly always `next`.
template <auto Define>
inline constexpr Operation routed{[](const Step& step, Frame& frame) -> const Step* {
                                    const Step* const to = Define(step, frame)(frame.lane);
                                    return frame.is_lost() ? frame.failed() : to;
                                  },
                                  [](const Step& step, Batch& batch) {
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
                                  }};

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
