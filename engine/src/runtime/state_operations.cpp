// The instructions that read and change which states are active.
#include <algorithm>
#include <array>
#include <span>

#include "model/moves.hpp"
#include "runtime/engine.hpp"
#include "runtime/operation.hpp"
#include "runtime/perform.hpp"
#include "runtime/settle.hpp"
#include "runtime/step.hpp"
#include "runtime/tasks.hpp"
#include "runtime/timers.hpp"
#include "runtime/trail.hpp"

namespace stance::runtime {
namespace {

using program::Instruction;

auto time_in_state(const Node& op, Frame& frame) {
  return [out = output(frame, op.out), now = frame.worker->now, entered = &frame.at_lane(0).entered(op.index)](
             std::size_t lane) { out[lane] = core::from_float(core::to_seconds(now - entered[lane])); };
}

auto is_younger(const Node& op, Frame& frame) {
  return [entered = column_at<Flicks>(frame, op.b),
          since = frame.worker->now - core::as_int(op.fixed)](std::size_t lane) { return entered[lane] > since; };
}

auto track_holds(const Node& op, Frame& frame) {
  const StateIndex first = op.index;
  return [track = column_at<std::uint16_t>(frame, op.a), first, span = op.other - first](std::size_t lane) {
    return track[lane] - first <= span;
  };
}

auto root_is_active(const Node& /*op*/, Frame& /*frame*/) {
  return [](std::size_t /*lane*/) { return true; };
}

/// The cases of activate() that the compiler can tell apart.
template <program::Arrival Arrival, class Packed>
auto enter_known(const Node& op, Frame& frame) {
  constexpr bool is_narrow = sizeof(Packed) < sizeof(Word);  // Then `fixed` holds both masks, and else the rank.
  return [kept = is_narrow ? static_cast<Packed>(op.fixed >> 32U) : Trail::kept_by<Packed>(op.fixed),
          row = static_cast<Packed>(is_narrow ? op.fixed : Trail::crosses[op.fixed].row),
          state = static_cast<std::uint16_t>(op.index), now = frame.worker->now,
          entered = column_at<Flicks>(frame, op.out), track = column_at<std::uint16_t>(frame, op.a),
          trail = column_at<Packed>(frame, op.b)](std::size_t lane) {
    track[lane] = state;
    entered[lane] = now;
    if constexpr (Arrival != program::Arrival::same) {
      trail[lane] = Arrival == program::Arrival::first ? row : (trail[lane] & kept) | row;
    }
  };
}

auto leave_state(const Node& op, Frame& frame) {
  return [track = column_at<std::uint16_t>(frame, op.a), marks = &frame.at_lane(0).marks(op.index),
          mask = frame.worker->lane_mask](std::size_t lane) {
    track[lane] = 0;
    marks[lane & mask] = all_marks;
  };
}

auto unmark_state(const Node& op, Frame& frame) {
  const std::size_t tracks = op.index == model::root ? frame.layout().tracks.size() : 1;
  return [marks = &frame.at_lane(0).marks(op.index), mask = frame.worker->lane_mask, tracks,
          stride = frame.layout().lanes, kept = static_cast<std::uint8_t>(~op.other)](std::size_t lane) {
    for (std::size_t track = 0; track < tracks; ++track) {
      marks[track * stride + (lane & mask)] &= kept;
    }
  };
}

auto is_marked(const Node& op, Frame& frame) {
  return [marks = &frame.at_lane(0).marks(op.index), mask = frame.worker->lane_mask,
          mark = op.other](std::size_t lane) { return (marks[lane & mask] & mark) != 0; };
}

/// For what cannot fault or call C++.
template <auto Act>
auto for_actor(const Node& op, Frame& frame) {
  return [&op, &frame](std::size_t lane) { return Act(frame.at_lane(lane), op.index); };
}

bool is_previous(const Actor& actor, StateIndex state) { return was_previous(actor.machine(), actor, state); }
bool has_no_trail(const Actor& actor, StateIndex state) { return Trail(actor, state).front() == 0; }
void enter_anew(const Actor& actor, StateIndex state) { activate(actor, state, false, false); }
void review(const Actor& actor, std::uint32_t /*unused*/) { review_sleep(actor.machine(), actor); }
void release_holds(const Actor& actor, std::uint32_t /*unused*/) { actor.state().holding.clear(); }
void note_hold(const Actor& actor, TransitionIndex index) {
  const model::Transition& holder = actor.machine().transitions[index];
  actor.state().holding.emplace_back(holder.is_best ? holder.pick[actor.state().choice].targets : holder.targets);
}
void note_taken(const Actor& actor, std::uint32_t /*unused*/) { actor.worker->has_taken = true; }
void act_for(const Actor& actor, StateIndex state) { actor.state().acting = state; }

bool is_held(const Actor& actor, TransitionIndex index) {
  const auto& transitions = actor.machine().transitions;
  return std::any_of(actor.state().holding.begin(), actor.state().holding.end(), [&](model::Targets held) {
    return model::is_skipped_below(actor.machine(), held, transitions[index]);
  });
}

auto perform_action(const Node& op, Frame& frame) {
  return [&op, &frame](std::size_t lane) {
    frame.move_to(lane);
    const bool goes_on = perform(frame, frame.code->program.performs[op.index]);
    return frame.is_lost() ? frame.failed() : goes_on ? op.next : op.jump;
  };
}

bool do_start_timers(const Actor& actor, const Instruction& instruction) {
  start_timers(actor, instruction.index);
  return true;
}

/// For a state with one timer, whose length is fixed.
auto start_fixed_timer(const Node& op, Frame& frame) {
  return [&op, chunk = frame.chunk, now = frame.worker->now](std::size_t lane) {
    const Row row{chunk, static_cast<std::uint32_t>(lane)};
    start_timer_of(row, row.timers()[op.index], op.other, now, core::as_int(op.fixed));
  };
}

auto start_with_arguments(const Node& op, Frame& frame) {
  return [&op, &frame](std::size_t lane) {
    const Actor actor = frame.at_lane(lane);
    const std::vector<program::Operand>& operands = frame.code->program.callees[op.index].arguments;
    std::array<Word, detail::max_parameters> arguments{};
    std::transform(operands.begin(), operands.end(), arguments.begin(),
                   [&](program::Operand each) { return frame.word(bound(each), lane); });
    begin_task(actor, prepare_task(actor.engine(), actor, op.other, std::span(arguments).first(operands.size())));
    return go_on(op, frame, lane, true);
  };
}

/// An entity that despawns itself as it settles still finishes this state's turn, which `settle` would cut short.
auto step_task_in_turn(const Node& op, Frame& frame) {
  return [&op, &frame](std::size_t lane) {
    const Actor actor = frame.at_lane(lane);
    if (!step_task(actor, op.index)) {
      return actor.is_lost() ? frame.failed() : op.jump;
    }
    actor.marks(op.index) &= static_cast<std::uint8_t>(~program::turn_mark);
    settle(actor);
    const bool is_left = (actor.marks(op.index) & program::turn_mark) != 0;
    if (actor.is_lost() || actor.has(is_left ? flag::stopped : flag::cannot_settle)) {
      return frame.failed();
    }
    return is_left ? op.next : op.jump;
  };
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

auto settle_alone(const Node& op, Frame& frame) {
  return [&op, &frame](std::size_t lane) {
    const Actor actor = frame.at_lane(lane);
    settle(actor);
    return actor.is_lost() || actor.has(flag::stopped) ? op.jump : op.next;
  };
}

/// Without immediate transitions or `defer`, there is seldom anything to do.
const Node* settle_if_raised(const Node* node, detail::Frame& frame, std::size_t lane, void* object) {
  const Actor actor = static_cast<const Frame&>(frame).at_lane(lane);
  if (!actor.state().raised.empty() || actor.has(flag::stopped)) {
    return routed_one<settle_alone>(node, frame, lane, object);
  }
  return node->next->run(node->next, frame, lane, object);
}

bool do_tell_enter(const Actor& actor, const Instruction& instruction) {
  tell_of_change(actor, instruction.index, true);
  return true;
}

bool do_tell_exit(const Actor& actor, const Instruction& instruction) {
  tell_of_change(actor, instruction.index, false);
  return true;
}

bool do_tell_transition(const Actor& actor, const Instruction& instruction) {
  actor.engine().listener->took(actor, instruction.index);
  return true;
}

void settle_many(const Node& /*op*/, Batch& batch) {
  const Frame& frame = batch.frame;
  const std::uint32_t gone = frame.chunk->gone;
  settle_batch(frame, batch.current);
  if (frame.worker->stops > 0 || gone != frame.chunk->gone) {
    const auto has_stopped = [&](std::uint16_t lane) { return frame.at_lane(lane).has(flag::stopped); };
    batch.current.size = static_cast<std::size_t>(
        std::remove_if(batch.current.begin(), batch.current.end(), has_stopped) - batch.current.begin());
  }
}

/// It returns to the loop, since chains are measured along fixed ways.
const Node* next_event_one(const Node* /*node*/, detail::Frame& frame, std::size_t lane, void* /*object*/) {
  const auto& running = static_cast<const Frame&>(frame);
  const Actor actor = running.at_lane(lane);
  const Address handler = take_next_event(actor);
  return actor.is_lost() ? running.failed() : running.code->at(handler);
}

void next_event_many(const Node& /*op*/, Batch& batch) {
  Worker& worker = *batch.frame.worker;
  if (!worker.has_raised && !batch.frame.layout().has_defers) {
    batch.current.size = 0;
    return;
  }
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

template <class Packed>
Handlers enter_operation(program::Arrival arrival) {
  switch (arrival) {
    case program::Arrival::same: return plain<enter_known<program::Arrival::same, Word>>;
    case program::Arrival::first: return plain<enter_known<program::Arrival::first, Packed>>;
    case program::Arrival::other: return plain<enter_known<program::Arrival::other, Packed>>;
    case program::Arrival::any: break;
  }
  return plain<for_actor<enter_anew>>;
}

}  // namespace

template <>
Handlers bind<program::Opcode::if_track>(const Binding& binding) {
  return binding.instruction.index == model::root ? test<root_is_active> : test<track_holds>;
}

template <>
Handlers bind<program::Opcode::enter>(const Binding& binding) {
  const auto arrival = static_cast<program::Arrival>(binding.instruction.other);
  const bool is_packed = arrival == program::Arrival::first || arrival == program::Arrival::other;
  const Word rank = binding.op.fixed = is_packed ? binding.layout->ranks[binding.instruction.index] : 0;
  if (!is_packed || binding.instruction.storage == core::Storage::u64) {
    return enter_operation<Word>(arrival);
  }
  binding.op.fixed = Word{Trail::kept_by<std::uint32_t>(rank)} << 32U | Trail::crosses[rank].row;
  return enter_operation<std::uint32_t>(arrival);
}

template <>
Handlers bind<program::Opcode::start_timers>(const Binding& binding) {
  const program::StateLayout& placed = binding.layout->states[binding.instruction.index];
  const Flicks length = placed.timers.size() == 1 ? binding.code.program.transitions[placed.timers[0]].length : 0;
  if (length == 0) {
    return routed<by_actor<do_start_timers>>;
  }
  binding.op.index = placed.first_timer;
  binding.op.other = placed.timers[0];
  binding.op.fixed = core::from_int(length);
  return plain<start_fixed_timer>;
}

template <>
Handlers bind<program::Opcode::settle>(const Binding& binding) {
  const bool always_looks = binding.layout->has_immediates || binding.layout->has_defers;
  return {always_looks ? routed_one<settle_alone> : settle_if_raised, settle_many};
}

STANCE_BIND(time_in_state, plain<time_in_state>)
STANCE_BIND(perform, routed<perform_action>)
STANCE_BIND(if_was, test<for_actor<is_previous>>)
STANCE_BIND(if_younger, test<is_younger>)
STANCE_BIND(leave, plain<leave_state>)
STANCE_BIND(tell_enter, routed<by_actor<do_tell_enter>>)
STANCE_BIND(tell_exit, routed<by_actor<do_tell_exit>>)
STANCE_BIND(tell_transition, routed<by_actor<do_tell_transition>>)
STANCE_BIND(stop_timers, plain<for_actor<stop_timers>>)
STANCE_BIND(review_sleep, plain<for_actor<review>>)
STANCE_BIND(unmark, plain<unmark_state>)
STANCE_BIND(if_marked, test<is_marked>)
STANCE_BIND(if_no_trail, test<for_actor<has_no_trail>>)
STANCE_BIND(act_for, plain<for_actor<act_for>>)
STANCE_BIND(start_task, routed<start_with_arguments>)
STANCE_BIND(if_task_goes_on, routed<step_task_in_turn>)
STANCE_BIND(if_winner_holds, test<for_actor<winner_holds>>)
STANCE_BIND(if_no_pick, routed<by_actor<do_choose>>)
STANCE_BIND(release_holds, plain<for_actor<release_holds>>)
STANCE_BIND(hold, plain<for_actor<note_hold>>)
STANCE_BIND(if_held, test<for_actor<is_held>>)
STANCE_BIND(reject, routed<by_actor<do_reject>>)
STANCE_BIND(select, routed<by_actor<do_select>>)
STANCE_BIND(note_taken, plain<for_actor<note_taken>>)
STANCE_BIND(step, routed<by_actor<do_step>>)
STANCE_BIND(next_event, {next_event_one, next_event_many})

}  // namespace stance::runtime
