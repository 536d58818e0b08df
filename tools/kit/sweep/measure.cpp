#include "kit/sweep/measure.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <set>

#include "core/text.hpp"
#include "kit/sweep/plan.hpp"
#include "model/checker.hpp"
#include "model/operators.hpp"
#include "syntax/expression.hpp"
#include "syntax/json_writer.hpp"
#include "syntax/short_text.hpp"
#include "world/evaluation.hpp"

namespace stance::sweep {
namespace {

using syntax::Term;

/// An expression cannot name MACHINE#1.
constexpr std::string_view first_entity = "the_first_entity";

std::shared_ptr<const syntax::Document> as_document(std::string_view text) {
  return *syntax::parse_json(syntax::JsonWriter().value(text).take(), "--measure");
}

/// Whether the term means something of the entity's own, or nothing at all.
bool is_entitys(const Term& term, const model::Library& library, const std::set<std::string_view>& bound) {
  const model::Machine& machine = *library.machines.front();
  const std::string_view word = term.word.text;
  if (term.form == Term::Form::name) {
    const model::Meaning meaning = find_name(library, machine, word, model::SeenBy::host);
    const bool is_the_worlds = meaning.kind == model::NameKind::unknown
                                   ? library.find_machine(word).has_value()
                                   : meaning.kind == model::NameKind::built_in && !meaning.is(model::Op::time_scale);
    return !is_the_worlds && !core::is_reserved(word) && !bound.contains(word);
  }
  if (term.form == Term::Form::call) {
    const model::Callable::Kind kind = find_callable(&machine, cpp_type_of(library, machine), word).kind;
    return kind != model::Callable::Kind::unknown && kind != model::Callable::Kind::built_in;
  }
  return term.form == Term::Form::state_test && term.operands.size() == 1;
}

/// Words an expression of a lone definition as a scenario would: `health` becomes `ENTITY.health`.
std::string through_first_entity(const std::string& text, const model::Library& library) {
  const auto document = as_document(text);
  core::Report ignored;  // The check reports the same.
  const syntax::Terms terms =
      syntax::parse_expression(syntax::Snippet(document->root), ignored).value_or(syntax::Terms());
  std::set<std::string_view> bound;
  for (const Term& term : terms) {
    if (term.form == Term::Form::binder) {
      bound.insert(term.word.text);
    }
  }
  std::map<std::size_t, bool> places;  // With whether `self` stands there.
  for (const Term& term : terms) {
    if (const bool is_self = term.form == Term::Form::name && term.word.text == "self";
        is_self || is_entitys(term, library, bound)) {
      places.emplace(term.word.begin, is_self);
    }
  }
  const std::string_view read = document->root.string();
  std::string worded;
  std::size_t copied = 0;
  for (const auto& [place, is_self] : places) {
    worded.append(read.substr(copied, place - copied)).append(first_entity).append(is_self ? "" : ".");
    copied = place + (is_self ? std::string_view("self").size() : 0);
  }
  return worded.append(read.substr(copied));
}

Result<model::Expression> check_any_type(const syntax::Json& text, const scenario::Runner& runner) {
  const model::Library& library = host::library_of(runner.world());
  const model::FindEntity find = [&](std::string_view name) -> std::optional<model::NamedEntity> {
    if (runner.scenario().lone_definition && name == first_entity) {
      return runner.find(library.machines.front()->name + "#1").value_or(model::NamedEntity());
    }
    return runner.find(name);
  };
  core::Report report;
  model::Linker linker(library, report);
  const model::Scope scope{.setting = model::Scope::Setting::scenario, .find_entity = &find};
  model::Expression checked = check_value(linker, scope, &text, {.what = "a measure"});
  return report.empty() ? Result<model::Expression>(std::move(checked)) : report.finish();
}

/// The checker does not know which entities there are.
std::string help_with_entities(const Diagnostic& cause, const scenario::Scenario& scenario) {
  std::vector<std::string> names;
  for (const scenario::Group& group : scenario.entities) {
    if (!group.name.empty()) {
      names.push_back(core::quote(group.name));
    }
  }
  if (!cause.message.ends_with("is not the name of an entity")) {
    return cause.help;
  }
  return names.empty() ? R"(give the entity a "name" in the scenario, and measure NAME.VAR)"
                       : "write ENTITY.NAME; the scenario has " + core::join_words(names, "and");
}

Result<std::shared_ptr<const host::Reading>> compile_measure(const Measure& measure, const scenario::Runner& runner) {
  Result<model::Expression> checked = check_any_type(measure.expression->root, runner);
  if (!checked) {
    return checked.error();
  }
  return std::make_shared<const host::Reading>(host::Host::of(runner.world()), std::move(*checked));
}

std::string state_text(const World& world, Entity entity) {
  if (!world.alive(entity)) {
    return "(removed)";
  }
  std::string text;
  for (const std::string& state : world.active_states(entity)) {
    text += (text.empty() ? "" : " + ") + state;
  }
  return text.empty() ? "global" : text;
}

Cell to_cell(const World& world, const Value& value) {
  const auto is_finite = [](double number) { return std::isfinite(number); };
  const std::array<double, 3> components = value.as_vector();
  if (!is_finite(value.as_float()) || !std::all_of(components.begin(), components.end(), is_finite)) {
    return NoValue{"it is not a finite number"};
  }
  switch (value.kind()) {
    case Value::Kind::boolean: return value.as_bool();
    case Value::Kind::integer: return value.as_int();
    case Value::Kind::floating: return value.as_float();
    case Value::Kind::vec2: return Vector{components, 2};
    case Value::Kind::vec3: return Vector{components, 3};
    case Value::Kind::string: return value.as_string();
    case Value::Kind::ref:
    case Value::Kind::list: break;
  }
  return syntax::to_short_text(
      value, [&](Entity entity) { return world.name(entity); }, std::numeric_limits<std::size_t>::max());
}

}  // namespace

Result<Measure> check_measure(const std::string& text, const scenario::Runner& runner) {
  const bool is_lone = runner.scenario().lone_definition;
  const std::string worded = is_lone ? through_first_entity(text, host::library_of(runner.world())) : text;
  Measure measure{text, as_document(worded)};
  Result<model::Expression> checked = check_any_type(measure.expression->root, runner);
  // A var that is named `state` comes first.
  if (constexpr std::string_view ending = ".state"; !checked && worded.ends_with(ending)) {
    const auto owner = as_document(worded.substr(0, worded.size() - ending.size()));
    if (auto entity = check_any_type(owner->root, runner); entity && entity->root().type.kind == core::Kind::ref) {
      return Measure{text, owner, core::Kind::string, true};
    }
  }
  if (!checked) {
    const Diagnostic& cause = checked.error().diagnostics.front();
    return bad_option("--measure", core::quote(text), cause.message, help_with_entities(cause, runner.scenario()));
  }
  const auto draws = [](const model::Node& node) { return model::role_of(node.op) == model::Role::draw; };
  if (std::any_of(checked->nodes.begin(), checked->nodes.end(), draws)) {
    return bad_option("--measure", core::quote(text), "a measure cannot draw a random number");
  }
  if (core::element_of(checked->root().type).kind == core::Kind::row) {
    return bad_option("--measure", core::quote(text), "a row of a table is not a value", "take one of its columns");
  }
  measure.kind = checked->root().type.kind;
  return measure;
}

Gauge::Gauge(const Measure& measure, const scenario::Runner& runner)
    : world_(&runner.world()), is_state_(measure.is_state), reading_(compile_measure(measure, runner)) {}

Cell Gauge::read() const {
  const Result<Value> value = reading_ ? (*reading_)->value() : reading_.error();
  if (!value) {
    return NoValue{value.error().diagnostics.front().message};
  }
  return is_state_ ? state_text(*world_, value->as_entity()) : to_cell(*world_, *value);
}

}  // namespace stance::sweep
