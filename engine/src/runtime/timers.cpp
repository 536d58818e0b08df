#include "runtime/timers.hpp"

#include <span>

#include "core/compiler.hpp"
#include "runtime/engine.hpp"
#include "runtime/own_time.hpp"
#include "runtime/settle.hpp"
#include "runtime/tasks.hpp"

namespace stance::runtime {
namespace {

constexpr std::uint32_t max_firings = 1000;  // in one tick

/// Null if none is running. Among equals, the first slot is the first in tree order.
program::Timer* first_timer(Row row) {
  if (row.layout().timer_slots == 1) {
    return row.timers()->due != core::never ? row.timers() : nullptr;
  }
  program::Timer* first = nullptr;
  Flicks earliest = core::never;
  for (program::Timer& timer : std::span(row.timers(), row.layout().timer_slots)) {
    first = timer.due < earliest ? &timer : first;
    earliest = std::min(earliest, timer.due);
  }
  return first;
}

STANCE_COLD void report_firings(const Actor& actor, const model::Transition& next) {
  run_away(actor, next.where,
           "1,000 timers fired in one tick and another is due, in " + model::path_of(actor.machine(), next.source));
}

STANCE_INLINE void fire(const Actor& actor, program::Timer& timer) {
  const Engine& engine = actor.engine();
  const TransitionIndex index = timer.transition;
  const model::Transition& transition = actor.machine().transitions[index];
  std::uint64_t& firings = actor.entry().firings;
  const std::uint64_t fired = firings - (engine.ticks << 16U);
  firings = (engine.ticks << 16U) + (fired <= max_firings ? fired : 0) + 1;
  if (fired == max_firings) {
    report_firings(actor, transition);
    return;
  }
  timer.due = core::never;
  if (transition.trigger == model::Trigger::every) {
    start_timer(actor, timer, index, actor.worker->now);
  }
  run(actor, actor.code->program.transitions[index].fire);
  settle(actor);
}

void receive(const Actor& actor, const Post::Message& message) {
  Engine& engine = actor.engine();
  actor.state().event = message.event;
  engine.post.remove_first(actor);
  engine.messages.release(1);
  handle_event(actor);
  settle(actor);
}

/// By the world's clock.
Flicks due_of(const Engine& engine, Row row, const program::Timer* timer, bool is_scaled) {
  return timer == nullptr ? core::never : is_scaled ? to_world_time(engine, row, timer->due) : timer->due;
}

template <bool IsScaled>
void deliver_in_turn(const Actor& actor, Flicks limit) {
  const Engine& engine = actor.engine();
  Worker& worker = *actor.worker;
  while (!actor.has(flag::inactive)) {
    program::Timer* const timer = first_timer(actor);
    const Flicks timer_due = due_of(engine, actor, timer, IsScaled);
    const Post::Message* const message = engine.post.first(actor);
    const bool has_message = message != nullptr && message->due <= limit && message->order < engine.first_unripe;
    if (timer_due <= (has_message ? message->due : limit)) {
      worker.set_now(std::max(timer_due, engine.tick_start));
      worker.now = IsScaled ? std::max(timer->due, engine.tick_start) : worker.now;
      fire(actor, *timer);
    } else if (has_message) {
      worker.set_now(std::max(message->due, engine.tick_start));
      worker.now = IsScaled ? to_own_time(engine, actor, worker.world_now) : worker.now;
      receive(actor, *message);
    } else {
      actor.wake_by(
          std::min(timer_due, message != nullptr ? engine.wake_for(message->due, message->order) : core::never));
      if (actor.layout().task_slots > 0) {
        wake_for_tasks(engine, actor);
      }
      return;
    }
  }
}

STANCE_NOINLINE void deliver_on_own_time(const Actor& actor, Flicks limit) {
  const OwnTime own(actor);
  deliver_in_turn<true>(actor, limit);
}

}  // namespace

std::optional<Flicks> as_duration(const Actor& actor, std::optional<Word> seconds, core::Location where) {
  if (!seconds) {
    return std::nullopt;
  }
  if (!core::is_duration(core::as_float(*seconds))) {
    actor.fault(where, not_a_duration_message);
    return std::nullopt;
  }
  return core::to_flicks(core::as_float(*seconds));
}

void start_timer(const Actor& actor, program::Timer& timer, TransitionIndex transition, Flicks from) {
  if (const Flicks fixed = actor.code->program.transitions[transition].length; fixed > 0) {
    start_timer_of(actor, timer, transition, from, fixed);
    return;
  }
  const model::Transition& timed = actor.machine().transitions[transition];
  timer = {core::never, from, transition};
  const auto length =
      as_duration(actor, evaluate(actor, actor.code->program.transitions[transition].duration), timed.duration.where);
  if (length == 0 && timed.trigger == model::Trigger::every) {
    actor.fault(timed.duration.where, "the period of `every` must be above zero");
  } else if (length) {
    start_timer_of(actor, timer, transition, from, *length);
  }
}

void start_timers(const Actor& actor, StateIndex state) {
  const program::StateLayout& placed = actor.layout().states[state];
  program::Timer* timer = actor.timers() + placed.first_timer;
  for (const TransitionIndex transition : placed.timers) {
    start_timer(actor, *timer++, transition, actor.worker->now);
  }
}

void stop_timers(const Actor& actor, StateIndex state) {
  const program::StateLayout& placed = actor.layout().states[state];
  for (program::Timer& timer : std::span(actor.timers() + placed.first_timer, placed.timers.size())) {
    timer.due = core::never;
  }
}

void keep_timers(const Actor& actor, StateIndex state) {
  const program::StateLayout& placed = actor.layout().states[state];
  const Flicks now = actor.worker->now;
  actor.visit(state) = {now - actor.entered(state), true, true};
  for (std::size_t index = 0; index < placed.timers.size(); ++index) {
    const program::Timer& timer = actor.timers()[placed.first_timer + index];
    const Flicks remaining = timer.due == core::never ? core::never : std::max<Flicks>(timer.due - now, 0);
    actor.kept_timers(state)[index] = {remaining, now - timer.started};
  }
}

void resume_timers(const Actor& actor, StateIndex state) {
  const program::StateLayout& placed = actor.layout().states[state];
  const Flicks now = actor.worker->now;
  for (std::size_t index = 0; index < placed.timers.size(); ++index) {
    const program::KeptTimer kept = actor.kept_timers(state)[index];
    if (kept.remaining == program::KeptTimer::unknown) {
      program::Timer& timer = actor.timers()[placed.first_timer + index];
      start_timer(actor, timer, placed.timers[index], now - kept.elapsed);
      timer.due = std::max(timer.due, now);
      continue;
    }
    const Flicks due = kept.remaining == core::never ? core::never : now + kept.remaining;
    actor.timers()[placed.first_timer + index] = {due, now - kept.elapsed, placed.timers[index]};
    actor.wake_by(due);
  }
}

void deliver_due(const Actor& actor, Flicks limit) {
  actor.has(flag::scaled) ? deliver_on_own_time(actor, limit) : deliver_in_turn<false>(actor, limit);
}

void reschedule(const Engine& engine, Row row) {
  wake_for_tasks(engine, row);
  if (const program::Timer* timer = first_timer(row)) {
    row.wake_by(due_of(engine, row, timer, row.has(flag::scaled)));
  }
  if (const Post::Message* message = engine.post.first(row)) {
    row.wake_by(engine.wake_for(message->due, message->order));
  }
  if (row.deferred() != nullptr && !row.deferred()->empty()) {
    row.wake_by(engine.clock);
  }
}

}  // namespace stance::runtime
