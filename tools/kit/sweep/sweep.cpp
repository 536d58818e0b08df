#include "kit/sweep/sweep.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "core/text.hpp"
#include "kit/scenario/calls.hpp"
#include "kit/scenario/typed_value.hpp"
#include "model/name_lookup.hpp"
#include "syntax/decode.hpp"
#include "world/listing.hpp"
#include "world/loading.hpp"

namespace stance::sweep {
namespace {

/// All runs see a file as it was when the sweep began.
class FileCache {
 public:
  explicit FileCache(Loader loader) : loader_(loader ? std::move(loader) : scenario::read_from_disk) {}

  Result<std::string> read(const std::string& path) {
    const std::lock_guard lock(mutex_);
    const auto found = files_.find(path);
    return found != files_.end() ? found->second : files_.emplace(path, loader_(path)).first->second;
  }

  /// In UTF-8.
  std::vector<std::string> texts() const {
    std::vector<std::string> all;
    for (const auto& [path, bytes] : files_) {
      if (const auto source = bytes ? syntax::decode(*bytes, path) : bytes.error()) {
        all.push_back((*source)->text());
      }
    }
    return all;
  }

 private:
  Loader loader_;
  std::mutex mutex_;
  std::map<std::string, Result<std::string>> files_;
};

/// The same cause, as one of --vary and not of --set.
Error bad_variation(const Variation& variation, const std::string& subject, const Error& error) {
  const Diagnostic& cause = error.diagnostics.front();
  const std::string lead = "--set " + core::printable(variation.name) + ": ";
  const bool may_be_range = core::is_number(variation.type.kind) && subject != variation.name &&
                            !scenario::parse_number(subject.substr(variation.name.size() + 1));
  return bad_option(
      "--vary", subject, cause.message.substr(cause.message.starts_with(lead) ? lead.size() : 0),
      cause.help.empty() && may_be_range ? "a range is written as 1..9, or with a step as 1..9:2" : cause.help);
}

/// Of the first var, field, constant or query that the name stands for.
core::Type type_of_name(const std::string& target, const scenario::Runner& runner) {
  const model::Library& library = host::library_of(runner.world());
  const std::size_t dot = scenario::find_dot(target);
  const std::string name = target.substr(dot + 1);
  const auto owner = dot != std::string::npos ? runner.find(target.substr(0, dot)) : std::nullopt;
  for (const auto& each : library.machines) {
    const model::Machine& machine = owner ? *library.machines[owner->machine] : *each;
    if (const model::Variable* const constant = core::find_named(machine.constants, name)) {
      return constant->value.type;
    }
    const std::vector<scenario::Slot> slots = scenario::slots_of(library, machine);
    if (const scenario::Slot* const slot = core::find_named(slots, name)) {
      return slot->type;
    }
    for (const core::Function* const query : scenario::answerable_queries(library, machine)) {
      if (query->name == scenario::query_of(name)) {
        return query->result;
      }
    }
  }
  const core::Property* const global = core::find_named(library.types->properties, name);
  return global != nullptr ? global->type : core::Type();
}

}  // namespace

Result<std::unique_ptr<Sweep>> Sweep::open(const Registry& types, Request request) {
  Result<Plan> plan = make_plan(request.vary, request.seeds);
  if (!plan) {
    return plan.error();
  }
  const auto files = std::make_shared<FileCache>(request.run.world.loader);
  request.run.world.loader = [files](const std::string& path) { return files->read(path); };
  request.run.later_overrides = plan->settings(0);
  auto original = scenario::Runner::open(types, request.path, request.run);
  if (!original) {
    return original.error();
  }
  std::unique_ptr<Sweep> sweep(new Sweep(std::move(request), std::move(*plan)));
  sweep->original_ = std::move(*original);
  sweep->find_globals(files->texts());
  if (const Result<> checked = sweep->check_options(); !checked) {
    return checked.error();
  }
  return sweep;
}

void Sweep::find_globals(const std::vector<std::string>& files) {
  if (!request_.run.manifest.empty() || !original_->scenario().manifest.empty()) {
    return;  // Stand-ins keep all that they know in their world.
  }
  std::vector<std::string_view> texts;
  for (const auto* const more : std::initializer_list<const std::vector<std::string>*>{
           &files, &request_.vary, &request_.measures, &request_.run.overrides}) {
    texts.insert(texts.end(), more->begin(), more->end());
  }
  const World& world = original_->world();
  const model::Library& library = host::library_of(world);
  sharing_ = find_sharing(*library.types, texts);
  // A global is read and set through an entity whose machine does not hide it.
  for (const std::string& name : sharing_.globals) {
    for (model::MachineIndex machine = 0; machine < library.machines.size(); ++machine) {
      const std::vector<Entity> entities = host::own_entities(world, host::handle_of(world, machine));
      const model::Meaning meaning = find_name(library, *library.machines[machine], name, model::SeenBy::host);
      if (entities.empty() || meaning.kind != model::NameKind::global) {
        continue;
      }
      if (const Result<Value> value = world.get(entities.front(), name)) {
        globals_.push_back({entities.front(), name, *value, {}});
      }
      break;
    }
  }
}

Result<> Sweep::check_options() {
  Error errors;
  const auto keep = [&](const Error& error) {
    errors.diagnostics.insert(errors.diagnostics.end(), error.diagnostics.begin(), error.diagnostics.end());
    return error.diagnostics.empty();
  };
  std::vector<std::size_t> known;
  std::size_t builds = 1;
  for (std::size_t index = 0; index < plan_.variations.size(); ++index) {
    Variation& variation = plan_.variations[index];
    if (keep(check_name(variation).error())) {
      known.push_back(index);
      builds *= variation.is_constant ? variation.values.size() : 1;
    }
  }
  builds_ = std::vector<Build>(builds);
  for (const std::size_t index : known) {
    keep(check_values(index).error());
  }
  for (const std::string& text : request_.measures) {
    const bool is_repeated =
        std::any_of(measures_.begin(), measures_.end(), [&](const Measure& earlier) { return earlier.text == text; });
    if (Result<Measure> measure = check_measure(text, *original_); keep(measure.error()) && !is_repeated) {
      measures_.push_back(std::move(*measure));
    }
  }
  return errors;
}

Result<> Sweep::check_name(Variation& variation) const {
  for (const std::string& setting : request_.run.overrides) {
    if (setting.starts_with(variation.name + "=")) {
      return bad_option("--vary", variation.name, "--set gives this name a value too", "leave out one of them");
    }
  }
  const Result<scenario::Overrides> overrides = sorted({variation.setting(0)});
  if (!overrides) {
    return bad_variation(variation, variation.name, overrides.error());
  }
  variation.is_constant = !overrides->constants.empty();
  variation.type = type_of_name(variation.name, *original_);
  return {};
}

/// Tries each value beside the first of every other name. What that loads is kept for the runs.
Result<> Sweep::check_values(std::size_t index) {
  const Variation& variation = plan_.variations[index];
  std::size_t stride = 1;
  for (std::size_t inner = index + 1; inner < plan_.variations.size(); ++inner) {
    stride *= plan_.variations[inner].values.size();
  }
  const auto probe = original_->fork(host::library_of(original_->world()));
  for (std::size_t place = 0; place < variation.values.size(); ++place) {
    const std::string setting = variation.setting(place);
    const Result<scenario::Overrides> overrides = sorted({setting});
    Result<> tried = overrides->others.empty() ? Result<>() : probe->reset(0, overrides->others, globals_);
    if (tried && variation.is_constant && !library_of(place * stride)) {
      tried = load({setting}).error();  // Another name's value may be to blame.
    }
    if (!tried) {
      return bad_variation(variation, setting, tried.error());
    }
  }
  return {};
}

std::vector<std::string> Sweep::settings(std::size_t combination) const {
  std::vector<std::string> all = request_.run.overrides;
  const std::vector<std::string> varied = plan_.settings(combination);
  all.insert(all.end(), varied.begin(), varied.end());
  return all;
}

Result<scenario::Overrides> Sweep::sorted(const std::vector<std::string>& settings) const {
  return scenario::sort_overrides(settings, host::library_of(original_->world()));
}

Result<model::Library> Sweep::load(const std::vector<std::string>& settings) const {
  const Result<scenario::Overrides> overrides = sorted(settings);
  if (!overrides) {
    return overrides.error();
  }
  Result<model::Loaded> loaded =
      model::load(model::empty_library(host::library_of(original_->world()).types), original_->scenario().machines,
                  request_.run.world.loader, overrides->constants);
  return loaded ? Result<model::Library>(std::move(loaded->library)) : loaded.error();
}

std::size_t Sweep::build_of(std::size_t combination) const {
  std::size_t build = 0;
  for (std::size_t index = 0; index < plan_.variations.size(); ++index) {
    if (const Variation& variation = plan_.variations[index]; variation.is_constant) {
      build = build * variation.values.size() + plan_.place(combination, index);
    }
  }
  return build;
}

Result<model::Library> Sweep::library_of(std::size_t combination) {
  const auto is_constant = [](const Variation& variation) { return variation.is_constant; };
  if (std::none_of(plan_.variations.begin(), plan_.variations.end(), is_constant)) {
    return host::library_of(original_->world());
  }
  Build& build = builds_[build_of(combination)];
  const std::lock_guard lock(build.mutex);
  if (!build.library) {
    build.library = load(settings(combination));
  }
  return *build.library;
}

}  // namespace stance::sweep
