// One pool's part of a phase, and the choice of driver for it.
#include <algorithm>
#include <span>
#include <utility>

#include "core/compiler.hpp"
#include "runtime/engine.hpp"
#include "runtime/fetching.hpp"
#include "runtime/lane_lists.hpp"
#include "runtime/own_time.hpp"
#include "runtime/settle.hpp"
#include "runtime/tasks.hpp"
#include "runtime/timers.hpp"

namespace stance::runtime {
namespace {

/// Below this, a list costs more than the mispredicted branches that it saves.
constexpr std::size_t least_batch = 64;
/// Enough for a job system to balance its threads. Each has a Worker.
constexpr std::size_t max_jobs = 16;
/// Rows up to about this size stay in the caches from one tick to the next.
constexpr std::size_t cached_bytes = std::size_t{8} << 20U;

/// While this lives, each lane of the chunk has a LaneState of its own, and effects are kept.
class BatchScope {
 public:
  BatchScope(Worker& worker, const Pool& pool) : worker_(worker) {
    worker_.prepare_batches(pool);
    worker_.lane_mask = ~std::size_t{0};
    worker_.keeps_effects = true;
    worker_.stops = 0;
    worker_.has_raised = false;
  }
  ~BatchScope() {
    worker_.lane_mask = 0;
    worker_.keeps_effects = false;
    worker_.look_ahead.stop();
  }
  BatchScope(const BatchScope&) = delete;
  BatchScope& operator=(const BatchScope&) = delete;

 private:
  Worker& worker_;
};

Lanes lanes_of(Worker& worker, const LaneSet& set) {
  Lanes lanes = worker.take_list();
  lanes.size = worker.list_maker.members(set, lanes.items);
  return lanes;
}

/// Null unless some of its entities skip this tick, or have gathered time for it.
const Intervals* intervals_in(const Chunk& chunk) {
  const Intervals* const found = chunk.pool->has_intervals && chunk.agenda ? chunk.agenda->intervals.get() : nullptr;
  return found != nullptr && found->skips_or_gathers() ? found : nullptr;
}

/// Those that take a turn in this tick.
LaneSet active_lanes(const Chunk& chunk) {
  const Intervals* const intervals = intervals_in(chunk);
  return intervals != nullptr ? in_both(chunk.awake, intervals->due()) : chunk.awake;
}

/// For an entity that is visited as a tick begins. In a tick that it skips, it settles only if it has a cause to.
bool settles_first(const Actor& actor) {
  return !actor.has(flag::inactive | flag::spaced) ||
         (!actor.has(flag::inactive) &&
          (has_lane(actor.intervals().due(), actor.lane) || has_task_news(actor) || has_released_event(actor)));
}

/// While this lives, a pool's turns can be taken with another `dt` than the tick's.
class TurnLength {
 public:
  TurnLength(Worker& worker, const Pool& pool, Frame& frame) : worker_(worker), pool_(pool), frame_(frame) {}
  ~TurnLength() {
    use(worker_.engine->last_dt);
    worker_.turn_dt.reset();
  }
  TurnLength(const TurnLength&) = delete;
  TurnLength& operator=(const TurnLength&) = delete;

  void use(Flicks length) const {
    const Word dt = core::from_float(core::to_seconds(length));
    worker_.turn_dt = dt;
    if (std::exchange(worker_.clock[program::clock_dt], dt) != dt) {
      pool_.set_dt(dt);
    }
    frame_.read_clock();
  }

 private:
  Worker& worker_;
  const Pool& pool_;
  Frame& frame_;
};

/// Takes over `lanes`. The effects are left with the worker.
void take_turns(Worker& worker, Chunk& chunk, Lanes lanes) {
  const BatchScope scope(worker, *chunk.pool);
  const Executable& code = *chunk.pool->usual;
  worker.batched_turns += lanes.size;
  worker.give_back(Batch({{&chunk, 0}, &worker, &code}).run(code.program.turn, lanes));
}

/// `end` is the position past the last chunk that this worker takes.
void take_all_turns(Worker& worker, Chunk& chunk, std::size_t end) {
  const Pool& pool = *chunk.pool;
  if (chunk.position + 1 < end && pool.chunks.size() * pool.layout->bytes > cached_bytes) {
    worker.look_ahead.aim_at(*pool.chunks[chunk.position + 1]);
  }
  take_turns(worker, chunk, lanes_of(worker, chunk.awake));
}

void take_group_turns(Worker& worker, Chunk& chunk, const TurnGroup& group) {
  const Lanes lanes = lanes_of(worker, in_both(chunk.awake, group.lanes));
  lanes.size > 0 ? take_turns(worker, chunk, lanes) : worker.give_back(lanes);
}

void apply_batch(Worker& worker) {
  if (!worker.effects.empty()) {
    worker.sort_effects();
    worker.apply_effects();
  }
  worker.engine->remove_detached();
}

void take_turn_alone(Worker& worker, Row row) {
  const Actor actor = actor_of(worker, row);
  const OwnTime own(actor);
  run(actor, actor.code->program.turn);
}

/// Entities that are watched or scaled go in order, each between a batch of those before it and a batch of those after.
void take_turns_around_loners(Worker& worker, Chunk& chunk) {
  for (Row row{&chunk, 0}; row.lane < chunk.size; ++row.lane) {
    Lanes lanes = worker.take_list();
    for (; row.lane < chunk.size && !row.has(flag::watched | flag::scaled); ++row.lane) {
      lanes.items[lanes.size] = static_cast<std::uint16_t>(row.lane);
      lanes.size += row.is_awake() ? 1 : 0;
    }
    lanes.size > 0 ? take_turns(worker, chunk, lanes) : worker.give_back(lanes);
    apply_batch(worker);
    if (row.lane < chunk.size && row.is_awake()) {
      take_turn_alone(worker, row);
    }
  }
}

void settle_as_tick_begins(const Actor& actor) {
  actor.worker->set_now(actor.engine().tick_start);
  const OwnTime own(actor);
  see_tasks(actor);
  settle(actor);
}

/// For a chunk whose entities need no settling first, or have had it as a batch, whose effects the worker still has.
void deliver_to_due(Worker& worker, Chunk& chunk, Horizon horizon, const LaneSet* settled) {
  Lanes due = worker.take_list();
  due.size = take_due(chunk, horizon.wake, due.items);
  fetch_due(chunk, due, worker.engine->directory, worker.engine->post);
  for (const std::uint16_t lane : due) {
    const Actor actor = actor_of(worker, {&chunk, lane});
    if (worker.effects_applied < worker.effect_order.size()) {
      worker.apply_effects(lane);
    }
    // Only tasks, and deferred events that a runaway left behind, can be waiting here.
    if (settled != nullptr && (actor.layout().has_defers || actor.layout().task_slots > 0) &&
        !has_lane(*settled, lane) && settles_first(actor)) {
      settle_as_tick_begins(actor);
    }
    deliver_due(actor, horizon.due);
  }
  worker.give_back(due);
}

void settle_and_deliver_in_order(Worker& worker, Chunk& chunk, Horizon horizon) {
  LaneSet visited = active_lanes(chunk);
  Lanes lanes = worker.take_list();
  lanes.size = take_due(chunk, horizon.wake, lanes.items);
  for (const std::uint16_t lane : lanes) {
    add_lane(visited, lane);
  }
  lanes.size = worker.list_maker.members(visited, lanes.items);
  for (const std::uint16_t lane : lanes) {
    const Actor actor = actor_of(worker, {&chunk, lane});
    if (settles_first(actor)) {
      settle_as_tick_begins(actor);
    }
    if (chunk.agenda) {
      deliver_due(actor, horizon.due);
    }
  }
  worker.give_back(lanes);
}

void settle_and_deliver_as_batch(Worker& worker, Chunk& chunk, Horizon horizon) {
  const LaneSet settled = active_lanes(chunk);
  const Lanes lanes = lanes_of(worker, settled);
  worker.set_now(worker.engine->tick_start);
  {
    const BatchScope scope(worker, *chunk.pool);
    for (const std::uint16_t lane : chunk.layout->task_slots > 0 ? lanes : Lanes{}) {
      see_tasks({{&chunk, lane}, &worker, chunk.pool->usual});
    }
    settle_batch({{&chunk, 0}, &worker, chunk.pool->usual}, lanes);
  }
  worker.give_back(lanes);
  worker.sort_effects();
  deliver_to_due(worker, chunk, horizon, &settled);
  worker.apply_effects();
  worker.engine->remove_detached();
}

}  // namespace

bool Engine::is_worth_batching(std::size_t entities) const {
  return options.driver != Driver::in_order && dice == nullptr &&
         (entities >= least_batch || options.driver == Driver::batched);
}

STANCE_NOINLINE void Engine::deliver(Scheduled& scheduled, Horizon horizon, bool is_first) {
  Pool& pool = *scheduled.pool;
  const bool settles = is_first && scheduled.has_immediates;
  static constexpr LaneSet nobody{};
  for (std::size_t position = 0; position < pool.chunks.size();
       ++position) {  // NOLINT(modernize-loop-convert): may grow
    Chunk& chunk = *pool.chunks[position];
    if (!settles || is_empty(chunk.awake)) {
      if (chunk.wake <= horizon.wake) {
        deliver_to_due(main, chunk, horizon, is_first ? &nobody : nullptr);
      }
    } else if (pool.batches_settling && !chunk.has_loners() && is_worth_batching(chunk.size)) {
      settle_and_deliver_as_batch(main, chunk, horizon);
    } else {
      settle_and_deliver_in_order(main, chunk, horizon);
    }
  }
  Flicks wake = core::never;
  for (const auto& chunk : pool.chunks) {
    wake = std::min(wake, chunk->wake);
  }
  scheduled.wake.store(wake, std::memory_order_relaxed);
}

void Engine::update_in_order(Scheduled& scheduled, Chunk& chunk) {
  if (!chunk.has_loners()) {
    turn_frame_->aim_at(chunk, *scheduled.code, scheduled.constants, scheduled.uses);
    turn_frame_->take_turns(scheduled.turn);
    return;
  }
  for (Row row{&chunk, 0}; row.lane < chunk.size; ++row.lane) {
    if (row.is_awake()) {
      take_turn_alone(main, row);
    }
  }
}

void Engine::update_groups_in_order(Scheduled& scheduled, Chunk& chunk, const Intervals& intervals) {
  const List<TurnGroup>& groups = intervals.groups();
  Frame& frame = *turn_frame_;
  frame.aim_at(chunk, *scheduled.code, scheduled.constants, scheduled.uses);
  const TurnLength length(main, *scheduled.pool, frame);
  if (groups.size() == 1 && !chunk.has_loners()) {
    length.use(groups.front().dt);
    frame.take_turns(scheduled.turn, groups.front().lanes);
    return;
  }
  auto group = groups.end();
  for_each_lane(in_both(chunk.awake, intervals.due()), [&](std::uint32_t lane) {
    const Row row{&chunk, lane};
    const auto has_it = [&](const TurnGroup& each) { return has_lane(each.lanes, lane); };
    if (!row.is_awake()) {  // An entity may detach those after it.
      return;
    }
    if (chunk.has_loners() && row.has(flag::watched | flag::scaled)) {
      const Actor actor = actor_of(main, row);
      const OwnTime own(actor);
      if (row.has(flag::clocked) && !has_lane(intervals.gathering(), lane)) {
        main.turn_dt.reset();
      } else {
        length.use(std::find_if(groups.begin(), groups.end(), has_it)->dt);
      }
      run(actor, actor.code->program.turn);
      group = groups.end();
      return;
    }
    if (group == groups.end() || !has_it(*group)) {
      group = std::find_if(groups.begin(), groups.end(), has_it);
      length.use(group->dt);
    }
    frame.follow(scheduled.turn, lane);
  });
}

STANCE_NOINLINE void Engine::update_with_intervals(Scheduled& scheduled, bool batches) {
  Pool& pool = *scheduled.pool;
  if (batches && options.parallel_for && pool.chunks.size() > 1 && pool.traced == nullptr && !pool.has_scaled &&
      update_groups_on_threads(pool)) {
    return;
  }
  for (std::size_t position = 0; position < pool.chunks.size();
       ++position) {  // NOLINT(modernize-loop-convert): may grow
    Chunk& chunk = *pool.chunks[position];
    const Intervals* const intervals = intervals_in(chunk);
    if (intervals != nullptr && intervals->groups().empty()) {
      continue;
    }
    if (!batches || chunk.has_loners()) {
      intervals != nullptr ? update_groups_in_order(scheduled, chunk, *intervals) : update_in_order(scheduled, chunk);
    } else if (intervals != nullptr) {
      const TurnLength length(main, pool, *turn_frame_);
      for (const TurnGroup& group : intervals->groups()) {
        length.use(group.dt);
        take_group_turns(main, chunk, group);
      }
    } else if (!is_empty(chunk.awake)) {
      take_all_turns(main, chunk, pool.chunks.size());
    }
    apply_batch(main);
  }
}

STANCE_NOINLINE void Engine::update(Scheduled& scheduled) {
  Pool& pool = *scheduled.pool;
  const bool batches = pool.batches_turns && is_worth_batching(pool.live);
  if (pool.has_intervals) [[unlikely]] {
    update_with_intervals(scheduled, batches);
    return;
  }
  const bool has_loners = pool.traced != nullptr || pool.has_scaled;
  if (pool.chunks.size() == 1 && !has_loners && !(pool.batches_turns && is_worth_batching(pool.layout->lanes))) {
    scheduled.only = pool.chunks.front().get();
  }
  if (batches && options.parallel_for && pool.chunks.size() > 1 && !has_loners) {
    update_on_threads(pool);
    return;
  }
  for (std::size_t position = 0; position < pool.chunks.size();
       ++position) {  // NOLINT(modernize-loop-convert): may grow
    Chunk& chunk = *pool.chunks[position];
    if (!batches) {
      update_in_order(scheduled, chunk);
    } else if (chunk.has_loners()) {
      take_turns_around_loners(main, chunk);
    } else if (!is_empty(chunk.awake)) {
      take_all_turns(main, chunk, pool.chunks.size());
      apply_batch(main);
    }
  }
}

/// Each job takes a run of chunks, so applying the jobs' effects one job after another keeps entity order.
template <class TakeTurns>
void Engine::run_jobs(Pool& pool, const TakeTurns& take) {
  const std::size_t jobs = std::min(pool.chunks.size(), max_jobs);
  while (helpers.size() < jobs) {
    helpers.push_back(make_owned<Worker>(memory, *this));
  }
  // Small enough for std::function to hold without allocating.
  const auto job = [&pool, &take](std::size_t index) {
    const std::size_t all = pool.chunks.size();
    const std::size_t shares = std::min(all, max_jobs);
    Worker& worker = *pool.engine->helpers[index];
    worker.prepare_like(pool.engine->main);
    const std::size_t end = all * (index + 1) / shares;
    for (std::size_t position = all * index / shares; position < end; ++position) {
      take(worker, *pool.chunks[position], end);
    }
    worker.sort_effects();
  };
  threaded = population.shared = messages.shared = list_items.shared = blocks.shared = true;
  options.parallel_for(jobs, job);
  threaded = population.shared = messages.shared = list_items.shared = blocks.shared = false;
}

void Engine::apply_jobs(const Pool& pool) {
  const std::size_t jobs = std::min(pool.chunks.size(), max_jobs);
  for (std::size_t index = 0; index < jobs; ++index) {
    helpers[index]->apply_effects();
    main.batched_turns += std::exchange(helpers[index]->batched_turns, 0);
  }
  remove_detached();
}

void Engine::update_on_threads(Pool& pool) {
  run_jobs(pool, [](Worker& worker, Chunk& chunk, std::size_t end) { take_all_turns(worker, chunk, end); });
  apply_jobs(pool);
}

/// Threads share what is worked out from `dt`, so each length of turn has a round of jobs. False if that is too many.
bool Engine::update_groups_on_threads(Pool& pool) {
  std::array<Flicks, 8> room{};
  std::span<Flicks> lengths(room.data(), 0);
  const auto note = [&](Flicks dt) {
    const bool is_new = std::find(lengths.begin(), lengths.end(), dt) == lengths.end();
    if (is_new && lengths.size() < room.size()) {
      lengths = {room.data(), lengths.size() + 1};
      lengths.back() = dt;
      return true;
    }
    return !is_new;
  };
  for (const auto& chunk : pool.chunks) {
    const Intervals* const intervals = intervals_in(*chunk);
    if (intervals == nullptr ? !note(last_dt)
                             : !std::all_of(intervals->groups().begin(), intervals->groups().end(),
                                            [&](const TurnGroup& group) { return note(group.dt); })) {
      return false;
    }
  }
  for (const Flicks dt : lengths) {
    const TurnLength length(main, pool, *turn_frame_);
    length.use(dt);
    run_jobs(pool, [this, dt](Worker& worker, Chunk& chunk, std::size_t end) {
      if (const Intervals* const intervals = intervals_in(chunk)) {
        for (const TurnGroup& group : intervals->groups()) {
          group.dt == dt ? take_group_turns(worker, chunk, group) : void();
        }
      } else if (dt == last_dt) {
        take_all_turns(worker, chunk, end);
      }
    });
  }
  if (!lengths.empty()) {
    apply_jobs(pool);
  }
  return true;
}

}  // namespace stance::runtime
