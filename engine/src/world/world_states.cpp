// World: an entity's states and values.
#include <algorithm>
#include <span>

#include "core/text.hpp"
#include "runtime/trail.hpp"
#include "world/values.hpp"

namespace stance {
namespace {

/// A state of one entity.
struct Spot {
  runtime::Row row;
  model::StateIndex state = model::root;
};

/// Null unless the handle is of the entity's machine or family, and its name is still there.
template <class Tag>
const host::Handles::Entry* entry_for(const host::Host& host, const host::Handles::Table& table, Handle<Tag> handle,
                                      runtime::Row row) {
  const host::Handles::Entry* entry = row && host.is_ours(handle) ? table.find(handle.id) : nullptr;
  return entry != nullptr && row.pool().counts_as(entry->machine) && entry->place.index != core::no_index ? entry
                                                                                                          : nullptr;
}

/// no_index if the entity has no such state.
model::StateIndex state_for(const host::Host& host, StateId state, runtime::Row row) {
  const auto* entry = entry_for(host, host.handles.states, state, row);
  return entry == nullptr ? core::no_index
         : entry->machine == row.pool().index
             ? entry->place.index
             : row.pool().machine->kinship_with(entry->machine)->states[entry->place.index];
}

model::Meaning meaning_for(const host::Host& host, const host::Handles::Entry& entry, runtime::Row row) {
  return entry.machine == row.pool().index
             ? entry.meaning()
             : model::find_name(host.engine.library, *row.pool().machine, entry.name, model::SeenBy::host);
}

Error bad_handle(runtime::Row row) {
  return row ? core::refusal("unknown-name",
                             "the handle is not of this entity's machine, or a reload has removed its name")
             : host::no_such_entity();
}

Result<Spot> spot_of(const host::Host& host, Entity entity, std::string_view state) {
  const runtime::Row row = host.row_of(entity);
  if (!row) {
    return host::no_such_entity();
  }
  const auto found = model::find_state(*row.pool().machine, state);
  return found ? Result<Spot>({row, *found}) : found.error();
}

Result<Spot> spot_of(const host::Host& host, Entity entity, StateId state) {
  const runtime::Row row = host.row_of(entity);
  const model::StateIndex index = state_for(host, state, row);
  return index != core::no_index ? Result<Spot>({row, index}) : bad_handle(row);
}

/// With no_index, back along the root's trail.
Result<> force(host::Host& host, runtime::Row row, model::StateIndex state) {
  if (auto allowed = host.may_change(state != core::no_index ? "change_state" : "revert"); !allowed) {
    return allowed;
  }
  if (row.has(runtime::flag::finished | runtime::flag::leaving)) {
    return host::entity_finished();
  }
  if (host.journal) {
    host.journal->note({.kind = state != core::no_index ? host::CallKind::change_state : host::CallKind::revert,
                        .entity = host.entity_of(row),
                        .name = state != core::no_index ? model::path_of(*row.pool().machine, state) : ""});
  }
  host.act([&] {
    runtime::Effect& effect = host.begin(runtime::Effect::Kind::change_state);
    effect.target = host.engine.directory.ref_of(row);
    effect.index = state;
    host.engine.main.commit();
  });
  return {};
}

bool root_has_trail(runtime::Row row) { return row && row.layout().states[model::root].trail.width > 0; }

/// What `measure` gives for a state that is active, in seconds.
template <class Measure>
Result<double> time_of(const host::Host& host, const Result<Spot>& spot, const Measure& measure) {
  if (!spot) {
    return spot.error();
  }
  if (!spot->row.in(spot->state)) {
    return core::refusal("inactive-state",
                         "the entity is not in " + core::quote(model::path_of(*spot->row.pool().machine, spot->state)));
  }
  return core::to_seconds(measure(*spot, host.engine.time_of(spot->row)));
}

core::Flicks since_entry(Spot spot, core::Flicks now) { return now - spot.row.entered(spot.state); }

core::Flicks until_first_timer(Spot spot, core::Flicks now) {
  const program::StateLayout& placed = spot.row.layout().states[spot.state];
  core::Flicks due = core::never;
  for (const program::Timer& timer : std::span(spot.row.timers() + placed.first_timer, placed.timers.size())) {
    due = std::min(due, timer.due);
  }
  return due == core::never ? 0 : std::max<core::Flicks>(due - now, 0);
}

/// Whether it holds what the stand-in of a query answers.
bool is_answer(const runtime::Pool& pool, model::Place place) {
  if (!place.is_member || host::is_time_scale(place)) {
    return false;
  }
  const auto& globals = pool.engine->library.types->properties;
  return (host::is_global(place) ? globals[place.index - core::Types::first_global].access
                                 : pool.type->members[place.index].access) == core::Access::hidden;
}

Result<> assign(host::Host& host, runtime::Row row, model::Place place, const Value& value) {
  if (host.sealed) {
    return host.re_entrant("set");
  }
  if (host::is_time_scale(place) && host.engine.threaded) {
    return host::not_local("set_time_scale");
  }
  host.free_leftovers();
  const auto word = host::word_for(host, row.pool(), place, value);
  Result<> written = word ? Result<>() : word.error();
  if (word && !place.is_member && row.pool().type_of(place).kind == core::Kind::list) {
    const std::size_t present = runtime::size_of(row.var(place.index));
    written = host.room_for_items(std::max(runtime::size_of(*word), present) - present);
  }
  if (written && host.journal && is_answer(row.pool(), place)) {
    // A recording has what the query gave, and its replay has no such value to set.
    const host::Muting muting(host.journal);
    host.act([&] { written = host::write_place(host, row, place, *word); });
  } else if (written) {
    if (host.journal && host::is_time_scale(place)) {
      host.journal->note(
          {.kind = host::CallKind::time_scale, .entity = host.entity_of(row), .seconds = core::as_float(*word)});
    } else if (host.journal) {
      host.journal->note({.kind = host::CallKind::set,
                          .entity = host.entity_of(row),
                          .values = {{host::name_of(row.pool(), place), value}}});
    }
    host.act([&] { written = host::write_place(host, row, place, *word); });
  }
  return written;
}

}  // namespace

Result<StateId> World::state_id(Machine machine, std::string_view state) {
  const runtime::Pool* pool = host_->pool_of(machine);
  const auto found = pool != nullptr ? model::find_state(*pool->machine, state) : host::no_such_machine();
  if (!found) {
    return found.error();
  }
  return StateId{host_->handles.states.add({pool->index, model::path_of(*pool->machine, *found), {false, *found}}),
                 machine.world};
}

Result<VarId> World::var_id(Machine machine, std::string_view name) {
  const runtime::Pool* pool = host_->pool_of(machine);
  const auto meaning = pool != nullptr ? host::meaning_of(*host_, *pool, name) : host::no_such_machine();
  if (!meaning) {
    return meaning.error();
  }
  return VarId{host_->handles.vars.add({pool->index, std::string(name), {false, meaning->index}, meaning->kind}),
               machine.world};
}

Result<> World::change_state(Entity entity, std::string_view state) {
  const auto spot = spot_of(*host_, entity, state);
  return spot ? force(*host_, spot->row, spot->state) : spot.error();
}

Result<> World::change_state(Entity entity, StateId state) {
  const auto spot = spot_of(*host_, entity, state);
  return spot ? force(*host_, spot->row, spot->state) : spot.error();
}

Result<> World::revert(Entity entity) {
  const runtime::Row row = host_->row_of(entity);
  if (!row) {
    return host::no_such_entity();
  }
  // A call that is queued looks at the trail when its time comes.
  if (!root_has_trail(row) || (!host_->busy && runtime::Trail(row, model::root).front() == 0)) {
    return core::refusal("no-previous-state", "the entity has no previous state to go back to");
  }
  return force(*host_, row, core::no_index);
}

bool World::in(Entity entity, std::string_view state) const {
  const auto spot = spot_of(*host_, entity, state);
  return spot && spot->row.in(spot->state);
}

bool World::in(Entity entity, StateId state) const {
  const runtime::Row row = host_->row_of(entity);
  const model::StateIndex index = state_for(*host_, state, row);
  return index != core::no_index && row.in(index);
}

bool World::was(Entity entity, std::string_view state) const {
  const auto spot = spot_of(*host_, entity, state);
  return spot && runtime::was_previous(*spot->row.pool().machine, spot->row, spot->state);
}

bool World::was(Entity entity, StateId state) const {
  const runtime::Row row = host_->row_of(entity);
  const model::StateIndex index = state_for(*host_, state, row);
  return index != core::no_index && runtime::was_previous(*row.pool().machine, row, index);
}

std::vector<std::string> World::active_states(Entity entity) const {
  std::vector<std::string> leaves;
  if (const runtime::Row row = host_->row_of(entity)) {
    const model::Machine& machine = *row.pool().machine;
    runtime::for_each_active(machine, row, model::root, [&](model::StateIndex state) {
      if (state != model::root && machine.states[state].children.empty()) {
        leaves.push_back(model::path_of(machine, state));
      }
    });
  }
  return leaves;
}

std::string World::current_state(Entity entity) const {
  const runtime::Row row = host_->row_of(entity);
  const model::StateIndex child = root_has_trail(row) ? row.active_child(model::root) : 0;
  return child != 0 ? row.pool().machine->states[child].name : "";
}

std::string World::previous_state(Entity entity) const {
  const runtime::Row row = host_->row_of(entity);
  const std::uint32_t rank = root_has_trail(row) ? runtime::Trail(row, model::root).previous() : 0;
  if (rank == 0) {
    return "";
  }
  const auto& states = row.pool().machine->states;
  return states[states[model::root].children[rank - 1]].name;
}

Result<double> World::time_in_state(Entity entity, std::string_view state) const {
  return time_of(*host_, spot_of(*host_, entity, state), since_entry);
}

Result<double> World::time_in_state(Entity entity, StateId state) const {
  return time_of(*host_, spot_of(*host_, entity, state), since_entry);
}

Result<double> World::time_left(Entity entity, std::string_view state) const {
  return time_of(*host_, spot_of(*host_, entity, state), until_first_timer);
}

Result<double> World::time_left(Entity entity, StateId state) const {
  return time_of(*host_, spot_of(*host_, entity, state), until_first_timer);
}

Result<Value> World::get(Entity entity, std::string_view name) const {
  host_->free_leftovers();
  const runtime::Row row = host_->row_of(entity);
  const auto meaning = row ? host::meaning_of(*host_, row.pool(), name) : host::no_such_entity();
  return meaning ? host::read_named(*host_, row, *meaning) : meaning.error();
}

Result<Value> World::get(Entity entity, VarId var) const {
  host_->free_leftovers();
  const runtime::Row row = host_->row_of(entity);
  const auto* entry = entry_for(*host_, host_->handles.vars, var, row);
  return entry != nullptr ? host::read_named(*host_, row, meaning_for(*host_, *entry, row)) : bad_handle(row);
}

Result<> World::set(Entity entity, std::string_view name, const Value& value) {
  const runtime::Row row = host_->row_of(entity);
  const auto place = row ? host::place_named(*host_, row.pool(), name) : host::no_such_entity();
  return place ? assign(*host_, row, *place, value) : place.error();
}

Result<> World::set(Entity entity, VarId var, const Value& value) {
  const runtime::Row row = host_->row_of(entity);
  const auto* entry = entry_for(*host_, host_->handles.vars, var, row);
  const auto place = entry != nullptr ? host::place_of(meaning_for(*host_, *entry, row), entry->name) : bad_handle(row);
  return place ? assign(*host_, row, *place, value) : place.error();
}

Result<> World::set_time_scale(Entity entity, double scale) {
  const runtime::Row row = host_->row_of(entity);
  return row ? assign(*host_, row, host::time_scale_place, scale) : host::no_such_entity();
}

Values World::values(Entity entity) const {
  host_->free_leftovers();
  Values all;
  const runtime::Row row = host_->row_of(entity);
  if (!row) {
    return all;
  }
  const runtime::Pool& pool = row.pool();
  const auto add_value = [&](model::Place place) {
    const auto value = host::read_place(*host_, row, place);
    all.push_back({host::name_of(pool, place), value ? *value : Value()});
  };
  for (std::uint32_t var = 0; var < pool.machine->vars.size(); ++var) {
    add_value({false, var});
  }
  for (std::uint32_t member = 0; pool.type != nullptr && member < pool.type->members.size(); ++member) {
    if (!model::declares(*pool.machine, pool.type->members[member].name)) {
      add_value({true, member});
    }
  }
  return all;
}

}  // namespace stance
