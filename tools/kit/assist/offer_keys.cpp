// Completion of an object's keys.
#include <algorithm>

#include "core/files.hpp"
#include "core/tables.hpp"
#include "core/unicode.hpp"
#include "kit/assist/offers.hpp"
#include "kit/scenario/calls.hpp"
#include "kit/scenario/keys.hpp"
#include "kit/scenario/resolver.hpp"
#include "model/name_lookup.hpp"

namespace stance::assist {
namespace {

using Fields = std::vector<model::TypedName>;

/// A key's snippet is only the start of its value. complete() puts the key before it.
void add_key(Offers& offers, const syntax::Key& key) {
  namespace kinds = syntax::kinds;
  const auto may_be = [&](syntax::Kinds kind) { return (key.kinds & kind) != 0; };
  const char* const value = may_be(kinds::number | kinds::whole) ? "$0"
                            : may_be(kinds::string)              ? "\"$0\""
                            : may_be(kinds::array)               ? "[$0]"
                            : may_be(kinds::object)              ? "{$0}"
                                                                 : "${1:true}";
  offers.add({std::string(key.name), Offer::key, {}, std::string(key.description), {}, value});
}

/// A step has one verb, and only some keys go with each.
bool fits_scenario_step(const Node& step, const Node& typed, std::string_view key) {
  const auto is_written = [&](std::string_view verb) {
    const Node* found = step.find(verb);
    return found != nullptr && found != &typed;
  };
  if (core::find_named(scenario::step_verbs, key) != nullptr) {
    return std::none_of(scenario::step_verbs.begin(), scenario::step_verbs.end(),
                        [&](const scenario::StepVerb& verb) { return is_written(verb.name); });
  }
  const auto owners = scenario::step_key_owners();
  const auto found = owners.find(key);
  return found == owners.end() || std::any_of(found->second.begin(), found->second.end(), is_written);
}

void add_fixed_keys(Offers& offers, const Node& object) {
  for (const syntax::Key& key : keys_of(object)) {
    if (object.role != Role::scenario_step || fits_scenario_step(object, *offers.spot.node, key.name)) {
      add_key(offers, key);
    }
  }
  const bool is_alone = object.children.size() == 1;
  const bool may_be_action = object.role == Role::action || (object.role == Role::step && object.parent != nullptr);
  if (may_be_action && (is_alone || keys_of(object).empty())) {
    for (const model::ActionForm& form : model::action_forms) {
      add_key(offers, form.keys.front());
    }
  }
  if (object.role == Role::definition && object.parent == nullptr && is_alone) {
    add_key(offers, *core::find_named(scenario::scenario_keys, "machines"));
  }
}

/// Each `@name` of the file that the state includes.
void add_params(Offers& offers, const Node& state) {
  const std::string included = core::path_beside(offers.reading.path(), state.text_of("include"));
  const std::shared_ptr<const core::Source> source = offers.reading.project().source(included);
  const std::string_view text = source != nullptr ? std::string_view(source->text()) : "";
  for (std::size_t at = text.find('@'); at != std::string_view::npos; at = text.find('@', at + 1)) {
    offers.add({std::string(text.substr(at + 1, core::end_of_name(text, at + 1) - at - 1)), Offer::field, "parameter"});
  }
}

/// What a file that extends or includes another can override.
void add_inherited(Offers& offers, Role role) {
  const model::Machine* machine = offers.own_machine();
  if (machine == nullptr) {
    return;
  }
  if (role == Role::vars || role == Role::constants) {
    for (const model::Variable& each : role == Role::vars ? machine->vars : machine->constants) {
      offers.add({each.name, role == Role::vars ? Offer::value : Offer::constant, offers.type_text(each.value.type)});
    }
  } else if (role == Role::computed) {
    for (const model::Computed& each : machine->computed) {
      offers.add({each.name, Offer::value});
    }
  } else if (offers.scope().state < machine->states.size()) {
    for (const model::StateIndex child : machine->states[offers.scope().state].children) {
      offers.add({machine->states[child].name, Offer::state});
    }
  }
}

Fields fields_of_event(Offers& offers, std::string_view name) {
  Fields fields;
  if (const std::optional<model::EventIndex> event = offers.library().find_event(name)) {
    for (const model::EventField& field : offers.library().events[*event].fields) {
      fields.push_back({field.name, {}, field.type});
    }
  }
  return fields;
}

void add_settable(Offers& offers, model::MachineIndex index, const std::string& lead, Fields& fields) {
  const model::Machine* machine = offers.machine(index);
  if (machine == nullptr) {
    return;
  }
  for (const model::Variable& var : machine->vars) {
    fields.push_back({lead + var.name, {}, var.value.type});
  }
  if (const core::CppType* type = model::cpp_type_of(offers.library(), *machine)) {
    for (const core::Member& member : type->members) {
      if (offers.own_machine() != nullptr ? member.assignable() : member.writable()) {
        fields.push_back({lead + member.name, {}, member.type});
      }
    }
  }
}

/// The machines whose queries a scenario's `set` can answer, each with what its keys begin with.
std::vector<std::pair<std::string, const model::Machine*>> answerers(Offers& offers, const Node& object) {
  std::vector<std::pair<std::string, const model::Machine*>> all;
  if (object.role != Role::plain_values || !object.key || object.key->text != "set") {
    return all;
  }
  if (object.parent->role == Role::scenario_step) {
    for (const project::Scope::Entity& entity : offers.scope().entities) {
      all.emplace_back(entity.name + ".", offers.machine(entity.machine));
    }
  } else if (const auto index = offers.library().find_machine(object.parent->text_of("machine"))) {
    all.emplace_back("", offers.machine(*index));
  }
  std::erase_if(all, [](const auto& each) { return each.second == nullptr; });
  return all;
}

/// Null unless the key is a call, such as `ann.can_see(hero)`, or the start of one.
const core::Function* query_in_key(Offers& offers, const Node& object, std::string_view key) {
  const std::size_t start = scenario::find_dot(key) + 1;
  for (const auto& [lead, machine] : answerers(offers, object)) {
    if (lead != key.substr(0, start) || !scenario::is_call(key.substr(start))) {
      continue;
    }
    for (const core::Function* query : scenario::answerable_queries(offers.library(), *machine)) {
      if (query->name == scenario::query_of(key.substr(start))) {
        return query;
      }
    }
  }
  return nullptr;
}

void add_calls_to_answer(Offers& offers, const Node& object) {
  for (const auto& [lead, machine] : answerers(offers, object)) {
    for (const core::Function* query : scenario::answerable_queries(offers.library(), *machine)) {
      std::string types;
      for (const model::Type type : query->parameters) {
        types += (types.empty() ? "" : ", ") + offers.type_text(type);
      }
      if (!types.empty()) {
        const std::string call = lead + query->name + "(";
        offers.add({call + types + ")", Offer::field, offers.type_text(query->result),
                    "The answer for these arguments.", call + ")"});
      }
    }
  }
}

void add_arguments_to_answer(Offers& offers, const core::Function& query) {
  offers.replace_name();
  std::size_t place = 0;
  int depth = 0;
  bool is_quoted = false;
  for (const char letter : offers.typed.substr(0, offers.found.begin)) {
    is_quoted = is_quoted != (letter == '\'');
    depth += is_quoted ? 0 : letter == '(' || letter == '[' ? 1 : letter == ')' || letter == ']' ? -1 : 0;
    place += !is_quoted && depth == 1 && letter == ',' ? 1 : 0;
  }
  const model::Type type = depth > 0 && place < query.parameters.size() ? query.parameters[place] : model::Type();
  if (!offers.add_members(type, is_quoted ? "" : "'") && core::element_of(type).kind == model::Kind::ref) {
    offers.add_entities();
  }
}

Fields columns_of(Offers& offers, const Node& row) {
  const model::Machine* machine = offers.own_machine();
  if (machine == nullptr) {
    return {};
  }
  const Node* table = row.holder();
  for (const model::Table& each : machine->tables) {
    // A file of rows does not say whose they are.
    if (table != nullptr ? table->key && each.name == table->key->text : machine->tables.size() == 1) {
      return each.columns;
    }
  }
  return {};
}

}  // namespace

std::vector<model::TypedName> fields_for(Offers& offers, const Node& object) {
  if (object.role == Role::row) {
    return columns_of(offers, object);
  }
  if ((object.role != Role::with && object.role != Role::plain_values) || !object.key) {
    return {};
  }
  const Node& owner = *object.parent;
  Fields fields;
  if (owner.role == Role::scenario_step && object.key->text == "set") {
    for (const project::Scope::Entity& entity : offers.scope().entities) {
      add_settable(offers, entity.machine, entity.name + ".", fields);
    }
  } else if (const Node* entity = owner.find("restart"); entity != nullptr && entity->form == Node::Form::string) {
    // The object's own key is in no expression, so ask where the entity is named.
    const auto scope = offers.reading.scope_at({entity}, entity->value.text);
    if (scope && scope->probe_type && scope->probe_type->ref_to == model::RefTo::machine &&
        scope->probe_type->index < scope->library.machines.size()) {
      const auto index = offers.library().find_machine(scope->library.machines[scope->probe_type->index]->name);
      add_settable(offers, index.value_or(model::no_index), "", fields);
    }
  } else if (const std::string_view name = owner.text_of(owner.role == Role::action ? "spawn" : "machine");
             !name.empty()) {
    add_settable(offers, offers.library().find_machine(name).value_or(model::no_index), "", fields);
  } else {
    fields = fields_of_event(offers, owner.text_of(owner.find("raise") != nullptr ? "raise" : "send"));
  }
  return fields;
}

model::Type type_wanted(Offers& offers) {
  const Node& member = offers.spot.node->member();
  if (member.parent == nullptr) {
    return {};
  }
  const Node& object = *member.parent;
  if (object.role == Role::variable) {
    std::string_view name = object.text_of("type");
    name = name.starts_with("list<") ? name.substr(5, name.size() - 6) : name;
    const std::optional<std::uint32_t> index = offers.library().find_enum(name);
    return index ? model::Type{model::Kind::enumeration, model::RefTo::anything, *index} : model::Type{};
  }
  if (const core::Function* query = member.key ? query_in_key(offers, object, member.key->text) : nullptr) {
    return query->result;
  }
  const Fields fields = fields_for(offers, object);
  const model::TypedName* field = core::find_named(fields, member.key->text);
  return field != nullptr ? field->type : model::Type{};
}

void offer_keys(Offers& offers) {
  const Node& object = *offers.spot.node->parent;
  const Role role = object.role;
  const std::size_t mark = offers.typed.substr(0, offers.cursor).find_last_of("(,:");
  if ((role == Role::computed || role == Role::actions) && mark != std::string_view::npos) {
    return offers.typed[mark] == ':' ? offer_types(offers) : void();
  }
  if (const core::Function* query = query_in_key(offers, object, offers.typed.substr(0, offers.cursor))) {
    return add_arguments_to_answer(offers, *query);
  }
  add_fixed_keys(offers, object);
  add_calls_to_answer(offers, object);
  for (const model::TypedName& field : fields_for(offers, object)) {
    offers.add({field.name, Offer::field, offers.type_text(field.type)});
  }
  if (role == Role::params) {
    add_params(offers, *object.holder());
  } else if (role == Role::draws) {
    offers.add_entities();
  } else if (role == Role::vars || role == Role::constants || role == Role::computed || role == Role::states ||
             role == Role::steps || role == Role::regions) {
    add_inherited(offers, role);
  }
  std::set<std::string_view> written;
  for (const Node* other : object.children) {
    if (other != offers.spot.node) {
      written.insert(other->key->text);
    }
  }
  std::erase_if(offers.found.items, [&](const Completion& item) { return written.contains(item.label); });
}

}  // namespace stance::assist
