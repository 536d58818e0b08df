// From JSON to a Scenario: all that can be checked without its machines.
#include <algorithm>
#include <unordered_set>
#include <utility>

#include "core/files.hpp"
#include "core/tables.hpp"
#include "core/text.hpp"
#include "core/time.hpp"
#include "kit/manifest/manifest.hpp"
#include "kit/scenario/calls.hpp"
#include "kit/scenario/keys.hpp"
#include "kit/scenario/scenario.hpp"
#include "kit/scenario/typed_value.hpp"

namespace stance::scenario {
namespace {

using syntax::Json;
using syntax::ObjectReader;
namespace kinds = syntax::kinds;

std::span<const Json> items_of(const Json* array) {
  return array != nullptr ? array->items() : std::span<const Json>();
}

class ScenarioReader {
 public:
  explicit ScenarioReader(Scenario& scenario) : scenario_(scenario), errors_(scenario.errors) {}

  void read() {
    errors_.add(scenario_.document->errors);
    const ObjectReader top(scenario_.document->root, scenario_keys, "a scenario", errors_);
    if (const Json* format = top.find("format"); format != nullptr && format->whole() != 1) {
      errors_.error(format->where, "newer-format", "this version of Stance reads format 1 only");
      scenario_.machines_sound = false;
      return;
    }
    const std::size_t before = errors_.count();
    if (const Json* types = top.find("types")) {
      scenario_.manifest = read_path(*types);
    }
    scenario_.machines = read_origins(items_of(top.find("machines")));
    scenario_.machines_sound = top.find("machines") != nullptr && errors_.count() == before &&
                               (top.find("types") != nullptr || !top.mentions("types"));
    scenario_.entities_sound = top.find("entities") != nullptr || !top.mentions("entities");
    for (const Json& item : items_of(top.find("entities"))) {
      read_group(item);
    }
    scenario_.dt = read_dt(top).value_or(scenario_.dt);
    read_seed(top.find("seed"));
    for (const Json& item : items_of(top.find("invariants"))) {
      if (syntax::expect_kind(item, kinds::string | kinds::boolean, "an invariant", errors_)) {
        scenario_.invariants.push_back(&item);
      }
    }
    for (const Json& item : items_of(top.find("always_reachable"))) {
      if (syntax::expect_kind(item, kinds::string | kinds::boolean, "a condition in 'always_reachable'", errors_)) {
        scenario_.always_reachable.push_back(&item);
      }
    }
    read_steps(top.find("steps"), scenario_.steps);
    read_steps(top.find("inputs"), scenario_.inputs);
    for (Step& input : scenario_.inputs) {
      if (input.kind != StepKind::send && input.kind != StepKind::set) {
        errors_.error(input.where, "bad-step", "an input must be a 'send' or a 'set' step");
        input = {};
      }
    }
  }

 private:
  std::string read_path(const Json& path) {
    if (path.string().empty()) {
      errors_.error(path.where, "bad-value", "the path is empty");
    }
    return core::path_beside(scenario_.path, path.string());
  }

  std::vector<model::Origin> read_origins(std::span<const Json> items) {
    std::vector<model::Origin> origins;
    for (const Json& item : items) {
      if (errors_.full() || !syntax::expect_kind(item, kinds::string | kinds::object, "a machine", errors_)) {
        continue;
      }
      if (item.kind == Json::Kind::string) {
        origins.push_back({.path = read_path(item), .named_at = item.where});
      } else {
        origins.push_back({.path = scenario_.path, .document = scenario_.document, .value = &item});
      }
    }
    return origins;
  }

  void read_seed(const Json* seed) {
    if (seed == nullptr) {
      return;
    }
    if (const auto whole = seed->whole_unsigned()) {
      scenario_.seed = *whole;
    } else if (const auto negative = seed->whole()) {
      scenario_.seed = static_cast<std::uint64_t>(*negative);
    } else {
      errors_.error(seed->where, "bad-value", "'seed' must be a whole number of at most 64 bits");
    }
  }

  std::optional<double> read_dt(const ObjectReader& object) {
    constexpr double harmless = 1.0 / core::flicks_per_second;  // No further error follows from it.
    const Json* dt = object.find("dt");
    if (dt == nullptr) {
      return std::nullopt;
    }
    const std::optional<Value> seconds = dt->kind != Json::Kind::string                     ? Value(dt->number())
                                         : dt->string().find('/') != std::string_view::npos ? parse_number(dt->string())
                                                                                            : std::nullopt;
    if (!seconds) {
      errors_.error(dt->where, "bad-value", "'dt' must be a number, or a fraction such as \"1/35\"");
      return harmless;
    }
    if (seconds->as_float() < 0 || !core::is_duration(seconds->as_float())) {
      errors_.error(dt->where, "limit", "'dt' must be from 0 to 10^9 seconds");
      return harmless;
    }
    return seconds->as_float();
  }

  /// A negative duration counts as zero.
  double read_seconds(const ObjectReader& object, std::string_view key) {
    const Json* seconds = object.find(key);
    if (seconds != nullptr && !core::is_duration(seconds->number())) {
      errors_.error(seconds->where, "limit", core::quote(key) + " must be at most 10^9 seconds");
      return 0;
    }
    return seconds != nullptr ? std::max(seconds->number(), 0.0) : 0;
  }

  /// One too large for 64 bits reads as the largest, which is past any limit.
  std::uint64_t read_count(const Json& count, std::string_view key) {
    if (const auto whole = count.whole_unsigned()) {
      return *whole;
    }
    if (count.number() >= 0x1p64) {
      return ~std::uint64_t{0};
    }
    errors_.error(count.where, "bad-value", core::quote(key) + " must be a whole number, 0 or more");
    return 1;
  }

  void read_name(const Json& name, Group& group) {
    group.name = name.string();
    if (!core::is_name(group.name) || core::is_reserved(group.name)) {
      errors_.error(name.where, "bad-name", core::quote(group.name) + " cannot be an entity's name",
                    core::is_reserved(group.name) ? "it is a reserved word"
                                                  : "a name is letters, digits and '_', with no digit first");
    } else if (!names_.insert(group.name).second) {
      errors_.error(name.where, "name-clash", "an earlier entity is named " + core::quote(group.name));
    } else if (group.count != 1) {
      errors_.error(name.where, "name-clash", "a name is for one entity, and 'count' is not 1",
                    "without a name, they are MACHINE#1, MACHINE#2 and so on");
    }
  }

  void note_calls(const Json& set) {
    for (const syntax::JsonMember& member : set.members()) {
      const std::string_view name = std::string_view(member.key).substr(find_dot(member.key) + 1);
      if (is_call(name) && scenario_.calls.insert(name).second && scenario_.calls.size() == max_calls + 1) {
        errors_.error(member.where, "limit", "this is past the limit of 1,000 different calls with an answer");
      }
    }
  }

  void read_group(const Json& json) {
    if (errors_.full()) {
      return;
    }
    const ObjectReader object(json, entity_keys, "an entity", errors_);
    const Json* name = object.find("name");
    if (!object.is_object() || (name == nullptr && object.mentions("name"))) {
      scenario_.entities_sound = false;
    }
    Group group{json.where, object.is_object() ? object.require("machine") : nullptr, {}, 1, object.find("set"), &json};
    if (const Json* count = object.find("count")) {
      group.count = read_count(*count, "count");
    }
    if (name != nullptr) {
      read_name(*name, group);
    }
    if (group.set != nullptr) {
      note_calls(*group.set);
    }
    if (group.count > max_entities - listed_) {
      if (!std::exchange(too_many_, true)) {
        errors_.error(object.where("count"), "limit", "this is past the limit of 10,000,000 entities in a world");
      }
      group.count = 0;
    }
    listed_ += group.count;
    scenario_.entities.push_back(group);
  }

  const StepVerb* read_step_verb(const ObjectReader& object, core::Location where, bool had_errors) {
    const StepVerb* found = nullptr;
    for (const StepVerb& verb : step_verbs) {
      if (object.mentions(verb.name) && found != nullptr) {
        errors_.error(
            where, "bad-step",
            "a step does one thing, and this has both " + core::quote(found->name) + " and " + core::quote(verb.name),
            "split it in two");
        return &verb;
      }
      found = object.mentions(verb.name) ? &verb : found;
    }
    if (found == nullptr && !had_errors) {
      const std::vector<std::string_view> names = core::names_in(step_verbs);
      errors_.error(where, "bad-step", "this step does nothing",
                    "give it one of " + core::join_words({names.begin(), names.end()}, "or"));
    }
    for (const auto& [key, owners] : key_owners_) {
      if (found != nullptr && object.mentions(key) &&
          std::find(owners.begin(), owners.end(), found->name) == owners.end()) {
        errors_.error(object.where(key), "bad-step",
                      core::quote(key) + " belongs in a " + core::join_words(owners, "or") + " step");
      }
    }
    return found;
  }

  void read_details(const ObjectReader& object, Step& step) {
    switch (step.kind) {
      case StepKind::tick:
        step.count = read_count(*step.subject, "tick");
        step.dt = read_dt(object);
        break;
      case StepKind::seconds:
      case StepKind::until:
        step.length = core::to_flicks(read_seconds(object, step.kind == StepKind::until ? "within" : "seconds"));
        step.dt = read_dt(object);
        break;
      case StepKind::repeat: step.count = read_count(*step.subject, "repeat"); break;
      case StepKind::send:
        step.to = object.find("to");
        step.with = object.find("with");
        step.delay = read_seconds(object, "delay");
        break;
      case StepKind::finish:
        step.to = object.find("of");
        step.in = object.find("in");
        step.ok = object.find("ok") == nullptr || object.find("ok")->boolean();
        break;
      case StepKind::reload: step.origins = read_origins(step.subject->one_or_many()); break;
      case StepKind::save:
      case StepKind::restore: step.path = read_path(*step.subject); break;
      case StepKind::draw:
        for (const syntax::JsonMember& member : step.subject->members()) {
          for (const Json& outcome : member.value.one_or_many()) {
            syntax::expect_kind(outcome, kinds::boolean | kinds::number, "an outcome", errors_);
          }
        }
        break;
      case StepKind::set: note_calls(*step.subject); break;
      case StepKind::expect: break;
    }
  }

  void read_steps(const Json* array, std::vector<Step>& steps) {
    for (const Json& json : items_of(array)) {
      if (errors_.full()) {
        return;
      }
      const std::size_t before = errors_.count();
      const ObjectReader object(json, step_keys, "a step", errors_);
      const StepVerb* const verb = read_step_verb(object, json.where, errors_.count() != before);
      if (verb == nullptr) {
        continue;
      }
      Step& step = steps.emplace_back();
      step.kind = verb->kind;
      step.where = json.where;
      step.json = &json;
      step.subject = object.find(verb->name);
      if (step.subject != nullptr) {
        if (!verb->needs.empty()) {
          object.require(verb->needs);
        }
        read_details(object, step);
      }
      step.sound = errors_.count() == before;
      if (step.kind == StepKind::repeat) {
        read_steps(object.find("steps"), step.steps);
        // Rounds in which nothing happens would take time, and never give the driver its turn.
        step.count = std::all_of(step.steps.begin(), step.steps.end(), is_idle) ? 0 : step.count;
      }
    }
  }

  Scenario& scenario_;
  core::Report& errors_;
  std::map<std::string_view, std::vector<std::string>> key_owners_ = step_key_owners();
  std::unordered_set<std::string_view> names_;
  std::uint64_t listed_ = 0;
  bool too_many_ = false;
};

}  // namespace

bool is_idle(const Step& step) {
  return step.kind == StepKind::seconds
             ? step.length == 0
             : (step.kind == StepKind::tick || step.kind == StepKind::repeat) && step.count == 0;
}

std::uint64_t ticks_of(const Step& step, double usual_dt) {
  const core::Flicks dt = core::to_flicks(step.dt.value_or(usual_dt));
  return step.kind == StepKind::tick ? step.count
         : dt > 0                    ? static_cast<std::uint64_t>((step.length + dt - 1) / dt)
                                     : 0;
}

Result<std::shared_ptr<const core::Types>> types_for(const Scenario& scenario, const Registry& given,
                                                     const std::string& manifest, const model::ReadFile& read) {
  if (scenario.manifest.empty() || !manifest.empty()) {
    return core::freeze(given);
  }
  Result<std::string> bytes = read(scenario.manifest);
  const auto document = bytes ? syntax::parse_json(std::move(*bytes), scenario.manifest) : bytes.error();
  const auto types = document ? manifest::read_manifest((*document)->root) : document.error();
  return types ? types : all_errors(scenario, named_at(scenario.document->root.find("types")->where, types.error()));
}

bool is_scenario(const syntax::Document& document) { return document.root.find("machines") != nullptr; }

Result<std::string> read_from_disk(const std::string& path) { return core::read_file(path); }

Result<Scenario> read_file(const std::string& path, const model::ReadFile& loader) {
  Result<std::string> bytes = loader(path);
  const auto document = bytes ? syntax::parse_json(std::move(*bytes), path) : bytes.error();
  if (!document) {
    return document.error();
  }
  Scenario scenario;
  scenario.path = path;
  scenario.lone_definition = !is_scenario(**document);
  if (scenario.lone_definition) {
    constexpr std::uint64_t default_ticks = 20;
    scenario.machines.push_back({.path = path});
    scenario.entities.emplace_back();
    scenario.steps.emplace_back().count = default_ticks;
  } else {
    scenario.document = *document;
    ScenarioReader(scenario).read();
  }
  return scenario;
}

Result<Scenario> read_for_loading(const std::string& path) {
  Result<Scenario> read = read_file(path);
  return read && !read->machines_sound ? all_errors(*read) : read;
}

}  // namespace stance::scenario
