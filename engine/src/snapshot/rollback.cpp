// World::capture and rewind. Rows are plain bytes, so they are copied column by column, whatever they mean.
#include <algorithm>
#include <cstring>

#include "runtime/calls.hpp"
#include "runtime/classes.hpp"
#include "snapshot/component_copies.hpp"
#include "snapshot/save.hpp"
#include "snapshot/task_copies.hpp"
#include "world/tasks.hpp"

namespace stance {
namespace snapshot {

// Whatever lies in a column is copied with it. A datum or a part that lies elsewhere needs its own lines here.
static_assert(runtime::entity_datums.size() == 13 && runtime::entity_parts.size() == 5);

/// The time from one reload or restore of a world to the next, in which its rows keep their meaning.
struct Era {
  // A rewind's scratch memory.
  struct Object {
    runtime::Pool* pool = nullptr;
    void* address = nullptr;
  };
  std::vector<void*> addresses;                         ///< Of each object that the snapshot has, in order.
  std::vector<std::pair<Word, std::uint32_t>> classes;  ///< Of the attached ones that may be of a derived class.
  std::vector<Object> made;
  std::vector<Object> doomed;
  std::vector<bool> stays;  ///< By slot. These two are for observers.
  std::vector<Word> returned;
};

/// One machine's rows, side by side, since the pool may have chunks of another size by the time of the rewind.
class PoolCopy {
 public:
  explicit PoolCopy(runtime::Memory memory) : memory_(memory) {}
  PoolCopy(const PoolCopy&) = delete;
  PoolCopy& operator=(const PoolCopy&) = delete;
  ~PoolCopy() {
    for (void* const object : objects_) {
      store_.destroy(spec_, object);
    }
  }

  Result<> take(const runtime::Engine& engine, const runtime::Pool& pool);
  /// Finds or makes each entity's object, and leaves the rows as they are.
  Result<> find_objects(const runtime::Engine& engine, runtime::Pool& pool, Era& era) const;
  /// Marks its entities that the world still has in `era.stays`, and adds the others to `era.returned`.
  void compare_lives(const runtime::Engine& engine, const runtime::Pool& pool,
                     std::span<const std::uint32_t> generations, Era& era) const;
  /// Takes the `owned` flag off the present rows whose objects find_objects() has passed on.
  void release_survivors(const runtime::Engine& engine, const runtime::Pool& pool) const;
  /// Into a pool without rows. `address` is the next of Era::addresses.
  void put_back(runtime::Engine& engine, runtime::Pool& pool, void* const*& address) const;
  Result<> fill_objects(const runtime::Pool& pool) const;
  const TaskCopies& tasks() const { return tasks_; }

 private:
  /// What the agenda holds for one row, if anything.
  struct Wait {
    std::size_t row = 0;
    Flicks wake = core::never;
    Flicks frozen_at = 0;
    std::uint32_t inbox = no_index;
    runtime::OwnClock clock;
  };
  struct Deferred {
    std::size_t row = 0;
    runtime::Event event;
  };
  struct Spaced {
    std::size_t row = 0;
    runtime::Pace pace;
  };
  struct Holder {
    Word ref = 0;
    void* attached = nullptr;  ///< Null if the world owns the object.
    std::uint32_t type = no_index;
  };

  /// The row that it has now, if that can lend it its object.
  static runtime::Row survivor_of(const runtime::Engine& engine, const runtime::Pool& pool, const Holder& holder) {
    const runtime::Row row = engine.directory.find(holder.ref);
    if (!row || &row.pool() != &pool || row.has(runtime::flag::owned) != (holder.attached == nullptr)) {
      return {};
    }
    // An object may have been repointed, but another key is another entity's.
    const bool has_other_key =
        holder.attached != nullptr && pool.type->spec.keyed && holder.attached != row.chunk->objects[row.lane];
    return has_other_key ? runtime::Row{} : row;
  }
  /// Of the column that lies at `offset` in the pool's chunks.
  template <class T>
  T cell_of(const runtime::Pool& pool, std::size_t offset, std::size_t row) const {
    const std::byte* from = columns_.data();
    for (const program::Column* column = pool.layout->columns.data(); column->offset != offset; ++column) {
      from += rows_ * column->width;
    }
    T cell{};
    std::memcpy(&cell, from + row * sizeof(T), sizeof(T));
    return cell;
  }
  void take_agenda(const runtime::Chunk& chunk, std::size_t first);
  Result<> take_objects(const runtime::Engine& engine, const runtime::Pool& pool);

  runtime::Memory memory_;
  bool paused_ = false;
  std::size_t live_ = 0;
  std::uint64_t ever_added_ = 0;
  std::size_t rows_ = 0;  ///< Those of entities that are gone included.
  runtime::List<std::byte> columns_{memory_};
  runtime::List<std::uint8_t> awake_{memory_};
  runtime::List<Wait> waits_{memory_};
  runtime::List<Spaced> spaced_{memory_};
  runtime::Recycler<Deferred> deferred_{memory_};
  runtime::List<Holder> holders_{memory_};
  TaskCopies tasks_;
  detail::ClassSpec spec_;
  runtime::ObjectStore store_{memory_};
  /// Copies of the owned ones, and after them those that earlier captures needed.
  runtime::List<void*> objects_{memory_};
  ComponentCopies components_;  ///< In their place, for a keyed type.
};

Result<> PoolCopy::take(const runtime::Engine& engine, const runtime::Pool& pool) {
  paused_ = pool.paused;
  live_ = pool.live;
  ever_added_ = pool.ever_added;
  rows_ = 0;
  waits_.clear();
  spaced_.clear();
  deferred_.truncate(0);
  for (const auto& chunk : pool.chunks) {
    awake_.resize(std::max(awake_.size(), rows_ + chunk->size));
    std::uint8_t* const awake = awake_.data() + rows_;
    for (std::uint32_t lane = 0, size = chunk->size; lane < size; ++lane) {
      awake[lane] = runtime::Row{chunk.get(), lane}.is_awake() ? 1 : 0;
    }
    if (chunk->agenda) {
      take_agenda(*chunk, rows_);
    }
    rows_ += chunk->size;
  }
  std::size_t end = 0;
  for (const program::Column column : pool.layout->columns) {
    columns_.resize(std::max(columns_.size(), end + rows_ * column.width));
    for (const auto& chunk : pool.chunks) {
      std::memcpy(columns_.data() + end, chunk->memory + column.offset, chunk->size * column.width);
      end += chunk->size * column.width;
    }
  }
  tasks_.take(engine, pool);
  return pool.type != nullptr ? take_objects(engine, pool) : Result<>();
}

void PoolCopy::take_agenda(const runtime::Chunk& chunk, std::size_t first) {
  const runtime::Agenda& agenda = *chunk.agenda;
  for (std::uint32_t lane = 0; lane < chunk.size; ++lane) {
    const bool is_frozen = (chunk.tags[lane] & (runtime::flag::frozen | runtime::flag::gone)) == runtime::flag::frozen;
    const bool is_clocked = (chunk.tags[lane] & runtime::flag::clocked) != 0;
    if (is_frozen || is_clocked || agenda.wakes[lane] != core::never || agenda.entries[lane].inbox != no_index) {
      waits_.push_back({first + lane, agenda.wakes[lane], is_frozen ? agenda.frozen_at[lane] : 0,
                        agenda.entries[lane].inbox, is_clocked ? agenda.clocks[lane] : runtime::OwnClock{}});
    }
  }
  for (std::uint32_t lane = 0; lane < chunk.size && agenda.intervals; ++lane) {
    if ((chunk.tags[lane] & runtime::flag::spaced) != 0) {
      spaced_.push_back({first + lane, agenda.intervals->pace_of(lane)});
    }
  }
  for (std::uint32_t lane = 0; lane < chunk.size && !agenda.deferred.empty(); ++lane) {
    for (const runtime::Event& event : agenda.deferred[lane]) {
      Deferred& copy = deferred_.push();
      copy.row = first + lane;
      copy.event = event;
    }
  }
}

Error copying_fault(const runtime::Pool& pool, const core::Thrown& why) {
  return core::refusal("fault", why.by("copying an entity of " + pool.machine->name));
}

Result<> PoolCopy::take_objects(const runtime::Engine& engine, const runtime::Pool& pool) {
  if (spec_.size == 0) {
    spec_ = pool.type->spec;
    if (spec_.is_plain) {  // Its bytes are about to be replaced, and a constructor might count or draw.
      spec_.construct = [](void* /*memory*/, std::size_t /*size*/) -> const char* { return nullptr; };
    }
  }
  holders_.resize(pool.live);
  Holder* holder = holders_.data();
  std::size_t owned = 0;
  bool has_failed = false;
  core::Thrown why;
  pool.for_each([&](runtime::Row row) {
    void* const object = row.chunk->objects[row.lane];
    const bool is_owned = row.has(runtime::flag::owned);
    *holder++ = {engine.directory.ref_of(row), is_owned ? nullptr : object,
                 pool.type->is_base ? class_of(row) : no_index};
    if (is_owned && spec_.copy && !has_failed) {
      if (owned == objects_.size()) {
        void* const made = store_.create(spec_, why);
        if (made == nullptr) {
          has_failed = true;
          return;
        }
        objects_.push_back(made);
      }
      spec_.copy(objects_[owned], object);
    }
    owned += is_owned ? 1 : 0;
  });
  if (has_failed) {
    return copying_fault(pool, why);
  }
  if (spec_.keyed) {
    return components_.take(pool);
  }
  if (owned > 0 && !spec_.copy) {
    return core::refusal("not-copyable", "the world owns a " + spec_.name + ", which is not trivially copyable",
                         "register the type with .copyable(), or attach() objects that you rewind yourself");
  }
  return {};
}

Result<> PoolCopy::find_objects(const runtime::Engine& engine, runtime::Pool& pool, Era& era) const {
  for (const Holder& holder : holders_) {
    void* address = holder.attached;
    const runtime::Row row = survivor_of(engine, pool, holder);
    if (holder.attached != nullptr && pool.type->is_base) {
      era.classes.emplace_back(holder.ref, row ? class_of(row) : holder.type);
    }
    if (row) {
      address = row.chunk->objects[row.lane];
    } else if (address == nullptr) {
      core::Thrown why;
      address = pool.objects.create(spec_, why);
      if (address == nullptr) {
        return core::refusal("fault", why.by("making an entity of " + pool.machine->name));
      }
      era.made.push_back({&pool, address});
    }
    era.addresses.push_back(address);
  }
  return {};
}

void PoolCopy::compare_lives(const runtime::Engine& engine, const runtime::Pool& pool,
                             std::span<const std::uint32_t> generations, Era& era) const {
  std::size_t live = 0;
  for (std::size_t place = 0; place < rows_; ++place) {
    if ((cell_of<Word>(pool, pool.layout->tags, place) & runtime::flag::gone) != 0) {
      continue;
    }
    const auto slot = cell_of<std::uint32_t>(pool, pool.layout->slots, place);
    const Word ref = detail::to_word({slot, generations[slot]});
    const runtime::Row row =
        pool.type != nullptr ? survivor_of(engine, pool, holders_[live++]) : engine.directory.find(ref);
    if (row && &row.pool() == &pool) {
      era.stays[slot] = true;
    } else {
      era.returned.push_back(ref);
    }
  }
}

void PoolCopy::release_survivors(const runtime::Engine& engine, const runtime::Pool& pool) const {
  for (const Holder& holder : holders_) {
    if (const runtime::Row row = holder.attached == nullptr ? survivor_of(engine, pool, holder) : runtime::Row{}) {
      row.set(runtime::flag::owned, false);
    }
  }
}

void PoolCopy::put_back(runtime::Engine& engine, runtime::Pool& pool, void* const*& address) const {
  pool.paused = paused_;
  pool.live = live_;
  pool.ever_added = ever_added_;
  pool.newly_gone = rows_ - live_;
  const std::size_t lanes = pool.layout->lanes;
  for (std::size_t first = 0; first < rows_; first += lanes) {
    runtime::Chunk& chunk = pool.add_chunk(engine.directory);
    chunk.size = static_cast<std::uint32_t>(std::min(lanes, rows_ - first));
    const std::byte* from = columns_.data();
    for (const program::Column column : pool.layout->columns) {
      std::memcpy(chunk.memory + column.offset, from + first * column.width, chunk.size * column.width);
      from += rows_ * column.width;
    }
    for (runtime::Row row{&chunk, 0}; row.lane < chunk.size; ++row.lane) {
      row.set(runtime::flag::watched, false);
      if (row.has(runtime::flag::gone)) {
        ++chunk.gone;
        continue;
      }
      chunk.awake[row.lane / 64] |= std::uint64_t{awake_[first + row.lane]} << (row.lane % 64);
      engine.directory.moved_to(row);
      if (chunk.objects != nullptr) {
        chunk.objects[row.lane] = *address++;
      }
    }
  }
  const auto row_at = [&](std::size_t place) {
    return runtime::Row{pool.chunks[place / lanes].get(), static_cast<std::uint32_t>(place % lanes)};
  };
  for (const Spaced& each : spaced_) {
    row_at(each.row).set(runtime::flag::spaced, false);
    runtime::set_pace(row_at(each.row), each.pace);
  }
  for (const Wait& wait : waits_) {
    const runtime::Row row = row_at(wait.row);
    row.wake_by(wait.wake);
    row.entry().inbox = wait.inbox;
    row.set_own_clock(wait.clock);
    if (row.has(runtime::flag::frozen)) {
      row.frozen_at() = wait.frozen_at;
    }
  }
  for (std::size_t index = 0; index < deferred_.size(); ++index) {
    row_at(deferred_[index].row).open_deferred().push() = deferred_[index].event;
  }
}

Result<> PoolCopy::fill_objects(const runtime::Pool& pool) const {
  if (objects_.empty()) {
    return spec_.keyed ? components_.put_back(pool) : Result<>();
  }
  void* const* copy = objects_.data();
  pool.for_each([&](runtime::Row row) {
    if (row.has(runtime::flag::owned)) {
      spec_.copy(row.chunk->objects[row.lane], *copy++);
    }
  });
  return {};
}

namespace {

/// Leaves it with spare chunks, which are as new. Its objects are not destroyed.
void empty_pool(runtime::Pool& pool, runtime::Directory& directory) {
  for (; !pool.chunks.empty(); pool.chunks.pop_back()) {
    runtime::Chunk& chunk = *pool.chunks.back();
    for (const program::Column column : pool.layout->columns) {
      std::memset(chunk.memory + column.offset, 0, chunk.size * column.width);
    }
    if (runtime::Agenda* const agenda = chunk.agenda.get()) {
      if (agenda->intervals) {
        agenda->intervals->clear();
      }
      agenda->clear_minimums();
      std::fill_n(agenda->wakes.begin(), chunk.size, core::never);
      std::fill_n(agenda->entries.begin(), chunk.size, runtime::Agenda::Entry{});
      for (std::uint32_t lane = 0; lane < chunk.size && !agenda->deferred.empty(); ++lane) {
        agenda->deferred[lane].clear();
      }
    }
    chunk.size = chunk.gone = chunk.watched = 0;
    chunk.awake = {};
    chunk.wake = core::never;
    directory.remove(chunk);
    pool.spare_chunks.push_back(std::move(pool.chunks.back()));
  }
  pool.note_new_chunks();
  pool.paused = false;
  pool.live = pool.newly_gone = 0;
  pool.ever_added = 0;
}

void copy_additions(const runtime::Recycler<runtime::Addition>& from, runtime::Recycler<runtime::Addition>& to) {
  to.truncate(0);
  for (std::size_t index = 0; index < from.size(); ++index) {
    to.push() = from[index];
  }
}

}  // namespace
}  // namespace snapshot

class Snapshot::State {
 public:
  explicit State(host::Host& host)
      : locked_memory_(host.engine.locked_memory),
        memory_(host.engine.memory),
        era_(host.era),
        post_(host.engine.directory, memory_) {
    host.engine.hold(held_);
  }

  bool is_of(const host::Host& host) const { return era_ == host.era; }
  bool is_whole() const { return is_whole_; }
  Result<> take(runtime::Engine& engine);
  /// After a refusal, the world is as it was.
  Result<> find_objects(runtime::Engine& engine) const;
  Result<> put_back(host::Host& host) const;

 private:
  struct Name {
    std::string text;
    core::Word ref = 0;
  };

  void tell_of_removals(runtime::Engine& engine) const;
  void find_doomed(const runtime::Engine& engine) const;
  void put_back_names(runtime::Engine& engine) const;

  std::shared_ptr<std::pmr::memory_resource> locked_memory_;
  runtime::Memory memory_;
  std::shared_ptr<snapshot::Era> era_;
  bool is_whole_ = false;
  core::Flicks clock_ = 0;
  core::Flicks last_dt_ = 0;
  std::uint64_t ticks_ = 0;
  std::uint64_t ever_added_ = 0;
  std::size_t population_ = 0;
  std::size_t messages_ = 0;
  runtime::List<std::uint32_t> generations_{memory_};
  runtime::List<std::uint32_t> free_slots_{memory_};
  runtime::Recycler<snapshot::PoolCopy> pools_{memory_};
  runtime::Post post_;
  runtime::Recycler<Name> names_{memory_};
  runtime::List<core::Word> unstarted_{memory_};
  runtime::List<core::Word> removals_{memory_};
  runtime::List<runtime::PauseRequest> pauses_{memory_};
  runtime::Recycler<runtime::Addition> additions_{memory_};
  std::shared_ptr<runtime::Held> held_ = std::make_shared<runtime::Held>();
};

Result<> Snapshot::State::take(runtime::Engine& engine) {
  is_whole_ = false;
  pools_.truncate(0);
  for (const auto& pool : engine.pools) {
    Result<> taken;
    if (const auto thrown = core::catching([&] { taken = pools_.push(memory_).take(engine, *pool); })) {
      return snapshot::copying_fault(*pool, *thrown);
    }
    if (!taken) {
      return taken;
    }
  }
  clock_ = engine.clock;
  last_dt_ = engine.last_dt;
  ticks_ = engine.ticks;
  ever_added_ = engine.ever_added;
  population_ = engine.population.used();
  messages_ = engine.messages.used();
  generations_.resize(engine.directory.size());
  for (std::uint32_t slot = 0; slot < generations_.size(); ++slot) {
    generations_[slot] = engine.directory.generation(slot);
  }
  free_slots_ = engine.directory.free_slots();
  post_.copy_from(engine.post);
  names_.truncate(0);
  for (const auto& named : engine.entity_by_name) {
    Name& name = names_.push();
    name.text = named.first;
    name.ref = named.second;
  }
  unstarted_ = engine.unstarted;
  removals_ = engine.removals;
  pauses_ = engine.pauses;
  snapshot::copy_additions(engine.additions, additions_);
  engine.list_held(*held_);
  is_whole_ = true;
  return {};
}

Result<> Snapshot::State::find_objects(runtime::Engine& engine) const {
  era_->addresses.clear();
  era_->classes.clear();
  era_->made.clear();
  for (std::size_t index = 0; index < pools_.size(); ++index) {
    if (Result<> found = pools_[index].find_objects(engine, *engine.pools[index], *era_); !found) {
      for (const snapshot::Era::Object made : era_->made) {
        made.pool->objects.destroy(made.pool->type->spec, made.address);
      }
      return found;
    }
  }
  return {};
}

void Snapshot::State::tell_of_removals(runtime::Engine& engine) const {
  era_->returned.clear();
  if (!engine.notes_lives) {
    return;
  }
  era_->stays.assign(engine.directory.size(), false);
  for (std::size_t index = 0; index < pools_.size(); ++index) {
    pools_[index].compare_lives(engine, *engine.pools[index], generations_, *era_);
  }
  for (const runtime::Pool* pool : engine.tick_order) {
    pool->for_each([&](runtime::Row row) {
      if (!era_->stays[row.slot()]) {
        engine.tell_removed(row);
      }
    });
  }
}

/// Those that the world owns now, and that find_objects() has not passed on.
void Snapshot::State::find_doomed(const runtime::Engine& engine) const {
  era_->doomed.clear();
  for (std::size_t index = 0; index < pools_.size(); ++index) {
    pools_[index].release_survivors(engine, *engine.pools[index]);
  }
  for (const auto& pool : engine.pools) {
    pool->for_each([&](runtime::Row row) {
      if (row.has(runtime::flag::owned)) {
        era_->doomed.push_back({pool.get(), row.chunk->objects[row.lane]});
      }
    });
  }
}

void Snapshot::State::put_back_names(runtime::Engine& engine) const {
  bool are_same = engine.entity_by_name.size() == names_.size();
  for (std::size_t index = 0; are_same && index < names_.size(); ++index) {
    const auto found = engine.entity_by_name.find(names_[index].text);
    are_same = found != engine.entity_by_name.end() && found->second == names_[index].ref;
  }
  if (!are_same) {
    engine.entity_by_name.clear();
    engine.name_by_slot.clear();
    for (std::size_t index = 0; index < names_.size(); ++index) {
      engine.entity_by_name.emplace(names_[index].text, names_[index].ref);
      engine.name_by_slot.emplace(detail::to_entity(names_[index].ref).index, names_[index].text);
    }
  }
  for (const auto& pool : engine.pools) {
    engine.link_uses(*pool);
  }
}

Result<> Snapshot::State::put_back(host::Host& host) const {
  runtime::Engine& engine = host.engine;
  {
    const host::Muting muting(host.journal);
    host::cancel_all_tasks(engine);
  }
  tell_of_removals(engine);
  find_doomed(engine);
  for (const auto& pool : engine.pools) {
    snapshot::empty_pool(*pool, engine.directory);
  }
  engine.directory.assign(generations_, free_slots_);
  void* const* address = era_->addresses.data();
  for (std::size_t index = 0; index < pools_.size(); ++index) {
    pools_[index].put_back(engine, *engine.pools[index], address);
  }
  engine.derived_classes.clear();
  for (const auto& attached : era_->classes) {
    set_class(engine.directory.find(attached.first), attached.second);
  }
  host.set_clock(clock_, last_dt_);
  engine.ticks = ticks_;
  engine.ever_added = ever_added_;
  engine.population.add(population_ - engine.population.used());
  engine.messages.add(messages_ - engine.messages.used());
  engine.post.copy_from(post_);
  put_back_names(engine);
  engine.unstarted = unstarted_;
  engine.removals = removals_;
  engine.pauses = pauses_;
  snapshot::copy_additions(additions_, engine.additions);
  engine.recount_items();
  host.observers.forget_changes();
  host.review_watched();

  // The game's code runs last, when the world is whole again.
  Result<> filled;
  for (std::size_t index = 0; index < pools_.size(); ++index) {
    if (const auto thrown = pools_[index].tasks().put_back(engine, *engine.pools[index])) {
      filled = snapshot::copying_fault(*engine.pools[index], *thrown);
    }
  }
  for (const snapshot::Era::Object doomed : era_->doomed) {
    doomed.pool->objects.destroy(doomed.pool->type->spec, doomed.address);
  }
  for (std::size_t index = 0; index < pools_.size(); ++index) {
    Result<> result;
    if (const auto thrown = core::catching([&] { result = pools_[index].fill_objects(*engine.pools[index]); })) {
      result = snapshot::copying_fault(*engine.pools[index], *thrown);
    }
    filled = result ? filled : result;
  }
  for (const core::Word ref : era_->returned) {
    engine.tell_added(engine.directory.find(ref));
  }
  return filled;
}

Snapshot::Snapshot() = default;
Snapshot::~Snapshot() = default;
Snapshot::Snapshot(Snapshot&& other) noexcept = default;
Snapshot& Snapshot::operator=(Snapshot&& other) noexcept = default;

Result<> World::capture(Snapshot& snapshot) const {
  host::Host& host = *host_;
  if (host.busy) {
    return host.re_entrant("capture");
  }
  return host.seal([&] {
    if (!host.era) {
      host.era = std::make_shared<snapshot::Era>();
    }
    if (!snapshot.state_ || !snapshot.state_->is_of(host)) {
      snapshot.state_ = std::make_unique<Snapshot::State>(host);
    }
    return snapshot.state_->take(host.engine);
  });
}

Result<> World::rewind(const Snapshot& snapshot) {
  host::Host& host = *host_;
  const Snapshot::State* const state = snapshot.state_.get();
  if (host.busy) {
    return host.re_entrant("rewind");
  }
  if (state == nullptr || !state->is_whole()) {
    return core::refusal("empty-snapshot", "nothing has been captured in this snapshot");
  }
  if (!state->is_of(host)) {
    return core::refusal("stale-snapshot",
                         "the snapshot is of another world, or from before a reload, an unload or a restore");
  }
  Result<> result;
  host.act([&] {
    result = host.seal([&] { return state->find_objects(host.engine); });
    if (!result) {
      return;
    }
    result = host.seal([&] { return state->put_back(host); });
    if (host.journal) {  // A replay has no snapshot, and restores the outcome.
      const Result<std::string> save = snapshot::write_save_without_objects(host);
      host.journal->note_restore(save ? *save : "");
      host.engine.tap->passed();  // As when a restore tells the observers.
    }
  });
  return result;
}

}  // namespace stance
