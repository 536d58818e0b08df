#include "model/common_checks.hpp"

#include <algorithm>

#include "model/mentions.hpp"

namespace stance::model {

bool check_name(std::string_view name, Location where, std::string_view what, core::Report& report) {
  const bool is_reserved = core::is_reserved(name);
  if (core::is_name(name) && !is_reserved) {
    return true;
  }
  report.error(where, "bad-name", core::quote(name) + " cannot be the name of " + std::string(what),
               is_reserved ? "it is a reserved word"
               : name.find('@') != std::string_view::npos
                   ? "parameters are replaced only in an included file"
                   : "a name is letters, digits and _, and does not start with a digit");
  return false;
}

bool check_inner_name(std::string_view name, Location where, std::string_view what, core::Report& report) {
  return core::is_name(name) || check_name(name, where, what, report);
}

void read_allowances(const ObjectReader& object, Allowance::Scope scope, std::uint32_t index, Location covers,
                     Machine& machine, core::Report& report) {
  constexpr std::size_t most_codes = 10'000;
  const Json* allowed = object.find("allow");
  if (allowed == nullptr) {
    return;
  }
  if (allowed->items().size() > most_codes) {
    report.error(allowed->where, "limit", "'allow' is past the limit of 10,000 codes");
    return;
  }
  for (const Json& entry : allowed->one_or_many()) {
    if (syntax::expect_kind(entry, syntax::kinds::string, "a warning's code", report)) {
      const std::string_view text = entry.string();
      const std::size_t colon = std::min(text.find(':'), text.size());
      const std::string_view name = text.substr(std::min(colon + 1, text.size()));
      machine.allowances.push_back(
          {std::string(text.substr(0, colon)), std::string(name), entry.where, scope, index, covers});
    }
  }
}

bool is_only_actions(const Json& step) {
  const auto has_verb = [&](const ActionForm& form) { return step.member(form.verb()) != nullptr; };
  return step.kind != Json::Kind::object || std::any_of(action_forms.begin(), action_forms.end(), has_verb);
}

std::string type_name(const Library& library, Type type) {
  if (type.kind == Kind::list) {
    return type.item == Kind::nothing ? "list" : "list<" + type_name(library, core::element_of(type)) + ">";
  }
  if (type.kind == Kind::row) {
    return "row of " + library.machines[type.index]->tables[type.table].name;
  }
  if (type.kind == Kind::enumeration) {
    return library.enums[type.index].name;
  }
  switch (type.ref_to) {
    case RefTo::machine: return "ref<" + library.machines[type.index]->name + ">";
    case RefTo::cpp_type: return "ref<" + library.types->classes[type.index].spec.name + ">";
    case RefTo::none: return "none";
    case RefTo::anything: break;
  }
  return is_known(type) ? std::string(core::traits_of(type.kind).name) : "nothing";
}

std::string a_value_of(const Library& library, Type type) {
  std::string name = type_name(library, type);
  if (type.kind == Kind::enumeration) {
    return "a member of " + core::quote(name);
  }
  if (type.kind == Kind::list) {
    return type.item == Kind::nothing ? "an empty list" : "a " + core::quote(name);
  }
  if (type.kind == Kind::ref && type.ref_to != RefTo::anything) {
    return type.ref_to == RefTo::none ? name : "a " + core::quote(name);
  }
  return (type.kind == Kind::integer ? "an " : "a ") + name;
}

std::optional<Word> find_enum_member(Linker& linker, Type type, std::string_view member, Location where) {
  if (const std::optional<Word> value = linker.enum_member(type.index, member)) {
    return value;
  }
  if (!linker.report().full()) {
    const core::Enum& searched = linker.library().enums[type.index];
    linker.report().error(where, "unknown-member",
                          core::quote(member) + " is not a member of " + core::quote(searched.name),
                          suggest_or_list(member, names_in(searched.members), "its members are"));
  }
  return std::nullopt;
}

const DraftEvent* find_event(Linker& linker, const Draft& draft, const Json& name) {
  core::Report& report = linker.report();
  if (!syntax::expect_kind(name, syntax::kinds::string, "an event's name", report)) {
    return nullptr;
  }
  if (const auto found = draft.events.find(name.string()); found != draft.events.end()) {
    tell(linker.library(), {SymbolKind::event, written(name)});
    return &found->second;
  }
  if (draft.doubtful.contains(name.string()) || report.full()) {
    return nullptr;
  }
  auto names = names_in(draft.events, [](const auto& declared) -> std::string_view { return declared.first; });
  names.insert(names.end(), {"$done", "$failed"});
  const std::string help = name.string() == "$done" || name.string() == "$failed"
                               ? "only the engine raises it, and only \"on\" can name it"
                           : name.string().find('*') != std::string_view::npos
                               ? R"(there is no wildcard: list the events, as in ["hit", "noise"])"
                               : core::suggest(name.string(), names, "add it to \"events\"");
  report.error(name.where, "unknown-event", core::quote(name.string()) + " is not a declared event", help);
  return nullptr;
}

}  // namespace stance::model
