#include "runtime/own_time.hpp"

#include <cmath>

#include "runtime/engine.hpp"
#include "runtime/timers.hpp"

namespace stance::runtime {
namespace {

/// floor(part * to / whole), where `part` is at most `whole`. Not every compiler has a type of 128 bits.
Flicks rescale(Flicks part, Flicks whole, Flicks to) {
  const auto divisor = static_cast<Word>(whole);
  if (whole == 0 || std::max(part, to) < (Flicks{1} << 31U)) {
    return whole == 0 ? 0 : part * to / whole;
  }
  Word quotient = 0;
  Word rest = 0;
  const auto carry = [&] {
    quotient += rest >= divisor ? 1 : 0;
    rest -= rest >= divisor ? divisor : 0;
  };
  for (int bit = 62; bit >= 0; --bit) {
    quotient *= 2;
    rest *= 2;
    carry();
    rest += (to >> bit & 1) != 0 ? static_cast<Word>(part) : 0;
    carry();
  }
  return static_cast<Flicks>(quotient);
}

/// In whole flicks. It may be more than the clock's limit.
double scaled_length(const Engine& engine, double scale) {
  return std::round(static_cast<double>(engine.last_dt) * scale);
}

/// The entity's part of the tick that is running.
struct Stretch {
  Flicks length = 0;
  Flicks gain = 0;  ///< Less than that only where its clock stops.

  Stretch(const Engine& engine, const OwnClock& clock) {
    const double scaled = std::min(scaled_length(engine, clock.last_scale), static_cast<double>(core::max_clock));
    length = clock.last_scale == 1 ? engine.last_dt : static_cast<Flicks>(scaled);
    gain = std::clamp<Flicks>(core::max_clock - engine.tick_start - clock.lead, 0, length);
  }
};

void use_dt(const Actor& actor, double dt) {
  actor.worker->clock[program::clock_dt] = core::from_float(dt);
  actor.pool().set_dt(core::from_float(dt));
}

}  // namespace

void Row::set_own_clock(const OwnClock& clock) const {
  set(flag::clocked, clock.scale != 1 || clock.last_scale != 1 || clock.lead != 0);
  if (has(flag::clocked)) {
    agenda().clocks.resize(layout().lanes);
    agenda().clocks[lane] = clock;
    pool().engine->has_clocks.store(true, std::memory_order_relaxed);
  }
}

void set_time_scale(Row row, double scale) {
  OwnClock clock = row.own_clock();
  clock.scale = scale + 0.0;  // Not -0.
  row.set_own_clock(clock);
}

double own_dt(const Engine& engine, Row row) {
  const double scale = row.own_clock().last_scale;
  return scale == 1 ? core::to_seconds(engine.last_dt)
                    : scaled_length(engine, scale) / static_cast<double>(core::flicks_per_second);
}

Flicks to_own_time(const Engine& engine, Row row, Flicks moment) {
  const Stretch own(engine, row.own_clock());
  return engine.tick_start + std::min(rescale(moment - engine.tick_start, engine.last_dt, own.length), own.gain);
}

Flicks to_world_time(const Engine& engine, Row row, Flicks due) {
  const Stretch own(engine, row.own_clock());
  return due <= engine.tick_start ? due
         : due - engine.tick_start > own.gain
             ? core::never
             : engine.tick_start + rescale(due - engine.tick_start, own.length, engine.last_dt);
}

void shift_times(Row row, Flicks by) {
  for (const program::Track& track : row.layout().tracks) {
    row.at<Flicks>(track.entered) += by;
  }
  for (program::Timer& timer : std::span(row.timers(), row.layout().timer_slots)) {
    timer.started += by;
    timer.due += timer.due == core::never ? 0 : by;
  }
  for (const std::uint32_t var : row.layout().timer_vars) {
    row.var(var) += core::from_int(by);
  }
  if (row.has(flag::spaced)) {
    row.intervals().own_since(row.lane) += by;
  }
}

void OwnTime::begin() const {
  Worker& worker = *actor_.worker;
  use_dt(actor_, own_dt(*worker.engine, actor_));
  if (actor_.has(flag::scaled)) {
    worker.on_own_time = actor_;
    worker.now = to_own_time(*worker.engine, actor_, worker.world_now);
  }
}

void OwnTime::end() const {
  Worker& worker = *actor_.worker;
  use_dt(actor_, core::to_seconds(worker.engine->last_dt));
  worker.on_own_time = {};
  worker.now = worker.world_now;
}

Flicks Engine::scaled_time_of(Row row) const {
  return row == main.on_own_time ? main.now : to_own_time(*this, row, main.world_now);
}

void Engine::begin_own_times() {
  bool any = false;
  for (Pool* const pool : tick_order) {
    pool->has_intervals = false;
    if (turn_loads.any_await_phases()) {
      give_phases(*pool);
    }
    for (const auto& chunk : pool->chunks) {
      for (Row row{chunk.get(), 0}; chunk->agenda && !chunk->agenda->clocks.empty() && row.lane < chunk->size;
           ++row.lane) {
        if (row.has(flag::clocked) && !row.has(flag::gone)) {
          begin_own_time(row);
          any |= row.has(flag::clocked);
        }
      }
      if (chunk->agenda && chunk->agenda->intervals && chunk->agenda->intervals->begin_tick(*this, *chunk)) {
        any = pool->has_intervals = true;
        pool->note_new_chunks();
      }
    }
  }
  has_clocks.store(any, std::memory_order_relaxed);
}

void Engine::begin_own_time(Row row) {
  OwnClock own = row.own_clock();
  own.last_scale = own.scale;
  row.set_own_clock(own);
  const Stretch stretch(*this, own);
  if (row.has(flag::frozen) || (stretch.length == last_dt && stretch.gain == last_dt)) {
    return;
  }
  row.set(flag::scaled);
  if (row.has(flag::spaced)) {
    row.intervals().own_since(row.lane);
  }
  ++row.chunk->scaled;
  row.pool().has_scaled = true;
  row.pool().note_new_chunks();
  scaled_.push_back(row);
  reschedule(*this, row);
}

/// A timer that a turn has started was put on the agenda by the entity's own time.
void Engine::wake_scaled() {
  for (const Row row : scaled_) {
    reschedule(*this, row);
  }
}

void Engine::end_own_times() {
  for (const Row row : scaled_) {
    OwnClock own = row.own_clock();
    const Flicks gained = Stretch(*this, own).gain;
    own.lead = std::max<Flicks>(own.lead + gained - last_dt, 0);
    row.set_own_clock(own);
    row.set(flag::scaled, false);
    row.chunk->scaled = 0;
    row.pool().has_scaled = false;
    shift_times(row, last_dt - gained);
    reschedule(*this, row);
  }
  scaled_.clear();
}

}  // namespace stance::runtime
