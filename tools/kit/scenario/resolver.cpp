#include "kit/scenario/resolver.hpp"

#include <algorithm>

#include "core/tables.hpp"
#include "core/text.hpp"
#include "core/time.hpp"
#include "core/value_text.hpp"
#include "kit/scenario/calls.hpp"
#include "model/literals.hpp"
#include "model/mentions.hpp"
#include "model/name_lookup.hpp"
#include "model/state_lookup.hpp"

namespace stance::scenario {
namespace {

using core::Kind;
using core::quote;
using model::SymbolKind;
using syntax::Json;

std::optional<Value> plain_value(const Json& json) {
  switch (json.kind) {
    case Json::Kind::null: return Value();
    case Json::Kind::boolean: return Value(json.boolean());
    case Json::Kind::integer: return Value(json.integer());
    case Json::Kind::floating: return Value(json.number());
    case Json::Kind::string: return Value(json.string());
    case Json::Kind::array:
    case Json::Kind::object: break;
  }
  return std::nullopt;
}

/// How a vector or a list is written. Empty for other types.
std::string_view form_of(core::Type type) {
  return type.kind == Kind::vec2   ? "write its two numbers, as in [1, 2.5]"
         : type.kind == Kind::vec3 ? "write its three numbers, as in [1, 2.5, 0]"
         : type.kind == Kind::list ? "write its items between [ and ], with commas"
                                   : "";
}

}  // namespace

std::vector<Slot> slots_of(const model::Library& library, const model::Machine& machine) {
  std::vector<Slot> slots;
  slots.reserve(machine.vars.size());
  for (const model::Variable& var : machine.vars) {
    slots.push_back({var.name, var.value.type, true, var.is_timer});
  }
  if (machine.cpp_type != model::no_index) {
    for (const core::Member& member : library.types->classes[machine.cpp_type].members) {
      if (!declares(machine, member.name)) {
        slots.push_back({member.name, member.type, member.writable()});
      }
    }
  }
  if (find_name(library, machine, "time_scale", model::SeenBy::host).is(model::Op::time_scale)) {
    slots.push_back({"time_scale", {Kind::floating}, true});
  }
  return slots;
}

/// A suggestion looks at every name, so a file with thousands of both would take quadratic time.
bool Resolver::may_suggest() const { return ++suggestions_ <= 20; }

std::string Resolver::suggest_among(std::string_view wrong, const auto& items) const {
  return may_suggest() ? core::suggest(wrong, core::names_in(items)) : "";
}

void Resolver::report(core::Location where, const Error& error) {
  for (const Diagnostic& cause : error.diagnostics) {
    errors_.error(where, cause.code, cause.message, cause.help);
  }
}

Result<model::NamedEntity> Resolver::entity(std::string_view name) const {
  if (const std::optional<model::NamedEntity> found = find_(name)) {
    return *found;
  }
  return core::refusal("unknown-entity", "no entity is named " + quote(name),
                       may_suggest() ? core::suggest(name, roster_.names()) : "");
}

std::optional<model::NamedEntity> Resolver::entity_at(const syntax::Written& name, core::Location where) {
  const Result<model::NamedEntity> found = entity(name.view());
  report(where, found.error());
  if (!found) {
    return std::nullopt;
  }
  tell_entity(name, found->machine);
  return *found;
}

/// In MACHINE#N, it is the machine that is named.
void Resolver::tell_entity(const syntax::Written& name, model::MachineIndex machine) const {
  const std::size_t hash = name.view().rfind('#');
  tell(library_, hash == std::string_view::npos ? model::Mention{SymbolKind::entity, name, machine}
                                                : model::Mention{SymbolKind::machine, name.part(0, hash), machine});
}

Result<core::Type> Resolver::settable(model::MachineIndex machine, std::string_view name) const {
  const model::Machine& owner = *library_.machines[machine];
  const model::Meaning meaning = find_name(library_, owner, name, model::SeenBy::host);
  const core::CppType* const type = cpp_type_of(library_, owner);
  if (meaning.is(model::Op::time_scale)) {
    return core::Type{Kind::floating};
  }
  switch (meaning.kind) {
    case model::NameKind::var: return owner.vars[meaning.index].value.type;
    case model::NameKind::member:
      if (!type->members[meaning.index].writable()) {
        return core::refusal("not-assignable", quote(name) + " of " + quote(owner.name) + " is read-only");
      }
      return type->members[meaning.index].type;
    case model::NameKind::global:
      if (!library_.types->properties[meaning.index].writable()) {
        return core::refusal("not-assignable", quote(name) + " is read-only");
      }
      return library_.types->properties[meaning.index].type;
    case model::NameKind::constant:
    case model::NameKind::computed:
    case model::NameKind::table:
    case model::NameKind::use:
      return core::refusal("not-assignable", quote(name) + " of " + quote(owner.name) + " cannot be set",
                           "only vars and fields can");
    case model::NameKind::built_in:
    case model::NameKind::unknown: break;
  }
  return core::refusal("unknown-name", quote(name) + " is not a var or a field of " + quote(owner.name),
                       suggest_among(name, slots_of(library_, owner)));
}

Result<Settable> Resolver::target(model::MachineIndex machine, const syntax::Written& key) const {
  if (is_call(key.view())) {
    return answer(machine, key);
  }
  const Result<core::Type> type = settable(machine, key.view());
  return type ? Result<Settable>(Settable{std::string(key.view()), *type}) : type.error();
}

Result<> Resolver::check_kind(const std::string& name, model::MachineIndex machine, core::Type type) const {
  const model::Machine& given = *library_.machines[machine];
  if ((type.ref_to == core::RefTo::machine && !library_.counts_as(machine, type.index)) ||
      (type.ref_to == core::RefTo::cpp_type && !library_.types->is_a(given.cpp_type, type.index))) {
    return core::refusal("type-mismatch", "expected " + model::type_name(library_, type) + ", but " + quote(name) +
                                              " is an entity of " + quote(given.name));
  }
  return {};
}

Result<Value> Resolver::to_ref(const std::string& name, core::Type type) const {
  if (name == "none") {
    return Value();
  }
  const Result<model::NamedEntity> found = entity(name);
  const Result<> fits = found ? check_kind(name, found->machine, type) : found.error();
  return fits ? Result<Value>(Value(found->entity)) : fits.error();
}

Error Resolver::mismatch(core::Type type, const std::string& found, std::string_view help) const {
  return core::refusal("type-mismatch", "expected " + model::type_name(library_, type) + ", but found " + found,
                       std::string(form_of(type).empty() ? help : form_of(type)));
}

Result<Value> Resolver::convert(const Value& plain, core::Type type) const {
  using Given = Value::Kind;
  const auto is = [&](Kind wanted, Given given) { return type.kind == wanted && plain.kind() == given; };
  if (is(Kind::enumeration, Given::string)) {
    const core::Enum& enumeration = library_.enums[type.index];
    const std::string& name = plain.as_string();
    if (enumeration.find(std::string_view(name)) != nullptr) {
      return plain;
    }
    return core::refusal("unknown-member", quote(name) + " is not a member of " + quote(enumeration.name),
                         suggest_among(name, enumeration.members));
  }
  if (is(Kind::list, Given::list) && plain.as_list().size() <= core::max_list_size) {
    std::vector<Value> items;
    for (const Value& item : plain.as_list()) {
      Result<Value> converted = convert(item, core::element_of(type));
      if (!converted) {
        const Diagnostic& cause = converted.error().diagnostics.front();
        return core::refusal(cause.code, "item " + std::to_string(items.size()) + ": " + cause.message, cause.help);
      }
      items.push_back(std::move(*converted));
    }
    return Value::list(std::move(items));
  }
  if (is(Kind::ref, Given::string)) {
    return to_ref(plain.as_string(), type);
  }
  if (is(Kind::ref, Given::ref)) {
    return plain;
  }
  if (const std::optional<model::Literal> fitted = model::literal_of(library_.enums, type, plain)) {
    return type.kind == Kind::integer    ? Value(core::as_int(fitted->bits))
           : type.kind == Kind::floating ? Value(core::as_float(fitted->bits))
                                         : plain;
  }
  const std::string found = core::describe_value(plain, [](Entity /*entity*/) { return "null"; });
  return mismatch(type, found, plain.kind() == Given::string ? values_are_plain : "");
}

/// For a vector or a list.
Value Resolver::items(const Json& array, core::Type type) {
  const std::size_t count = array.items().size();
  const bool is_vector = core::is_vector(type.kind);
  if (is_vector && count != core::width_of(type.kind)) {
    report(array.where, mismatch(type, "an array of " + std::to_string(count)));
    return {};
  }
  if (count > core::max_list_size) {
    errors_.error(array.where, "limit", "this list is past the limit of 1,000,000 items");
    return {};
  }
  std::vector<Value> all;
  for (std::size_t index = 0; index < count && !errors_.full(); ++index) {
    all.push_back(value(array.items()[index], is_vector ? core::Type{Kind::floating} : core::element_of(type)));
  }
  return Value::list(std::move(all));
}

Value Resolver::value(const Json& json, core::Type type) {
  if (json.kind == Json::Kind::array && core::holds_block(type.kind)) {
    return items(json, type);
  }
  const std::optional<Value> plain = plain_value(json);
  if (!plain) {
    report(json.where, mismatch(type, std::string(syntax::describe(json.kind))));
    return {};
  }
  const Result<Value> converted = convert(*plain, type);
  report(json.where, converted.error());
  if (converted && library_.listener != nullptr && json.kind == Json::Kind::string) {
    if (type.kind == Kind::enumeration) {
      tell(library_, {SymbolKind::member, written(json), type.index});
    } else if (type.kind == Kind::ref && json.string() != "none") {
      tell_entity(written(json), entity(json.string())->machine);
    }
  }
  return converted ? *converted : Value();
}

void Resolver::assign(std::vector<Assignment>& into, model::NamedEntity owner, const syntax::Written& written,
                      const syntax::JsonMember& member) {
  const Result<Settable> place = target(owner.machine, written);
  report(member.where, place.error());
  if (!place) {
    return;
  }
  into.push_back({owner.entity, place->name, value(member.value, place->type), member.where});
  const std::string_view whose = written.text.substr(0, written.begin);
  if (!set_here_.emplace(whose, place->name).second) {
    errors_.error(member.where, "repeated-key", quote(place->name) + " is set twice here");
  }
  if (is_call(written.view())) {
    return;
  }
  const model::Machine& machine = *library_.machines[owner.machine];
  const model::Meaning meaning = find_name(library_, machine, place->name, model::SeenBy::host);
  tell_value(library_, written, owner.machine, meaning);
  const double number = into.back().value.as_float();
  if (meaning.kind == model::NameKind::var && machine.vars[meaning.index].is_timer && !core::is_duration(number)) {
    errors_.error(member.value.where, "limit", "a timer can be set to at most 10^9 seconds");
  } else if (meaning.is(model::Op::time_scale) && !core::is_time_scale(number)) {
    errors_.error(member.value.where, "limit", core::time_scale_message);
  }
}

std::vector<Assignment> Resolver::settings(model::MachineIndex machine, const Json& set) {
  std::vector<Assignment> all;
  set_here_.clear();
  for (const syntax::JsonMember& member : set.members()) {
    assign(all, {machine, {}}, written_key(member), member);
  }
  return all;
}

std::vector<Assignment> Resolver::assignments(const Step& step) {
  std::vector<Assignment> all;
  set_here_.clear();
  for (const syntax::JsonMember& member : step.subject->members()) {
    const std::string_view key = member.key;
    const std::size_t dot = find_dot(key);
    if (dot == std::string_view::npos) {
      errors_.error(member.where, "unknown-entity", quote(key) + " does not say whose it is",
                    "write ENTITY.NAME, as in \"ann.health\"");
      continue;
    }
    if (const auto owner = entity_at(written_key(member).part(0, dot), member.where)) {
      assign(all, *owner, written_key(member).part(dot + 1, key.size()), member);
    }
  }
  return all;
}

Values Resolver::fields(const model::Event& event, const Step& step) {
  Values with;
  bool misspelt = false;
  if (step.with != nullptr) {
    for (const syntax::JsonMember& member : step.with->members()) {
      if (const auto field = model::find_sorted(event.fields, member.key)) {
        tell(library_, {.kind = SymbolKind::field, .written = written_key(member), .event = event.name});
        with.push_back({member.key, value(member.value, event.fields[*field].type)});
        continue;
      }
      const std::string help = suggest_among(member.key, event.fields);
      misspelt = misspelt || !help.empty();
      errors_.error(member.where, "unknown-field",
                    "the event " + quote(event.name) + " has no field " + quote(member.key), help);
    }
  }
  const auto missing = std::find_if(event.fields.begin(), event.fields.end(), [&](const model::EventField& field) {
    return step.with == nullptr || step.with->find(field.name) == nullptr;
  });
  if (missing != event.fields.end() && !misspelt) {
    errors_.error((step.with != nullptr ? step.with : step.subject)->where, "missing-field",
                  "the event " + quote(event.name) + " needs its field " + quote(missing->name),
                  "\"with\" gives all of an event's fields");
  }
  return with;
}

Message Resolver::message(const Step& step) {
  Message resolved{{}, std::string(step.subject->string()), {}};
  if (const auto index = library_.find_event(resolved.event)) {
    tell(library_, {SymbolKind::event, written(*step.subject)});
    resolved.with = fields(library_.events[*index], step);
  } else {
    errors_.error(step.subject->where, "unknown-event", "no machine declares the event " + quote(resolved.event),
                  suggest_among(resolved.event, library_.events));
  }
  const auto to = entity_at(written(*step.to), step.to->where);
  resolved.to = to ? to->entity : Entity();
  return resolved;
}

TaskEnd Resolver::task_end(const Step& step) {
  const auto of = entity_at(written(*step.to), step.to->where);
  if (!of) {
    return {};
  }
  const model::Machine& machine = *library_.machines[of->machine];
  model::StateIndex within = model::root;
  if (step.in != nullptr) {
    const model::StateMatches matches = match_state(machine, model::root, step.in->string());
    if (matches.count != 1) {
      errors_.add(explain_matches(machine, step.in->string(), matches, step.in->where));
      return {};
    }
    within = matches.first.front();
    tell(library_, {SymbolKind::state, written(*step.in), of->machine, within, model::root});
  }
  TaskEnd end{of->entity, {}};
  std::vector<std::string_view> names;
  for (model::StateIndex state = within; state < machine.states[within].end; ++state) {
    for (const model::Action& task : machine.states[state].task) {
      if (names.emplace_back(cpp_type_of(library_, machine)->functions[task.index].name) == step.subject->string()) {
        tell(library_, {SymbolKind::cpp_function, written(*step.subject), machine.cpp_type, task.index});
        end.states.push_back(state);
      }
    }
  }
  if (end.states.empty()) {
    errors_.error(step.subject->where, "unknown-task",
                  quote(machine.name) + " has no task " + quote(step.subject->string()) +
                      (within != model::root ? " in " + quote(path_of(machine, within)) : ""),
                  may_suggest() ? core::suggest(step.subject->string(), names) : "");
  }
  return end;
}

model::Expression Resolver::condition(const Json& json) {
  std::vector<std::string> strangers;
  Result<model::Expression> checked = model::check_condition(library_, json, [&](std::string_view name) {
    const std::optional<model::NamedEntity> found = find_(name);
    if (!found) {
      strangers.emplace_back(name);
    }
    return found;
  });
  if (checked) {
    return std::move(*checked);
  }
  // The checker cannot list the entities, so a near name has to come from here.
  for (Diagnostic cause : checked.error().diagnostics) {
    for (const std::string& name : strangers) {
      if (cause.code == "unknown-name" && cause.message.find(quote(name)) != std::string::npos && may_suggest()) {
        const std::string near = core::suggest(name, roster_.names());
        cause.help = near.empty() ? cause.help : near;
      }
    }
    errors_.add(std::move(cause));
  }
  return {};
}

}  // namespace stance::scenario
