// The instructions that call C++, and those that read events and other entities.
#include <utility>

#include "runtime/calls.hpp"
#include "runtime/engine.hpp"
#include "runtime/operation.hpp"

namespace stance::runtime {
namespace {

/// Calls for all of `lanes`, and hands each that throws to `thrown`, by its place in the list.
template <class Thrown>
void call_each(const Step& step, Frame& frame, Lanes lanes, const Thrown& thrown) {
  const program::Callee& callee = frame.code->program.callees[step.instruction.index];
  std::array<detail::Argument, detail::max_parameters> arguments;
  for (std::size_t index = 0; index < callee.arguments.size(); ++index) {
    arguments[index] = input(frame, callee.arguments[index]);
  }
  detail::Call call{.lanes = lanes.items,
                    .count = lanes.size,
                    .arguments = arguments.data(),
                    .results = output(frame, step.instruction.out)};
  for (; call.next < call.count; ++call.next) {
    const auto why = invoke(*frame.worker, *frame.chunk, callee, call);
    if (!why) {
      return;
    }
    frame.report(step, lanes.items[call.next], *why);
    thrown(call.next);
  }
}

const Step* call_one(const Step& step, Frame& frame) {
  auto lane = static_cast<std::uint16_t>(frame.lane);
  const Step* to = step.next;
  call_each(step, frame, {&lane, 1}, [&](std::size_t /*place*/) { to = step.jump; });
  return frame.is_lost() ? frame.failed() : to;
}

void call_many(const Step& step, Batch& batch) {
  constexpr std::uint16_t threw = 0x8000;
  const Lanes lanes = batch.current;
  const std::uint32_t gone = batch.frame.chunk->gone;
  bool any_threw = false;
  call_each(step, batch.frame, lanes, [&](std::size_t place) {
    lanes.items[place] |= threw;
    any_threw = true;
  });
  if (!any_threw && gone == batch.frame.chunk->gone) {
    return;
  }
  batch.current.size = 0;
  for (const std::uint16_t marked : lanes) {
    const auto lane = static_cast<std::uint16_t>(marked % threw);
    if (batch.frame.at_lane(lane).is_lost()) {
      continue;
    }
    if (marked == lane) {
      lanes.items[batch.current.size++] = lane;
    } else {
      batch.divert_one(step.jump, lane);
    }
  }
}

template <auto Read>
auto from_actor(const Step& step, Frame& frame) {
  return [&step, &frame, out = output(frame, step.instruction.out)](std::size_t lane) {
    out[lane] = Read(frame.at_lane(lane), step.instruction);
  };
}

Word own_ref(const Actor& actor, const program::Instruction& /*instruction*/) { return actor.ref(); }
Word event_sender(const Actor& actor, const program::Instruction& /*instruction*/) {
  return actor.state().event.sender;
}
Word is_resumed(const Actor& actor, const program::Instruction& /*instruction*/) {
  return actor.state().resumed ? 1 : 0;
}

Word population_of(const Actor& actor, const program::Instruction& instruction) {
  return actor.engine().pools[instruction.index]->live;
}

Word event_field(const Actor& actor, const program::Instruction& instruction) {
  const Event& event = actor.state().event;
  if (instruction.other == 0) {
    return event.fields[instruction.index];
  }
  const auto& fields = actor.engine().library.events[event.index].fields;
  return event.fields[core::index_of(fields, actor.code->program.names[instruction.index]).value_or(0)];
}

auto ref_is_none(const Step& step, Frame& frame) {
  // Many entities usually point at one, such as the player.
  return [&directory = frame.engine().directory, a = input(frame, step.instruction.a), last = Word{0},
          none = true](std::size_t lane) mutable {
    if (a[lane] != last) {
      last = a[lane];
      none = !directory.find(last);
    }
    return none;
  };
}

auto ref_as(const Step& step, Frame& frame) {
  return [&step, &frame, out = output(frame, step.instruction.out),
          a = input(frame, step.instruction.a)](std::size_t lane) {
    const Row row = frame.engine().directory.find(a[lane]);
    out[lane] = row && row.pool().index == step.instruction.index ? a[lane] : 0;
  };
}

struct Reading {
  std::optional<Word> value;
  bool repeats = true;  ///< Another entity that reads through the same ref would get the same.
};

Reading read_member(const Step& step, const Frame& frame, std::size_t lane, Row row) {
  const core::CppType& type = frame.engine().library.types->classes[step.instruction.other];
  const core::Member& member = type.members[step.instruction.index];
  if (row.pool().type != &type) {  // C++ can put any entity into a Ref<T>.
    frame.report(step, lane, "reading through a ref to an entity that is no " + type.spec.name);
    return {};
  }
  std::string why;
  const auto value = get_member(*frame.worker, row, member, why);
  if (!value) {
    frame.report(step, lane, why);
  }
  return {value, member.is_field};
}

Reading read_other(const Step& step, const Frame& frame, std::size_t lane, Word ref) {
  const Row row = frame.engine().directory.find(ref);
  if (!row) {
    frame.report(step, lane, "reading through a ref that is none");
    return {};
  }
  const std::uint32_t index = step.instruction.index;
  switch (step.instruction.op) {
    case program::Opcode::read_shared:
      return step.instruction.other == no_index ? Reading{row.var(index)} : read_member(step, frame, lane, row);
    case program::Opcode::read_var: return {row.var(index)};
    case program::Opcode::read_in: return {row.in(index) ? 1 : 0};
    case program::Opcode::read_member: return read_member(step, frame, lane, row);
    default: break;
  }
  const Actor other = actor_of(*frame.worker, row);
  return {evaluate(other, other.code->program.computed[index], frame.culprit ? frame.culprit : frame.at_lane(lane))};
}

auto read_through(const Step& step, Frame& frame) {
  return
      [&step, &frame, next = step.next, out = output(frame, step.instruction.out), a = input(frame, step.instruction.a),
       has_last = false, last = Word{0}, value = Word{0}](std::size_t lane) mutable {
        if (!has_last || a[lane] != last) {
          last = a[lane];
          const Reading reading = read_other(step, frame, lane, last);
          has_last = reading.value && reading.repeats;
          if (frame.at_lane(lane).is_lost()) {
            return frame.failed();
          }
          if (!reading.value) {
            return step.jump;
          }
          value = *reading.value;
        }
        out[lane] = value;
        return next;
      };
}

/// Returns whether it could be read. The fault is `lane`'s.
bool read_shared(const Step& step, Frame& frame, std::size_t lane) {
  const auto value = read_other(step, frame, lane, frame.code->uses[step.instruction.a.offset]).value;
  frame.shared[step.instruction.out.offset] = value.value_or(0);
  return value.has_value();
}

const Step* read_shared_one(const Step& step, Frame& frame) {
  return read_shared(step, frame, frame.lane) ? step.next : frame.is_lost() ? frame.failed() : step.jump;
}

void read_shared_many(const Step& step, Batch& batch) {
  if (!read_shared(step, batch.frame, batch.current.items[0])) {
    std::for_each(batch.current.begin() + 1, batch.current.end(),
                  [&](std::uint16_t lane) { read_shared(step, batch.frame, lane); });
    batch.divert(step.jump, std::exchange(batch.current, batch.frame.worker->take_list()));
  }
}

}  // namespace

Operation entity_operation(const program::Instruction& instruction) {
  using program::Opcode;
  switch (instruction.op) {
    case Opcode::call: return {call_one, call_many};
    case Opcode::self: return plain<from_actor<own_ref>>;
    case Opcode::sender: return plain<from_actor<event_sender>>;
    case Opcode::event_field: return plain<from_actor<event_field>>;
    case Opcode::resumed: return plain<from_actor<is_resumed>>;
    case Opcode::count: return plain<from_actor<population_of>>;
    case Opcode::if_none: return test<ref_is_none>;
    case Opcode::as: return plain<ref_as>;
    case Opcode::read_shared: return {read_shared_one, read_shared_many};
    case Opcode::read_var:
    case Opcode::read_member:
    case Opcode::read_in:
    case Opcode::read_computed: return routed<read_through>;
    default: return {};
  }
}

}  // namespace stance::runtime
