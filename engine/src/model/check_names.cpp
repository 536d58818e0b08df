// The Checker's part that looks names up.
#include <utility>

#include "model/checker.hpp"
#include "model/operators.hpp"
#include "model/state_lookup.hpp"

namespace stance::model {
namespace {

constexpr const char* only_in_on = R"(it is known only in the "if", "do" and weights of a transition that has "on")";

/// Whether the machine has an error that may be why it lacks this name.
bool may_be_declared(const Draft* draft, std::string_view name) {
  return draft != nullptr && (draft->members_unknown || draft->doubtful.contains(name) || draft->broken.contains(name));
}

std::vector<std::string_view> value_names(const Machine& machine, const core::CppType* type) {
  std::vector<std::string_view> names = names_in(machine.vars);
  if (type != nullptr) {
    append_names(names, type->members);
  }
  return names;
}

std::string var_or_field_of(const Machine& machine, const core::CppType* type) {
  return type != nullptr ? "a var of " + core::quote(machine.name) + " or a field of " + type->spec.name
                         : "a var of " + core::quote(machine.name);
}

}  // namespace

std::optional<Assignable> find_assignable(Linker& linker, MachineIndex owner, const syntax::Written& written,
                                          Location where) {
  const std::string_view name = written.view();
  const Machine& machine = linker.machine(owner);
  const Draft* draft = linker.draft(owner);
  const core::CppType* type = cpp_type_of(linker.library(), machine);
  core::Report& report = linker.report();
  if (report.full() || (draft != nullptr && draft->broken.contains(name))) {
    return std::nullopt;
  }
  const Meaning meaning = find_name(linker.library(), machine, name, SeenBy::definition);
  tell_value(linker.library(), written, owner, meaning);
  if (meaning.kind == NameKind::var) {
    return Assignable{{false, meaning.index},
                      {machine.vars[meaning.index].value.type, core::quote(name),
                       R"(declare the var as {"type": "float"}, or use round(), floor() or ceil())"}};
  }
  if (meaning.kind == NameKind::member && type->members[meaning.index].assignable()) {
    return Assignable{{true, meaning.index},
                      {type->members[meaning.index].type, core::quote(name), "use round(), floor() or ceil()"}};
  }
  const NameKind kind = core::is_reserved(name) ? NameKind::built_in : meaning.kind;
  if ((kind == NameKind::unknown || kind == NameKind::built_in) && may_be_declared(draft, name)) {
    return std::nullopt;
  }
  if (meaning.is(Op::time_scale)) {
    report.error(where, "not-assignable", "'time_scale' is no var, so only an assignment can set it",
                 "give the new entity a var, and assign time_scale from it in its global \"enter\"");
  } else if (kind == NameKind::global && linker.library().types->properties[meaning.index].assignable()) {
    report.error(where, "not-assignable", core::quote(name) + " is no entity's own, so only an assignment can set it");
  } else if (kind != NameKind::unknown) {
    const std::string what(kind == NameKind::member || kind == NameKind::global ? "read-only in C++" : describe(kind));
    report.error(where, "not-assignable", core::quote(name) + " is " + what + ", so it cannot be assigned to");
  } else {
    report.error(where, "unknown-name", core::quote(name) + " is not " + var_or_field_of(machine, type),
                 core::suggest(name, value_names(machine, type), "declare it in \"vars\""));
  }
  return std::nullopt;
}

bool Checker::is_enum_member(std::string_view name) const {
  return core::find_where(library().enums, [&](const core::Enum& each) { return each.find(name); }) != nullptr;
}

Checker::NodeId Checker::check_name_term(const Term& term) {
  const std::string_view name = term.word.text;
  const Draft* draft = scope_.draft;
  if (const std::optional<std::uint32_t> slot = scope_.names->find(name)) {
    tell_bound(library(), written_word(term), (*scope_.names)[*slot], false);
    return add(term, Op::local, (*scope_.names)[*slot].type, {}, *slot);
  }
  if (draft != nullptr && draft->broken.contains(name)) {
    return bad;
  }
  if (core::is_reserved(name)) {
    return check_reserved_word(term);
  }
  if (const std::optional<NamedEntity> named = draft == nullptr ? (*scope_.find_entity)(name) : std::nullopt) {
    tell(library(), {SymbolKind::entity, written_word(term), named->machine});
    return add_literal(term, {Kind::ref, RefTo::machine, named->machine}, detail::to_word(named->entity));
  }
  const Meaning meaning =
      draft != nullptr ? find_name(library(), *draft->machine, name, viewer()) : find_built_in_value(name);
  tell_value(library(), written_word(term), own_index(), meaning);
  if (meaning.kind == NameKind::global && may_be_declared(draft, name)) {
    return bad;
  }
  if (meaning.kind == NameKind::built_in) {
    return draft != nullptr && draft->doubtful.contains(name) ? bad
                                                              : read_built_in(term, static_cast<Op>(meaning.index));
  }
  return meaning.kind != NameKind::unknown ? read_name(term, draft->index, meaning, {}) : report_unknown_name(term);
}

Checker::NodeId Checker::read_name(const Term& term, MachineIndex owner, Meaning meaning, std::vector<NodeId> through) {
  const Machine& machine = linker_->machine(owner);
  const std::uint32_t index = meaning.index;
  switch (meaning.kind) {
    case NameKind::constant: return add(term, Op::constant, machine.constants[index].value.type, {}, index);
    case NameKind::use:
      return add(term, Op::used_entity, {Kind::ref, RefTo::machine, machine.uses[index].machine}, {}, index);
    case NameKind::var:
    case NameKind::member: return read_place(term, owner, *meaning.place(), std::move(through));
    case NameKind::global: {
      const core::Property& global = library().types->properties[index];
      const Op op = through.empty() ? Op::query : Op::query_through;
      return add(term, op, global.type, std::move(through), global.getter);
    }
    case NameKind::computed: {
      const Computed* computed = use_computed(term, owner, index);
      operations_ += computed != nullptr && through.empty() ? 1 : 0;  // A read through a ref counts as one anyway.
      return computed != nullptr ? add(term, Op::computed, computed->value.root().type, std::move(through), index)
                                 : bad;
    }
    case NameKind::table:
      return checked_[current_].takes_table
                 ? add(term, Op::table, machine.tables[index].rows.type, {}, index)
                 : fail(word_of(term), "type-mismatch", core::quote(term.word.text) + " is a table, and not a value",
                        "take one of its rows with [ ], or use it in size, first, last, a comprehension or a for");
    case NameKind::built_in:
    case NameKind::unknown: break;
  }
  return bad;
}

Checker::NodeId Checker::read_place(const Term& term, MachineIndex owner, Place place, std::vector<NodeId> through) {
  const Machine& machine = linker_->machine(owner);
  if (place.is_member) {
    return add(term, Op::member, cpp_type_of(library(), machine)->members[place.index].type, std::move(through),
               place.index);
  }
  const Variable& var = machine.vars[place.index];
  return add(term, var.is_timer ? Op::timer : Op::var, var.value.type, std::move(through), place.index);
}

/// `place` is as in Draft::computed.
const Computed* Checker::use_computed(const Term& term, MachineIndex owner, std::uint32_t place) {
  Draft* draft = linker_->draft(owner);
  const Draft::Progress progress = draft != nullptr ? draft->progress[place] : Draft::Progress::done;
  if (progress == Draft::Progress::waiting) {
    waits_for_ = ComputedId{draft, place};
    return nullptr;
  }
  if (progress == Draft::Progress::checking) {
    fail(word_of(term), "computed-cycle", "the computed value " + core::quote(term.word.text) + " depends on itself",
         "this use closes the cycle; keep one of the values in a var");
    return nullptr;
  }
  const Computed& computed = linker_->machine(owner).computed_at(place);
  if (computed.value.empty()) {
    return nullptr;
  }
  operations_ += computed.size;
  checked_[current_].depth = computed.depth + 1;
  return &computed;
}

Checker::NodeId Checker::report_out_of_place(const Term& term, const char* help) {
  return fail(word_of(term), "not-allowed-here", core::quote(term.word.text) + " has no meaning here", help);
}

Checker::NodeId Checker::check_reserved_word(const Term& term) {
  const std::string_view name = term.word.text;
  if (name == "true" || name == "false") {
    return add_literal(term, {Kind::boolean}, name == "true" ? 1 : 0);
  }
  if (name == "none") {
    return add_literal(term, {Kind::ref, RefTo::none}, 0);
  }
  if (name == operator_of(Op::self).name) {
    return scope_.draft != nullptr ? add(term, Op::self, {Kind::ref, RefTo::machine, scope_.draft->index})
                                   : report_out_of_place(term, "a scenario names its entities");
  }
  if (name == operator_of(Op::sender).name) {
    return scope_.on != nullptr ? add(term, Op::sender, {Kind::ref}) : report_out_of_place(term, only_in_on);
  }
  return report_unknown_name(term);
}

Checker::NodeId Checker::read_built_in(const Term& term, Op op) {
  if (op == Op::pi) {
    return add_literal(term, {Kind::floating}, core::from_float(math::pi));
  }
  if (op == Op::time_scale && scope_.draft == nullptr) {
    return report_out_of_place(term, "each entity has its own: ann.time_scale");
  }
  if (op == Op::resumed && !scope_.in_enter) {
    return report_out_of_place(term, R"(it is known only in "enter")");
  }
  if (op == Op::time_in_state && scope_.setting != Scope::Setting::state &&
      scope_.setting != Scope::Setting::invariant && scope_.setting != Scope::Setting::always_reachable) {
    return report_out_of_place(term, "it is the time in the state in which it is written");
  }
  const bool is_of_state = op == Op::resumed || op == Op::time_in_state;
  return add(term, op, {operator_of(op).signature.result}, {}, is_of_state ? scope_.state : 0);
}

Checker::NodeId Checker::report_unknown_name(const Term& term) {
  const std::string_view name = term.word.text;
  if (may_be_declared(scope_.draft, name) || linker_->report().full()) {
    return bad;
  }
  const std::string kinds = scope_.draft == nullptr ? "the name of an entity"
                            : own_type() != nullptr ? "a var, a constant or a field of " + own_type()->spec.name
                                                    : "a var, a constant or a computed value";
  return fail(word_of(term), "unknown-name", core::quote(name) + " is not " + kinds, help_for_name(name));
}

std::string Checker::help_for_name(std::string_view name) const {
  if (name == "null" || name == "nil" || name == "nullptr" || name == "this") {
    return name == "this" ? "did you mean 'self'?" : "did you mean 'none'?";
  }
  if (name == "event") {
    return "read one of its fields: event.name";
  }
  const Callable called = callable(name);
  if (called.kind == Callable::Kind::built_in ? called.index == static_cast<std::uint32_t>(Op::random)
                                              : called.kind != Callable::Kind::unknown) {
    return "it is a function: add ()";
  }
  if (is_enum_member(name)) {
    return "a member of an enum is written in quotes: " + core::quote(name);
  }
  if (scope_.on != nullptr && !scope_.on->events.empty() && find_sorted(scope_.on->events[0]->event.fields, name)) {
    return "did you mean " + core::quote("event." + std::string(name)) + "?";
  }
  std::vector<std::string_view> names;
  if (scope_.draft != nullptr) {
    const Machine& machine = *scope_.draft->machine;
    if (match_state(machine, scope_.state, name).count > 0) {
      return "it is a state: did you mean " + core::quote("in(" + std::string(name) + ")") + "?";
    }
    names = value_names(machine, own_type());
    append_names(names, machine.constants);
    append_names(names, machine.computed);
    append_names(names, machine.uses);
    append_names(names, machine.tables);
    append_names(names, library().types->properties);
  }
  for (std::uint32_t slot = 0; slot < scope_.names->size(); ++slot) {
    names.emplace_back((*scope_.names)[slot].name);
  }
  names.insert(names.end(), {"true", "false", "none", "self", "sender"});
  for (const Operator& row : all_operators) {
    if (row.is_built_in_value()) {
      names.push_back(row.name);
    }
  }
  return core::suggest(name, names);
}

Checker::NodeId Checker::check_member(const Term& term) {
  if (checked_[term.operands[0]].is_word) {
    return check_event_field(term);
  }
  const NodeId through = operand(term, 0);
  const Type type = type_of(through);
  const std::string_view name = term.word.text;
  if (is_vector(through)) {
    const std::optional<std::uint32_t> axis = find_axis(term, through);
    return axis ? add(term, Op::component, {Kind::floating}, {through}, *axis) : bad;
  }
  if (type.kind == Kind::row) {
    return check_column(term, through);
  }
  if (type.kind != Kind::ref || type.ref_to == RefTo::anything || type.ref_to == RefTo::none) {
    return report_unreadable(term, through);
  }
  if (linker_->report().full()) {
    return bad;
  }
  if (type.ref_to == RefTo::cpp_type) {
    const core::CppType& owner = library().types->classes[type.index];
    if (const auto member = find_member(owner, name, viewer())) {
      tell(library(), {SymbolKind::cpp_value, written_word(term), type.index, *member});
      return add(term, Op::member, owner.members[*member].type, {through}, *member);
    }
    if (find_built_in_value(name).is(Op::time_scale)) {
      return add(term, Op::time_scale, {Kind::floating}, {through});
    }
    return fail(word_of(term), "unknown-name", core::quote(name) + " is not a field of " + owner.spec.name,
                core::suggest(name, names_in(owner.members),
                              owner.is_base ? "for more, go through .as(machine) or .as(DerivedType)"
                                            : "for a machine's vars, go through .as(machine)"));
  }
  const Machine& machine = linker_->machine(type.index);
  const Draft* draft = linker_->draft(type.index);
  if (draft != nullptr && draft->broken.contains(name)) {
    return bad;
  }
  const Meaning meaning = find_name(library(), machine, name, viewer());
  // A scenario has no other way to name what belongs to the whole game.
  if (meaning.place() || meaning.kind == NameKind::computed ||
      (meaning.kind == NameKind::global && scope_.draft == nullptr)) {
    tell_value(library(), written_word(term), type.index, meaning);
    return read_name(term, type.index, meaning, {through});
  }
  if (may_be_declared(draft, name)) {
    return bad;
  }
  // Only what a ref reaches can hide it here.
  if (meaning.is(Op::time_scale) ||
      (meaning.kind == NameKind::global && find_built_in_value(name).is(Op::time_scale))) {
    return add(term, Op::time_scale, {Kind::floating}, {through});
  }
  const core::CppType* cpp_type = cpp_type_of(library(), machine);
  std::vector<std::string_view> names = value_names(machine, cpp_type);
  append_names(names, machine.computed);
  const Callable::Kind called = find_callable(&machine, cpp_type, name).kind;
  return fail(word_of(term), "unknown-name", core::quote(name) + " is not " + var_or_field_of(machine, cpp_type),
              declares(machine, name) ? "it is " + std::string(describe(meaning.kind)) +
                                            ", which a ref does not reach; a computed value can pass it on"
              : meaning.kind == NameKind::global ? "it is the same for all entities: write it without the ref"
              : called == Callable::Kind::function || called == Callable::Kind::registered
                  ? "it is a function: add ()"
                  : core::suggest(name, names));
}

Checker::NodeId Checker::report_unreadable(const Term& term, NodeId through) {
  if (through == bad) {
    return bad;
  }
  const Type type = type_of(through);
  const bool needs_machine = type.kind == Kind::ref && type.ref_to != RefTo::none;
  return fail(word_of(term), "type-mismatch",
              core::quote(term.word.text) + " cannot be read through " + a_value(through),
              needs_machine      ? "say which machine it is: .as(machine)"
              : is_list(through) ? "a list has size(xs), and its items are xs[i]"
                                 : "");
}

Checker::NodeId Checker::check_event_field(const Term& term) {
  const std::string_view name = term.word.text;
  if (scope_.draft != nullptr && scope_.draft->broken.contains("event")) {
    return bad;
  }
  if (scope_.on == nullptr) {
    return fail(word_of(terms_[term.operands[0]]), "not-allowed-here", "there is no 'event' here", only_in_on);
  }
  if (!scope_.on->built_in.empty()) {
    return fail(word_of(term), "unknown-field", core::quote(scope_.on->built_in) + " has no fields");
  }
  std::optional<Type> type;
  bool all_known = scope_.on->all_known;
  for (const DraftEvent* each : scope_.on->events) {
    const std::vector<EventField>& fields = each->event.fields;
    const auto field = find_sorted(fields, name);
    if (!field && each->fields_known) {
      return fail(word_of(term), "unknown-field",
                  "the event " + core::quote(each->event.name) + " has no field " + core::quote(name),
                  linker_->report().full() ? "" : suggest_or_list(name, names_in(fields), "it has"));
    }
    if (field) {
      tell(library(), {.kind = SymbolKind::field, .written = written_word(term), .event = each->event.name});
    }
    if (!field || !is_known(fields[*field].type)) {
      all_known = false;
    } else if (type && *type != fields[*field].type) {
      return fail(word_of(term), "type-mismatch",
                  "the field " + core::quote(name) + " has different types in this transition's events",
                  "write a transition for each");
    } else {
      type = fields[*field].type;
    }
  }
  return all_known && type ? add(term, Op::event_field, *type, {}, add_string(name)) : bad;
}

Checker::NodeId Checker::check_state_test(const Term& term) {
  const Term& path = terms_[term.operands.back()];
  const Op op = term.word.text == "in" ? Op::in : Op::was;
  std::vector<NodeId> through;
  MachineIndex owner = own_index();
  if (term.operands.size() == 2) {
    through = {operand(term, 0)};
    const Type type = type_of(through[0]);
    if (type.kind != Kind::ref || type.ref_to != RefTo::machine) {
      return report_unreadable(term, through[0]);
    }
    if (op == Op::was) {
      return fail(word_of(term), "not-allowed-here", "was() cannot be read through a ref",
                  "a computed value can pass it on");
    }
    owner = type.index;
  } else if (owner == no_index) {
    return fail(word_of(term), "not-allowed-here", "a scenario has no states of its own",
                "name the entity: ann.in(state)");
  }
  std::string reference(path.word.text);
  std::erase_if(reference, [](char byte) { return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n'; });
  const auto state =
      linker_->find_state(owner, through.empty() ? scope_.state : root, reference, word_of(path), written_word(path));
  return state ? add(term, op, {Kind::boolean}, std::move(through), *state) : bad;
}

}  // namespace stance::model
