#include "kit/scenario/overrides.hpp"

#include "core/text.hpp"
#include "kit/inspection/inspection.hpp"
#include "kit/scenario/calls.hpp"
#include "kit/scenario/scenario.hpp"
#include "kit/scenario/typed_value.hpp"
#include "model/name_lookup.hpp"
#include "world/listing.hpp"

namespace stance::scenario {
namespace {

bool has_query(const model::Library& library, const model::Machine& machine, std::string_view call) {
  return is_call(call) && find_callable(library, machine, query_of(call)).kind == model::Callable::Kind::registered;
}

Result<> sort_bare_name(const Override& given, const model::Library& library, Overrides& sorted) {
  std::vector<std::string_view> candidates;
  const model::Variable* constant = nullptr;
  bool settable = false;
  for (const auto& machine : library.machines) {
    settable = settable || has_query(library, *machine, given.name);
    for (const model::Variable& one : machine->constants) {
      candidates.emplace_back(one.name);
      constant = one.name == given.name ? &one : constant;
    }
    for (const Slot& slot : slots_of(library, *machine)) {
      candidates.push_back(slot.name);
      settable = settable || slot.name == given.name;
    }
  }
  for (const core::Property& global : library.types->properties) {
    candidates.emplace_back(global.name);
    settable = settable || global.name == given.name;
  }
  if (constant == nullptr && !settable) {
    return is_call(given.name) ? core::refusal("unknown-name", "no machine has a C++ query of this name",
                                               core::suggest(query_of(given.name), candidates))
                               : core::refusal("unknown-name", "no constant, var or field has this name",
                                               core::suggest(given.name, candidates));
  }
  if (settable) {
    sorted.others.push_back(given);
  }
  if (constant != nullptr) {
    std::erase_if(sorted.constants, [&](const NamedValue& earlier) { return earlier.name == given.name; });
    sorted.constants.push_back({given.name, parse_typed_value(given.value, constant->value.type)});
  }
  return {};
}

Result<> set_each(const Override& given, model::MachineIndex machine, const std::vector<Entity>& entities,
                  const Resolver& resolver, World& world) {
  const Result<Settable> place = resolver.target(machine, {given.name, {}, 0, given.name.size()});
  const Result<Value> value =
      place ? resolver.convert(parse_typed_value(given.value, place->type), place->type) : place.error();
  if (!value) {
    return value.error();
  }
  for (const Entity entity : entities) {
    if (Result<> done = world.set(entity, place->name, *value); !done) {
      return done;
    }
  }
  return {};
}

}  // namespace

Error bad_override(const Override& wrong, const Error& cause) {
  const Diagnostic& first = cause.diagnostics.front();
  const std::string target = wrong.entity.empty() ? wrong.name : wrong.entity + "." + wrong.name;
  return core::refusal(wrong_call_code, "--set " + core::printable(target) + ": " + first.message,
                       first.help == values_are_plain ? "" : first.help);
}

Result<> apply_override(const Override& given, const Resolver& resolver, World& world) {
  if (!given.entity.empty()) {
    const Result<model::NamedEntity> one = resolver.entity(given.entity);
    return one ? set_each(given, one->machine, {one->entity}, resolver, world) : one.error();
  }
  const model::Library& library = host::library_of(world);
  for (model::MachineIndex machine = 0; machine < library.machines.size(); ++machine) {
    const model::Meaning meaning = find_name(library, *library.machines[machine], given.name, model::SeenBy::host);
    if (!meaning.place() && !meaning.is(model::Op::time_scale) && meaning.kind != model::NameKind::global &&
        !has_query(library, *library.machines[machine], given.name)) {
      continue;
    }
    if (Result<> done =
            set_each(given, machine, host::own_entities(world, host::handle_of(world, machine)), resolver, world);
        !done) {
      return done;
    }
  }
  return {};
}

Result<Overrides> sort_overrides(const std::vector<std::string>& texts, const model::Library& library) {
  Overrides sorted;
  for (const std::string& text : texts) {
    const std::size_t equals = find_equals(text);
    if (equals == std::string::npos || equals == 0) {
      return core::refusal(wrong_call_code, "--set takes NAME=VALUE, not " + core::quote(text));
    }
    Override given{"", text.substr(0, equals), text.substr(equals + 1)};
    if (const std::size_t dot = find_dot(given.name); dot != std::string::npos && dot > 0) {
      sorted.others.push_back({given.name.substr(0, dot), given.name.substr(dot + 1), given.value});
    } else if (const Result<> known = sort_bare_name(given, library, sorted); !known) {
      return bad_override(given, known.error());
    }
  }
  return sorted;
}

}  // namespace stance::scenario
