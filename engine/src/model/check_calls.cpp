// The Checker's part for functions.
#include <algorithm>
#include <utility>

#include "model/checker.hpp"
#include "model/operators.hpp"

namespace stance::model {
namespace {

/// Where looking must not change a run. Null elsewhere.
const char* place_without_draws(const Scope& scope) {
  switch (scope.setting) {
    case Scope::Setting::computed: return "a computed value";
    case Scope::Setting::invariant: return "an invariant";
    case Scope::Setting::always_reachable: return "a condition in 'always_reachable'";
    case Scope::Setting::scenario: return "a scenario's condition";
    case Scope::Setting::named_action:
    case Scope::Setting::state: break;
  }
  return scope.in_log ? "a log" : nullptr;
}

}  // namespace

const core::CppType* Checker::own_type() const {
  return scope_.draft != nullptr ? cpp_type_of(library(), *scope_.draft->machine) : nullptr;
}

Callable Checker::callable(std::string_view name) const {
  return scope_.draft != nullptr ? find_callable(library(), *scope_.draft->machine, name)
                                 : find_callable(nullptr, nullptr, name);
}

const core::Function& Checker::own_function(std::uint32_t index) const {
  return function_of(library(), *scope_.draft->machine, index);
}

void Checker::tell_call(const Term& term, Callable called) const {
  tell_called(library(), written_word(term), own_index(),
              scope_.draft != nullptr ? scope_.draft->machine->cpp_type : no_index, called);
}

bool Checker::calls_built_in(const Term& term, Op op) const {
  return term.form == Term::Form::call && term.word.text == operator_of(op).name &&
         callable(term.word.text).kind == Callable::Kind::built_in;
}

Checker::NodeId Checker::check_call(const Term& term) {
  if (scope_.draft != nullptr && scope_.draft->broken_functions.contains(term.word.text)) {
    return bad;
  }
  const Callable called = callable(term.word.text);
  tell_call(term, called);
  switch (called.kind) {
    case Callable::Kind::function:
      return call_function(term, scope_.draft->index, called.index,
                           add(term, Op::self, {Kind::ref, RefTo::machine, scope_.draft->index}));
    case Callable::Kind::named_action: return report_action(term);
    case Callable::Kind::registered:  // A type that is unknown may hide the registry's.
      return scope_.draft->members_unknown ? bad
                                           : call_query(term, own_function(called.index), called.index, std::nullopt);
    case Callable::Kind::built_in: return check_built_in_call(term, operator_of(static_cast<Op>(called.index)));
    case Callable::Kind::unknown: break;
  }
  return report_unknown_function(term);
}

Checker::NodeId Checker::report_action(const Term& term) {
  return fail(word_of(term), "not-allowed-here",
              core::quote(term.word.text) + " is an action, and an expression calls only queries",
              term.form == Term::Form::call ? "call it as an action of its own"
                                            : "to make another entity act, send it a message");
}

Checker::NodeId Checker::call_function(const Term& term, MachineIndex owner, std::uint32_t index, NodeId through) {
  const auto values = static_cast<std::uint32_t>(linker_->machine(owner).computed.size());
  const Computed* function = use_computed(term, owner, values + index);
  auto arguments = function != nullptr ? convert_arguments(term, function->parameters) : std::nullopt;
  if (!arguments) {
    return bad;
  }
  arguments->insert(arguments->begin(), through);
  return add(term, Op::function, function->value.root().type, std::move(*arguments), index);
}

Checker::NodeId Checker::call_query(const Term& term, const core::Function& function, std::uint32_t index,
                                    std::optional<NodeId> through) {
  if (function.task != nullptr) {
    return fail(word_of(term), "not-allowed-here", core::quote(function.name) + " is a task, and gives no value",
                R"(write it as a state's "task")");
  }
  if (!function.is_query()) {
    return report_action(term);
  }
  std::optional<std::vector<NodeId>> arguments = convert_arguments(term, function.parameters);
  const bool is_own = !through || nodes_[*through].op == Op::self;
  if (arguments && !is_own) {
    arguments->insert(arguments->begin(), *through);
  }
  return arguments ? add(term, is_own ? Op::query : Op::query_through, function.result, std::move(*arguments), index)
                   : bad;
}

Checker::NodeId Checker::check_built_in_call(const Term& term, const Operator& function) {
  const Op op = function.op;
  const NodeId first = term.operands.empty() ? bad : operand(term, 0);
  // A type that is unknown may have a function of this name, which would hide the built-in.
  if (function.role == Role::compound && scope_.draft != nullptr && scope_.draft->members_unknown) {
    return bad;
  }
  if (op == Op::text) {
    return check_text(term);
  }
  if ((op == Op::lerp || op == Op::approach) && is_vector(first)) {
    return check_vector_call(term, op == Op::lerp ? Op::vector_lerp : Op::vector_approach);
  }
  if ((op == Op::min || op == Op::max) && term.operands.size() == 1 && (is_list(first) || first == bad)) {
    return check_list_call(term, op == Op::min ? Op::least : Op::greatest);
  }
  if (function.role == Role::compound) {
    return is_of_vectors(op) ? check_vector_call(term, op) : check_list_call(term, op);
  }
  const Operator::Signature& signature = function.signature;
  const char* forbidding = place_without_draws(scope_);
  if (forbidding != nullptr && function.role == Role::draw) {
    return fail(word_of(term), "not-allowed-here",
                core::quote(function.name) + " draws a random number, which " + forbidding + " may not",
                "store the number in a var first");
  }
  if (!check_argument_count(term, function.operands, signature.takes_more ? no_index : function.operands)) {
    return bad;
  }
  if (op == Op::count || op == Op::entities) {
    const std::optional<MachineIndex> counted = machine_argument(term, 0);
    const Type refs = core::list_of({Kind::ref, RefTo::machine, counted.value_or(0)});
    return counted ? add(term, op, op == Op::count ? Type{Kind::integer} : refs, {}, *counted) : bad;
  }
  Type parameter{signature.parameter == Kind::nothing ? Kind::integer : signature.parameter};
  bool all_numbers = true;
  for (std::size_t place = 0; place < term.operands.size(); ++place) {
    const NodeId argument = require_number(operand(term, place), function.name);
    if (argument != operand(term, place)) {
      return bad;  // The others are likely the same mistake.
    }
    all_numbers = all_numbers && argument != bad;
    if (signature.parameter == Kind::nothing && type_of(argument).kind == Kind::floating) {
      parameter = type_of(argument);
    }
  }
  auto arguments =
      all_numbers ? convert_arguments(term, std::vector<Type>(term.operands.size(), parameter)) : std::nullopt;
  return arguments ? add(term, op, signature.result == Kind::nothing ? parameter : Type{signature.result},
                         std::move(*arguments))
                   : bad;
}

Checker::NodeId Checker::check_call_through(const Term& term) {
  const NodeId through = operand(term, 0);
  const Type ref = type_of(through);
  const std::string name(term.word.text);
  if (through != bad && ref.kind != Kind::ref && find_built_in_function(name) != nullptr) {
    return fail(word_of(term), "unknown-function", core::quote(name) + " is not written after a dot",
                "write " + name + "(value)");
  }
  if (ref.kind != Kind::ref || ref.ref_to == RefTo::anything || ref.ref_to == RefTo::none) {
    return report_unreadable(term, through);
  }
  const Machine* machine = ref.ref_to == RefTo::machine ? &linker_->machine(ref.index) : nullptr;
  const core::CppType* type =
      machine != nullptr ? cpp_type_of(library(), *machine) : &library().types->classes[ref.index];
  const Draft* draft = machine != nullptr ? linker_->draft(ref.index) : nullptr;
  const Callable called = find_callable(machine, type, name);
  tell_called(library(), written_word(term), machine != nullptr ? ref.index : no_index,
              machine != nullptr ? machine->cpp_type : ref.index, called);
  switch (called.kind) {
    case Callable::Kind::function: return call_function(term, ref.index, called.index, through);
    case Callable::Kind::named_action: return report_action(term);
    case Callable::Kind::registered: return call_query(term, type->functions[called.index], called.index, through);
    case Callable::Kind::built_in:
    case Callable::Kind::unknown: break;
  }
  if (linker_->report().full() ||
      (draft != nullptr && (draft->members_unknown || draft->broken_functions.contains(name)))) {
    return bad;
  }
  std::vector<std::string_view> names =
      machine != nullptr ? names_in(machine->functions) : std::vector<std::string_view>();
  if (type != nullptr) {
    append_names(names, type->functions);
  }
  return fail(
      word_of(term), "unknown-function", core::quote(name) + " cannot be called through " + a_value(through),
      core::suggest(name, names, "a ref has .in(state), .as(machine), queries, and computed values with parameters"));
}

Checker::NodeId Checker::check_method(const Term& term) {
  const NodeId through = operand(term, 0);
  if (term.word.text != "as") {
    return check_call_through(term);
  }
  if (term.operands.size() != 2) {
    return fail(word_of(term), "argument-count", "'as' takes the name of one machine or C++ type");
  }
  const NodeId ref = convert(through, {{Kind::ref}, "what stands before '.as'"});
  if (const Term& argument = terms_[term.operands[1]]; argument.form == Term::Form::name) {
    if (const auto type = linker_->find_class_to_narrow_to(argument.word.text, word_of(argument), scope_.draft)) {
      tell(library(), {SymbolKind::cpp_type, written_word(argument), *type});
      return add(term, Op::as_class, {Kind::ref, RefTo::cpp_type, *type}, {ref}, *type);
    }
  }
  const std::optional<MachineIndex> machine = machine_argument(term, 1);
  return machine ? add(term, Op::as, {Kind::ref, RefTo::machine, *machine}, {ref}, *machine) : bad;
}

/// In quotes, it may be a machine whose name is a file's stem and no name.
std::optional<MachineIndex> Checker::machine_argument(const Term& term, std::size_t place) {
  const Term& argument = terms_[term.operands[place]];
  const std::string_view word = argument.word.text;
  const Location where = snippet_.locate(argument.begin, argument.end);
  if (argument.form != Term::Form::name && argument.form != Term::Form::text) {
    fail(where, "unknown-machine", core::quote(term.word.text) + " takes the name of a machine");
    return std::nullopt;
  }
  const std::optional<MachineIndex> found = linker_->find_machine(
      argument.form == Term::Form::text ? unquote(argument.word) : std::string(word), where, scope_.draft);
  tell(library(), {SymbolKind::machine, without_quotes(written_word(argument)), found.value_or(no_index)});
  return found;
}

Checker::NodeId Checker::report_unknown_function(const Term& term) {
  const std::string_view name = term.word.text;
  if ((scope_.draft != nullptr && (scope_.draft->members_unknown || scope_.draft->doubtful.contains(name))) ||
      linker_->report().full()) {
    return bad;
  }
  std::vector<std::string_view> names;
  for (const Operator& each : all_operators) {
    if (each.signature.is_function) {
      names.push_back(each.name);
    }
  }
  names.insert(names.end(), {core::traits_of(Kind::vec2).name, core::traits_of(Kind::vec3).name});
  if (own_type() != nullptr) {
    append_names(names, own_type()->functions);
  }
  if (scope_.draft != nullptr) {
    append_names(names, scope_.draft->machine->functions);
    append_names(names, scope_.draft->machine->actions);
    append_names(names, library().types->functions);
  }
  std::string help = name == "not"    ? "write '!'"
                     : name == "atan" ? "write atan2(y, x)"
                     : name == "len"  ? "write size(xs) for a list, and length(v) for a vector"
                                      : core::suggest(name, names);
  if (scope_.draft != nullptr) {
    const auto is_verb = [&](const ActionForm& form) { return form.verb() == name; };
    if (find_name(library(), *scope_.draft->machine, name, viewer()).kind != NameKind::unknown) {
      help = "it is a value: write it without ()";
    } else if (std::any_of(action_forms.begin(), action_forms.end(), is_verb)) {
      const bool is_statement = root_kind_ == Root::statement && &term == &terms_[root_];
      help = name == "log" && !is_statement ? "the natural logarithm is ln(x)"
                                            : "that action is an object: {\"" + std::string(name) + "\": ...}";
    } else if (help.empty() && own_type() == nullptr) {
      help = "a type's functions come with \"entity\"; others are registered for the whole registry";
    }
  }
  if (scope_.is_task && &term == &terms_[root_]) {
    return fail(word_of(term), "unknown-function",
                core::quote(name) + " is not a task" + (own_type() != nullptr ? " of " + own_type()->spec.name : ""),
                help);
  }
  return fail(word_of(term), "unknown-function",
              core::quote(name) + " is not a built-in function" +
                  (own_type() != nullptr ? " or one of " + own_type()->spec.name : ""),
              help);
}

bool Checker::check_argument_count(const Term& term, std::size_t least, std::size_t most) {
  const std::size_t given = term.operands.size() - (term.form == Term::Form::method ? 1 : 0);
  if (given >= least && given <= most) {
    return true;
  }
  const std::string or_more = most == least ? "" : most == no_index ? " or more" : " or " + std::to_string(most);
  fail(word_of(term), "argument-count",
       core::quote(term.word.text) + " takes " + std::to_string(least) + or_more +
           (most == 1 ? " argument" : " arguments") + ", not " + std::to_string(given));
  return false;
}

std::optional<std::vector<Checker::NodeId>> Checker::convert_arguments(const Term& term,
                                                                       std::span<const Type> parameters) {
  if (!check_argument_count(term, parameters.size(), parameters.size())) {
    return std::nullopt;
  }
  std::vector<NodeId> arguments;
  for (std::size_t place = 0; place < parameters.size(); ++place) {
    const std::string what = "argument " + std::to_string(place + 1) + " of " + core::quote(term.word.text);
    arguments.push_back(
        convert(operand(term, term.operands.size() - parameters.size() + place), {parameters[place], what}));
  }
  return arguments;
}

std::optional<std::vector<Checker::NodeId>> Checker::convert_arguments(const Term& term,
                                                                       const std::vector<TypedName>& parameters) {
  if (!check_argument_count(term, parameters.size(), parameters.size())) {
    return std::nullopt;
  }
  std::vector<Type> types(parameters.size());
  std::transform(parameters.begin(), parameters.end(), types.begin(), std::mem_fn(&TypedName::type));
  return convert_arguments(term, types);
}

}  // namespace stance::model
