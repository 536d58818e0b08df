// Timers, and the delivery of what is due.
#pragma once

#include <optional>

#include "runtime/frame.hpp"

namespace stance::runtime {

inline constexpr const char* not_a_duration_message = "a duration must be finite and at most 10^9 seconds";

/// What a timer var reads.
inline Word seconds_until(Flicks end, Flicks now) {
  return core::from_float(core::to_seconds(std::max<Flicks>(end - now, 0)));
}

/// Empty after a fault: one that left no `seconds`, or one that this reports at `where`.
std::optional<Flicks> as_duration(const Actor& actor, std::optional<Word> seconds, core::Location where);

inline void start_timer_of(Row row, program::Timer& timer, TransitionIndex transition, Flicks from, Flicks length) {
  timer = {from + length, from, transition};
  row.wake_by(from + length);
}

/// Starts `timer` for that transition, counting from `from`. After a fault it is left unstarted.
void start_timer(const Actor& actor, program::Timer& timer, TransitionIndex transition, Flicks from);
void start_timers(const Actor& actor, StateIndex state);
void stop_timers(const Actor& actor, StateIndex state);

/// For `keep_time`: notes where a state's time and timers stand as it is left, and goes on from there.
void keep_timers(const Actor& actor, StateIndex state);
void resume_timers(const Actor& actor, StateIndex state);

/// Takes the entity's timers and messages that are due by `limit`, earliest first, and settles after each.
void deliver_due(const Actor& actor, Flicks limit);

/// Puts the entity on its chunk's agenda for its first timer or message.
void reschedule(const Engine& engine, Row row);

}  // namespace stance::runtime
