#include "runtime/intervals.hpp"

#include <algorithm>

#include "runtime/engine.hpp"
#include "runtime/own_time.hpp"

namespace stance::runtime {

std::uint32_t& TurnLoads::load_of(const Pace& pace) {
  return pace.awaits_phase() ? awaiting_ : loads_.try_emplace(pace.interval, pace.interval).first->second[pace.phase];
}

void TurnLoads::share_out(std::uint32_t interval, std::uint32_t newcomers, std::uint64_t from, Shares& shares) {
  const std::vector<std::uint32_t>& loads = loads_.try_emplace(interval, interval).first->second;
  std::fill_n(shares.begin(), interval, 0);
  for (std::uint32_t level = *std::min_element(loads.begin(), loads.end()); newcomers > 0; ++level) {
    for (std::uint64_t tick = from; tick < from + interval && newcomers > 0; ++tick) {
      if (loads[tick % interval] <= level) {
        ++shares[tick % interval];
        --newcomers;
      }
    }
  }
}

Pace Intervals::pace_of(std::uint32_t lane) const {
  const Member& member = members_[lane];
  const Pace& shared = cohorts_[member.cohort].pace;
  return has_lane(apart_, lane) ? Pace{shared.interval, shared.phase, member.last_turn, member.since} : shared;
}

void Intervals::add(std::uint32_t lane, const Pace& pace) {
  auto cohort = std::find_if(cohorts_.begin(), cohorts_.end(), [&](const Cohort& each) {
    return each.pace.interval == pace.interval && each.pace.phase == pace.phase;
  });
  if (cohort == cohorts_.end()) {
    cohort = std::find_if(cohorts_.begin(), cohorts_.end(), [](const Cohort& each) { return each.size == 0; });
    cohort = cohort != cohorts_.end() ? cohort : cohorts_.emplace(cohort);
    cohort->pace = pace;
  }
  members_[lane] = {static_cast<std::uint32_t>(cohort - cohorts_.begin()), pace.last_turn, pace.since};
  add_lane(cohort->lanes, lane);
  add_lane(spaced_, lane);
  add_lane(apart_, lane);
  ++cohort->size;
  ++size_;
  loads_->add(pace);
}

void Intervals::remove(std::uint32_t lane) {
  Cohort& cohort = cohorts_[members_[lane].cohort];
  drop_lane(cohort.lanes, lane);
  drop_lane(spaced_, lane);
  drop_lane(apart_, lane);
  --cohort.size;
  --size_;
  loads_->remove(cohort.pace, 1);
}

void Intervals::clear() {
  for (const Cohort& cohort : cohorts_) {
    loads_->remove(cohort.pace, cohort.size);
  }
  cohorts_.clear();
  size_ = 0;
  spaced_ = apart_ = {};
}

Flicks& Intervals::own_since(std::uint32_t lane) {
  const Pace pace = pace_of(lane);
  add_lane(apart_, lane);
  members_[lane].last_turn = pace.last_turn;
  return members_[lane].since = pace.since;
}

std::uint32_t Intervals::awaited_interval() const {
  const auto found = std::find_if(cohorts_.begin(), cohorts_.end(),
                                  [](const Cohort& each) { return each.size > 0 && each.pace.awaits_phase(); });
  return found != cohorts_.end() ? found->pace.interval : 0;
}

LaneSet Intervals::awaiting(std::uint32_t interval) const {
  const auto found = std::find_if(cohorts_.begin(), cohorts_.end(), [&](const Cohort& each) {
    return each.pace.interval == interval && each.pace.awaits_phase();
  });
  return found != cohorts_.end() ? found->lanes : LaneSet{};
}

LaneSet& Intervals::group_with(Flicks dt) {
  const auto found = std::find_if(groups_.rbegin(), groups_.rend(), [&](const auto& each) { return each.dt == dt; });
  if (found != groups_.rend()) {
    return found->lanes;
  }
  groups_.push_back({dt});
  return groups_.back().lanes;
}

bool Intervals::begin_tick(const Engine& engine, Chunk& chunk) {
  groups_.clear();
  gathering_ = {};
  due_ = all_but(spaced_);
  skips_or_gathers_ = size_ > 0;
  if (size_ == 0) {
    return false;
  }
  if (size_ + chunk.gone < chunk.size) {
    groups_.push_back({engine.last_dt, due_});
  }
  std::uint32_t interval = 1;  // Neighbours mostly share it, and so a division.
  std::uint64_t phase = 0;
  for (Cohort& cohort : cohorts_) {
    if (cohort.pace.interval != interval) {
      interval = cohort.pace.interval;
      phase = engine.ticks % interval;
    }
    if (cohort.pace.phase != phase || cohort.size == 0) {
      continue;
    }
    gathering_ = in_either(gathering_, cohort.lanes);
    if (const LaneSet together = in_both(cohort.lanes, all_but(apart_)); !is_empty(together)) {
      LaneSet& group = group_with(engine.clock - cohort.pace.since);
      group = in_either(group, together);
    }
    cohort.pace.last_turn = engine.ticks;
    cohort.pace.since = engine.clock;
  }
  if (const LaneSet apart = in_both(gathering_, apart_); !is_empty(apart)) {
    for_each_lane(apart, [&](std::uint32_t lane) { begin_turn_apart(engine, {&chunk, lane}); });
  }
  due_ = in_either(due_, gathering_);
  return true;
}

void Intervals::begin_turn_apart(const Engine& engine, Row row) {
  Member& member = members_[row.lane];
  member.last_turn = engine.ticks;
  if (row.has(flag::frozen | flag::unstarted)) {
    return;
  }
  const Flicks end = row.has(flag::scaled) ? to_own_time(engine, row, engine.clock) : engine.clock;
  add_lane(group_with(end - std::exchange(member.since, end)), row.lane);
  if (cohorts_[member.cohort].pace.interval == 1) {  // It was a member only for the time that it had gathered.
    drop_interval(row);
  } else if (!row.has(flag::scaled)) {
    drop_lane(apart_, row.lane);
  }
}

Pace pace_of(Row row) {
  const Engine& engine = *row.pool().engine;
  return row.has(flag::spaced) ? row.intervals().pace_of(row.lane) : Pace{1, 0, engine.ticks, engine.time_of(row)};
}

void drop_interval(Row row) {
  if (row.has(flag::spaced)) {
    row.intervals().remove(row.lane);
    row.set(flag::spaced, false);
  }
}

Intervals& Row::intervals() const {
  Owned<Intervals>& intervals = agenda().intervals;
  if (!intervals) {
    intervals =
        make_owned<Intervals>(pool().engine->memory, pool().engine->turn_loads, layout().lanes, pool().engine->memory);
  }
  return *intervals;
}

void set_pace(Row row, const Pace& pace) {
  drop_interval(row);
  row.set(flag::spaced);
  row.intervals().add(row.lane, pace);
  row.pool().engine->has_clocks.store(true, std::memory_order_relaxed);
}

void set_interval(Row row, std::uint32_t interval) {
  const Pace old = pace_of(row);
  if (interval == old.interval) {
    return;
  }
  if (interval == 1 && gathered_by(row) == 0) {
    drop_interval(row);
    return;
  }
  // An entity whose interval keeps changing could otherwise miss every turn.
  const bool is_overdue = skipped_by(row) >= std::max(interval, old.interval);
  const auto next_phase = static_cast<std::uint32_t>((row.pool().engine->ticks + 1) % interval);
  set_pace(row, {interval, is_overdue || interval == 1 ? next_phase : interval, old.last_turn, old.since});
}

namespace {

template <class Visit>
void for_each_awaiting(Pool& pool, std::uint32_t interval, const Visit& visit) {
  for (const auto& chunk : pool.chunks) {
    if (chunk->agenda && chunk->agenda->intervals) {
      for_each_lane(chunk->agenda->intervals->awaiting(interval), [&](std::uint32_t lane) {
        visit(Row{chunk.get(), lane});
      });
    }
  }
}

void give_phases_for(Pool& pool, std::uint32_t interval) {
  std::uint32_t newcomers = 0;
  for_each_awaiting(pool, interval, [&](Row /*row*/) { ++newcomers; });
  TurnLoads::Shares shares;
  pool.engine->turn_loads.share_out(interval, newcomers, pool.engine->ticks, shares);
  auto phase = static_cast<std::uint32_t>(pool.engine->ticks % interval);
  for_each_awaiting(pool, interval, [&](Row row) {
    while (shares[phase] == 0) {
      phase = (phase + 1) % interval;
    }
    --shares[phase];
    Pace pace = pace_of(row);
    pace.phase = phase;
    set_pace(row, pace);
  });
}

}  // namespace

void give_phases(Pool& pool) {
  for (const auto& chunk : pool.chunks) {
    const Intervals* const intervals = chunk->agenda ? chunk->agenda->intervals.get() : nullptr;
    while (const std::uint32_t interval = intervals != nullptr ? intervals->awaited_interval() : 0) {
      give_phases_for(pool, interval);
    }
  }
}

void forget_gathered(Row row) {
  if (const Pace old = pace_of(row); old.interval == 1) {
    drop_interval(row);
  } else {
    row.intervals().own_since(row.lane) = row.pool().engine->time_of(row);
  }
}

Word interval_of(Row row) { return row.has(flag::spaced) ? pace_of(row).interval : 1; }

void restore_interval(Row row, Word interval) {
  if (interval > 1) {
    Pace pace = pace_of(row);
    pace.interval = static_cast<std::uint32_t>(interval);
    set_pace(row, pace);
  }
}

Word phase_of(Row row) { return row.has(flag::spaced) ? pace_of(row).phase : 0; }

void restore_phase(Row row, Word phase) {
  if (phase > 0) {
    Pace pace = pace_of(row);
    pace.phase = pace.interval > 1 ? static_cast<std::uint32_t>(std::min<Word>(phase, pace.interval)) : 0;
    set_pace(row, pace);
  }
}

Word skipped_by(Row row) { return row.has(flag::spaced) ? row.pool().engine->ticks - pace_of(row).last_turn : 0; }

void restore_skipped(Row row, Word ticks) {
  if (ticks > 0) {
    Pace pace = pace_of(row);
    pace.last_turn -= ticks;
    set_pace(row, pace);
  }
}

Word gathered_by(Row row) {
  return row.has(flag::spaced) && !row.has(flag::unstarted)
             ? core::from_int(row.pool().engine->time_of(row) - pace_of(row).since)
             : 0;
}

void restore_gathered(Row row, Word flicks) {
  if (flicks > 0) {
    Pace pace = pace_of(row);
    // No more than its clock has run, so that it cannot overflow as more is gathered.
    const Word lived = core::from_int(row.pool().engine->clock) + core::from_int(row.own_clock().lead);
    pace.since -= core::as_int(std::min(flicks, lived));
    set_pace(row, pace);
  }
}

}  // namespace stance::runtime
