// The keys of a `set` that are calls.
#include <utility>

#include "core/text.hpp"
#include "kit/manifest/stand_ins.hpp"
#include "kit/scenario/calls.hpp"
#include "kit/scenario/resolver.hpp"
#include "model/mentions.hpp"
#include "model/name_lookup.hpp"

namespace stance::scenario {

std::vector<const core::Function*> answerable_queries(const model::Library& library, const model::Machine& machine) {
  std::vector<const core::Function*> queries;
  const auto add = [&](const std::vector<core::Function>& functions) {
    for (const core::Function& function : functions) {
      if (manifest::is_stand_in_query(function)) {
        queries.push_back(&function);
      }
    }
  };
  if (const core::CppType* const type = cpp_type_of(library, machine)) {
    add(type->functions);
  }
  add(library.types->functions);
  return queries;
}

Result<Settable> Resolver::answer(model::MachineIndex machine, const syntax::Written& call) const {
  const model::Machine& owner = *library_.machines[machine];
  const std::string_view name = query_of(call.view());
  const std::string_view head = call.view().substr(0, call.view().find('('));
  const model::Callable called = find_callable(library_, owner, name);
  if (called.kind != model::Callable::Kind::registered || head.substr(0, head.find_last_not_of(' ') + 1) != name) {
    std::vector<std::string_view> queries;
    for (const core::Function* query : answerable_queries(library_, owner)) {
      queries.push_back(query->name);
    }
    const std::string rule = "only a query of a manifest can be given an answer";
    return core::refusal("unknown-name", core::quote(head) + " is not a C++ query of " + core::quote(owner.name),
                         may_suggest() ? core::suggest(head, queries, rule) : rule);
  }
  tell_called(library_, call.part(0, name.size()), model::no_index, owner.cpp_type, called);
  const core::Function& query = library_.types->function(owner.cpp_type, called.index);
  if (!query.is_query()) {
    return core::refusal("not-assignable", core::quote(name) + " is no query, and so has no answer",
                         query.task ? "end a task with a 'finish' step" : "");
  }
  if (!manifest::is_stand_in_query(query)) {
    return core::refusal("not-assignable", core::quote(name) + " is the game's own code, whose answer cannot be set",
                         R"(give the scenario a manifest as its "types", or use --types)");
  }
  const manifest::QueryPlace place{owner.cpp_type, called.index};
  if (std::string plain = manifest::member_for(*library_.types, place, {}); plain == call.view()) {
    return Settable{std::move(plain), query.result};
  }
  const Result<Arguments> arguments = read_arguments(library_, query, call);
  if (!arguments) {
    return arguments.error();
  }
  for (const Arguments::Name& each : arguments->names) {
    if (each.type.kind == core::Kind::enumeration) {
      tell(library_, {model::SymbolKind::member, each.written, each.type.index});
      continue;
    }
    // An answer goes by the name, so it can wait for an entity that is yet to be spawned.
    const std::optional<Roster::Numbered> unlisted = roster_.find_unlisted(each.text);
    const Result<model::NamedEntity> found = unlisted ? model::NamedEntity{unlisted->machine, {}} : entity(each.text);
    if (const Result<> fits = found ? check_kind(each.text, found->machine, each.type) : found.error(); !fits) {
      return fits.error();
    }
    tell_entity(each.written, found->machine);
  }
  std::string member = manifest::member_for(*library_.types, place, arguments->text);
  if (declares(owner, member)) {
    return core::refusal("not-assignable", core::quote(owner.name) + " has a " + core::quote(name) + " of its own",
                         "rename it, and the query's answer can be set");
  }
  return Settable{std::move(member), query.result};
}

}  // namespace stance::scenario
