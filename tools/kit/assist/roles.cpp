#include "kit/assist/roles.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "core/tables.hpp"
#include "core/text.hpp"
#include "kit/scenario/keys.hpp"

namespace stance::assist {
namespace {

struct KeyRoles {
  Role role = Role::plain;
  std::string_view keys;  ///< With spaces between.
};

constexpr auto roles_in_states = std::to_array<KeyRoles>({
    {Role::plain, "format name final"},
    {Role::path, "$schema extends include"},
    {Role::action, "enter update exit"},
    {Role::expression, "invariants always_reachable loop skip until wait"},
    {Role::transition, "transitions"},
    {Role::global, "global"},
    {Role::child, "initial"},
    {Role::states, "states"},
    {Role::regions, "regions"},
    {Role::steps, "sequence"},
    {Role::task, "task"},
    {Role::event, "defer"},
    {Role::trigger, "wait_for"},
    {Role::params, "params"},
    {Role::machine, "counts_as"},
    {Role::cpp_type, "entity"},
    {Role::constants, "constants"},
    {Role::vars, "vars"},
    {Role::tables, "tables"},
    {Role::computed, "computed"},
    {Role::actions, "actions"},
    {Role::enums, "enums"},
    {Role::events, "events"},
    {Role::uses, "uses"},
});

constexpr auto roles_in_transitions = std::to_array<KeyRoles>({
    {Role::plain, "immediate keep_time external hold"},
    {Role::expression, "after every if weight score"},
    {Role::trigger, "on"},
    {Role::action, "do"},
    {Role::target, "to"},
    {Role::pick, "pick"},
    {Role::best, "best"},
    {Role::resume, "resume"},
});

constexpr auto roles_in_values = std::to_array<KeyRoles>({
    {Role::type, "type"},
    {Role::literal, "value"},
    {Role::typed_names, "columns"},
    {Role::row, "rows"},
    {Role::column, "key"},
});

/// Beside the verb.
constexpr auto roles_in_actions = std::to_array<KeyRoles>({
    {Role::action, "do then else"},
    {Role::expression, "to delay"},
    {Role::machine, "to_all"},
    {Role::level, "level"},
    {Role::with, "with"},
    {Role::var, "into"},
    {Role::owner, "owned"},
});

constexpr auto roles_in_scenarios = std::to_array<KeyRoles>({
    {Role::plain, "format dt seed name count tick seconds within repeat delay ok"},
    {Role::path, "$schema types save restore"},
    {Role::definition, "machines reload"},
    {Role::scenario_entity, "entities"},
    {Role::scenario_step, "steps inputs"},
    {Role::expression, "invariants always_reachable until expect"},
    {Role::plain_values, "set with"},
    {Role::machine, "machine"},
    {Role::event, "send"},
    {Role::entity, "to of"},
    {Role::task_name, "finish"},
    {Role::task_state, "in"},
    {Role::draws, "draw"},
});

struct ObjectRole {
  Role role = Role::plain;
  model::Keys keys;
  std::span<const KeyRoles> members;
};

constexpr auto object_roles = std::to_array<ObjectRole>({
    {Role::definition, model::definition_keys, roles_in_states},
    {Role::global, model::global_keys, roles_in_states},
    {Role::state, model::state_keys, roles_in_states},
    {Role::region, model::region_keys, roles_in_states},
    {Role::step, model::step_keys, roles_in_states},
    {Role::transition, model::transition_keys, roles_in_transitions},
    {Role::pick, model::pick_keys, roles_in_transitions},
    {Role::best, model::best_keys, roles_in_transitions},
    {Role::variable, model::variable_keys, roles_in_values},
    {Role::table, model::table_keys, roles_in_values},
    {Role::action, {}, roles_in_actions},
    {Role::scenario, scenario::scenario_keys, roles_in_scenarios},
    {Role::scenario_entity, scenario::entity_keys, roles_in_scenarios},
    {Role::scenario_step, scenario::step_keys, roles_in_scenarios},
});

/// An object of names, and what each name has.
constexpr auto named_roles = std::to_array<std::pair<Role, Role>>({
    {Role::states, Role::state},
    {Role::regions, Role::region},
    {Role::steps, Role::step},
    {Role::constants, Role::variable},
    {Role::vars, Role::variable},
    {Role::tables, Role::table},
    {Role::computed, Role::expression},
    {Role::actions, Role::action},
    {Role::events, Role::typed_names},
    {Role::typed_names, Role::type},
    {Role::uses, Role::machine},
    {Role::params, Role::argument},
    {Role::row, Role::literal},
    {Role::with, Role::expression},
    {Role::plain_values, Role::literal},
});

const ObjectRole* find_object_role(Role role) {
  return core::find_where(object_roles, [&](const ObjectRole& row) { return row.role == role; });
}

Role role_of_subject(model::ActionForm::Subject subject) {
  using Subject = model::ActionForm::Subject;
  switch (subject) {
    case Subject::statement: return Role::action;
    case Subject::list: return Role::loop_head;
    case Subject::text: return Role::log_text;
    case Subject::event: return Role::event;
    case Subject::machine: return Role::machine;
    case Subject::condition:
    case Subject::entity: break;
  }
  return Role::expression;
}

}  // namespace

model::Keys keys_of(Role object) {
  const ObjectRole* row = find_object_role(object);
  return row != nullptr ? row->keys : model::Keys();
}

std::optional<Role> role_of_member(Role object, std::string_view key) {
  const ObjectRole* row = find_object_role(object);
  if (row == nullptr) {
    const auto* named = core::find_where(named_roles, [&](const auto& each) { return each.first == object; });
    return named != nullptr ? named->second : Role::plain;
  }
  if (key == model::note_key.name || key == model::allow_key.name) {
    return key == model::allow_key.name ? Role::warning : Role::plain;
  }
  if (object == Role::action) {
    const auto has_verb = [&](const model::ActionForm& form) { return form.verb() == key; };
    if (const model::ActionForm* form = core::find_where(model::action_forms, has_verb)) {
      return role_of_subject(form->subject);
    }
  }
  const KeyRoles* found =
      core::find_where(row->members, [&](const KeyRoles& each) { return core::is_among(key, each.keys); });
  return found != nullptr ? std::optional(found->role) : std::nullopt;
}

bool is_code(Role role) {
  return role == Role::expression || role == Role::action || role == Role::loop_head || role == Role::log_text ||
         role == Role::task;
}

}  // namespace stance::assist
