// The instructions that read and change which states are active.
#include "program/geometry.hpp"
#include "runtime/engine.hpp"
#include "runtime/operation.hpp"
#include "runtime/perform.hpp"
#include "runtime/settle.hpp"
#include "runtime/step.hpp"
#include "runtime/timers.hpp"
#include "runtime/trail.hpp"

namespace stance::runtime {
namespace {

using program::Instruction;

const program::Track& track_of(const Frame& frame, StateIndex state) {
  return frame.layout().tracks[frame.layout().states[state].track];
}

std::uint16_t* track_column(const Frame& frame, StateIndex state) {
  return frame.chunk->column<std::uint16_t>(track_of(frame, state).state);
}

auto time_in_state(const Step& step, Frame& frame) {
  return [out = output(frame, step.instruction.out), now = frame.worker->now,
          entered = frame.chunk->column<Flicks>(track_of(frame, step.instruction.index).entered)](std::size_t lane) {
    out[lane] = core::from_float(core::to_seconds(now - entered[lane]));
  };
}

auto track_holds(const Step& step, Frame& frame) {
  const StateIndex first = step.instruction.index;
  return [track = track_column(frame, first), first, span = step.instruction.other - first](std::size_t lane) {
    return track[lane] - first <= span;
  };
}

auto root_is_active(const Step& /*step*/, Frame& /*frame*/) {
  return [](std::size_t /*lane*/) { return true; };
}

auto rank_of_child(const Step& step, const Frame& frame) {
  return [track = track_column(frame, step.instruction.index + 1),
          states = frame.layout().states.data()](std::size_t lane) { return states[track[lane]].rank; };
}

const Step* switch_one(const Step& step, Frame& frame) {
  return frame.code->at(frame.code->program.tables[step.instruction.other + rank_of_child(step, frame)(frame.lane)]);
}

void switch_many(const Step& step, Batch& batch) {
  constexpr std::size_t max_buckets = 32;
  const Executable& code = *batch.frame.code;
  const Address* const table = &code.program.tables[step.instruction.other];
  const std::size_t children = code.machine->states[step.instruction.index].children.size();
  const auto rank = rank_of_child(step, batch.frame);
  const Lanes lanes = batch.current;
  batch.current.size = 0;
  if (children >= max_buckets) {
    for (const std::uint16_t lane : lanes) {
      batch.divert_one(code.at(table[rank(lane)]), lane);
    }
    return;
  }
  std::array<std::uint16_t*, max_buckets> starts;  // NOLINT(cppcoreguidelines-pro-type-member-init): filled below
  std::array<std::uint16_t*, max_buckets> ends;    // NOLINT(cppcoreguidelines-pro-type-member-init)
  for (std::size_t child = 1; child <= children; ++child) {
    starts[child] = ends[child] = batch.frame.worker->take_list().items;
  }
  for (const std::uint16_t lane : lanes) {
    *ends[rank(lane)]++ = lane;
  }
  for (std::size_t child = children; child > 0; --child) {
    batch.divert(code.at(table[child]), {starts[child], static_cast<std::uint32_t>(ends[child] - starts[child])});
  }
}

/// The usual case of activate(): a leaf whose parent's trail is packed.
auto enter_leaf(const Step& step, Frame& frame) {
  const StateIndex state = step.instruction.index;
  const auto& placed = frame.layout().states;
  return
      [state = static_cast<std::uint16_t>(state), rank = Word{placed[state].rank}, now = frame.worker->now,
       track = track_column(frame, state), entered = frame.chunk->column<Flicks>(track_of(frame, state).entered),
       trail = frame.chunk->column<Word>(placed[frame.machine().states[state].parent].trail.offset)](std::size_t lane) {
        track[lane] = state;
        entered[lane] = now;
        trail[lane] = Trail::push_packed(trail[lane], rank);
      };
}

auto leave_state(const Step& step, Frame& frame) {
  return [track = track_column(frame, step.instruction.index), marks = &frame.at_lane(0).marks(step.instruction.index),
          mask = frame.worker->lane_mask](std::size_t lane) {
    track[lane] = 0;
    marks[lane & mask] = all_marks;
  };
}

auto unmark_state(const Step& step, Frame& frame) {
  const std::size_t tracks = step.instruction.index == model::root ? frame.layout().tracks.size() : 1;
  return [marks = &frame.at_lane(0).marks(step.instruction.index), mask = frame.worker->lane_mask, tracks,
          stride = frame.layout().lanes, kept = static_cast<std::uint8_t>(~step.instruction.other)](std::size_t lane) {
    for (std::size_t track = 0; track < tracks; ++track) {
      marks[track * stride + (lane & mask)] &= kept;
    }
  };
}

auto is_marked(const Step& step, Frame& frame) {
  return [marks = &frame.at_lane(0).marks(step.instruction.index), mask = frame.worker->lane_mask,
          mark = step.instruction.other](std::size_t lane) { return (marks[lane & mask] & mark) != 0; };
}

/// For what cannot fault or call C++.
template <auto Act>
auto for_actor(const Step& step, Frame& frame) {
  return [&step, &frame](std::size_t lane) { return Act(frame.at_lane(lane), step.instruction.index); };
}

bool is_previous(const Actor& actor, StateIndex state) { return was_previous(actor.machine(), actor, state); }
bool has_no_trail(const Actor& actor, StateIndex state) { return Trail(actor, state).front() == 0; }
void enter_anew(const Actor& actor, StateIndex state) { activate(actor, state, false, false); }
void review(const Actor& actor, std::uint32_t /*unused*/) { review_sleep(actor.machine(), actor); }
void release_holds(const Actor& actor, std::uint32_t /*unused*/) { actor.state().holding.clear(); }
void note_hold(const Actor& actor, TransitionIndex index) { actor.state().holding.push_back(index); }

bool is_held(const Actor& actor, TransitionIndex index) {
  const auto& transitions = actor.machine().transitions;
  return std::any_of(actor.state().holding.begin(), actor.state().holding.end(), [&](TransitionIndex holding) {
    return program::is_kept_back(actor.machine(), transitions[holding], transitions[index]);
  });
}

bool do_perform(const Actor& actor, const Instruction& instruction) {
  return perform(actor, actor.code->program.performs[instruction.index]);
}

bool do_start_timers(const Actor& actor, const Instruction& instruction) {
  start_timers(actor, instruction.index);
  return true;
}

bool do_choose(const Actor& actor, const Instruction& instruction) { return choose(actor, instruction.index); }

bool do_reject(const Actor& actor, const Instruction& instruction) {
  actor.engine().listener->rejected(actor, instruction.index, static_cast<program::Reason>(instruction.other));
  return true;
}

bool do_select(const Actor& actor, const Instruction& instruction) {
  select(actor, instruction.index);
  return true;
}

bool do_step(const Actor& actor, const Instruction& /*instruction*/) {
  take_step(actor);
  return !actor.has(flag::finished);
}

const Step* settle_one(const Step& step, Frame& frame) {
  settle(frame);
  return frame.is_lost() || frame.has(flag::stopped) ? step.jump : step.next;
}

void settle_many(const Step& /*step*/, Batch& batch) {
  const Frame& frame = batch.frame;
  const std::uint32_t detachments = frame.chunk->detachments;
  settle_batch(frame, batch.current);
  if (frame.worker->stops > 0 || detachments != frame.chunk->detachments) {
    const auto has_stopped = [&](std::uint16_t lane) { return frame.at_lane(lane).has(flag::stopped); };
    batch.current.size = static_cast<std::uint32_t>(
        std::remove_if(batch.current.begin(), batch.current.end(), has_stopped) - batch.current.begin());
  }
}

const Step* next_event_one(const Step& /*step*/, Frame& frame) {
  const Address handler = take_next_event(frame);
  return frame.is_lost() ? frame.failed() : frame.code->at(handler);
}

void next_event_many(const Step& /*step*/, Batch& batch) {
  Worker& worker = *batch.frame.worker;
  // Neighbours usually have the same event, and are diverted together.
  Lanes same = worker.take_list();
  Address handler = program::exit_done;
  for (const std::uint16_t lane : batch.current) {
    const Address found = take_next_event(batch.frame.at_lane(lane));
    if (found == program::exit_done) {
      continue;
    }
    if (found != handler) {
      batch.divert(batch.frame.code->at(handler), same);
      same = worker.take_list();
      handler = found;
    }
    same.items[same.size++] = lane;
  }
  batch.divert(batch.frame.code->at(handler), same);
  batch.current.size = 0;
}

bool is_plain_leaf(const model::Machine& machine, StateIndex state) {
  return machine.states[state].children.empty() && !machine.is_region(state) &&
         machine.states[machine.states[state].parent].children.size() <= program::max_packed_children;
}

}  // namespace

Operation state_operation(const Instruction& instruction, const model::Machine* machine) {
  using program::Opcode;
  switch (instruction.op) {
    case Opcode::time_in_state: return plain<time_in_state>;
    case Opcode::perform: return routed<by_actor<do_perform>>;
    case Opcode::if_track: return instruction.index == model::root ? test<root_is_active> : test<track_holds>;
    case Opcode::if_was: return test<for_actor<is_previous>>;
    case Opcode::switch_child: return {switch_one, switch_many};
    case Opcode::enter:
      return is_plain_leaf(*machine, instruction.index) ? plain<enter_leaf> : plain<for_actor<enter_anew>>;
    case Opcode::leave: return plain<leave_state>;
    case Opcode::start_timers: return routed<by_actor<do_start_timers>>;
    case Opcode::stop_timers: return plain<for_actor<stop_timers>>;
    case Opcode::review_sleep: return plain<for_actor<review>>;
    case Opcode::unmark: return plain<unmark_state>;
    case Opcode::if_marked: return test<is_marked>;
    case Opcode::if_no_trail: return test<for_actor<has_no_trail>>;
    case Opcode::choose: return routed<by_actor<do_choose>>;
    case Opcode::release_holds: return plain<for_actor<release_holds>>;
    case Opcode::hold: return plain<for_actor<note_hold>>;
    case Opcode::if_held: return test<for_actor<is_held>>;
    case Opcode::reject: return routed<by_actor<do_reject>>;
    case Opcode::select: return routed<by_actor<do_select>>;
    case Opcode::step: return routed<by_actor<do_step>>;
    case Opcode::settle: return {settle_one, settle_many};
    case Opcode::next_event: return {next_event_one, next_event_many};
    default: return {};
  }
}

}  // namespace stance::runtime
