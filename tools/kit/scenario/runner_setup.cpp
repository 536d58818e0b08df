// From a scenario to a world that is ready to start.

#include "core/text.hpp"
#include "core/time.hpp"
#include "kit/inspection/inspection.hpp"
#include "kit/scenario/calls.hpp"
#include "kit/scenario/overrides.hpp"
#include "kit/scenario/runner.hpp"
#include "world/host.hpp"

namespace stance::scenario {
namespace {

WorldOptions seeded(WorldOptions options, std::uint64_t seed) {
  options.seed = seed;
  return options;
}

Loader loader_of(const RunOptions& options) { return options.world.loader ? options.world.loader : read_from_disk; }

Result<> adjust(Scenario& scenario, const RunOptions& options) {
  if (options.count && !scenario.lone_definition) {
    return core::refusal(wrong_call_code, "--count is for a definition", "a scenario lists its own entities");
  }
  if (scenario.lone_definition) {
    scenario.entities.front().count = options.count.value_or(1);
    // The limit alone then ends the run.
    if (options.ticks) {
      scenario.steps.clear();
    }
  }
  scenario.dt = options.dt.value_or(scenario.dt);
  scenario.seed = options.seed.value_or(scenario.seed);
  const core::Flicks length = core::to_flicks(scenario.dt);
  if (options.ticks && *options.ticks != endless && length > 0 &&
      *options.ticks > static_cast<std::uint64_t>(core::max_clock / length)) {
    return core::refusal(wrong_call_code, "--ticks would take the clock past its limit of 10^10 s");
  }
  return {};
}

}  // namespace

Runner::Runner(const Registry& types, Scenario scenario, const RunOptions& options)
    : scenario_(std::move(scenario)),
      world_(types, seeded(options.world, scenario_.seed)),
      tick_limit_(options.ticks) {}

Result<std::unique_ptr<Runner>> Runner::open(const Registry& types, const std::string& path,
                                             const RunOptions& options) {
  Result<Scenario> scenario = read_file(path, loader_of(options));
  if (!scenario) {
    return scenario.error();
  }
  return open(types, std::move(*scenario), options);
}

Result<std::unique_ptr<Runner>> Runner::open(const Registry& types, Scenario scenario, const RunOptions& options) {
  if (const Result<> adjusted = adjust(scenario, options); !adjusted) {
    return adjusted.error();
  }
  if (!scenario.machines_sound) {
    return all_errors(scenario);
  }
  const auto chosen = types_for(scenario, types, options.manifest, loader_of(options));
  if (!chosen) {
    return chosen.error();
  }
  std::vector<std::string> overrides = options.overrides;
  overrides.insert(overrides.end(), options.later_overrides.begin(), options.later_overrides.end());
  // With errors it will not run, and may be past the limit on calls.
  const auto answering = scenario.errors.empty() ? with_answers(*chosen, scenario, overrides) : *chosen;
  std::unique_ptr<Runner> runner(new Runner(core::registry_of(answering), std::move(scenario), options));
  if (const Result<> prepared = runner->prepare(options.overrides, loader_of(options)); !prepared) {
    return prepared.error();
  }
  return runner;
}

Result<> Runner::prepare(const std::vector<std::string>& texts, const Loader& loader) {
  // Constants are replaced as a machine loads, and only a loaded machine tells which names are constants.
  Overrides overrides;
  if (!texts.empty()) {
    const Result<model::Loaded> trial = model::load(host::library_of(world_), scenario_.machines, loader);
    if (!trial) {
      return all_errors(scenario_, trial.error());
    }
    Result<Overrides> sorted = sort_overrides(texts, trial->library);
    if (!sorted) {
      return sorted.error();
    }
    overrides = std::move(*sorted);
  }
  if (const auto loaded = host::load(world_, scenario_.machines, {overrides.constants}); !loaded) {
    // If there was a trial, it has shown that the files are not to blame.
    const Diagnostic& first = loaded.error().diagnostics.front();
    return texts.empty() ? all_errors(scenario_, loaded.error())
                         : core::refusal(wrong_call_code, "--set: " + first.message, first.help);
  }
  if (Result<> checked = check(scenario_, host::library_of(world_), loader); !checked) {
    return checked;
  }
  roster_.emplace(scenario_, host::library_of(world_));
  const Result<> populated = populate(overrides.others);
  return populated ? refresh() : populated;
}

std::unique_ptr<Runner> Runner::fork(model::Library library) const {
  const RunOptions options{.ticks = tick_limit_, .world = host::Host::of(world_).engine.options};
  std::unique_ptr<Runner> runner(new Runner(core::registry_of(library.types), scenario_, options));
  host::Host& host = host::Host::of(runner->world_);
  host.engine.library = std::move(library);
  host.extend();
  runner->roster_.emplace(runner->scenario_, host.engine.library);
  runner->saves_.emplace();
  // It cannot fail: there are no objects to copy yet.
  static_cast<void>(runner->world_.capture(runner->blank_.emplace()));
  return runner;
}

Result<> Runner::reset(std::uint64_t seed, const std::vector<Override>& overrides,
                       const std::vector<Assignment>& globals) {
  if (Result<> emptied = world_.rewind(blank_.value()); !emptied) {
    return emptied;
  }
  // What a snapshot does not hold.
  runtime::Engine& engine = host::Host::of(world_).engine;
  engine.options.seed = scenario_.seed = seed;
  engine.faults = 0;
  engine.stand_ins = nullptr;
  engine.dice = nullptr;
  draws_ = nullptr;
  saves_->clear();
  listed_.clear();
  rounds_.assign(1, {&scenario_.steps});
  started_ = failed_ = waits_ = false;
  ticks_in_step_ = ticks_taken_ = 0;
  const Result<> populated = populate(overrides, globals);
  // The listed entities get the same handles each time, so what has been compiled stays good.
  return populated && conditions_.empty() ? refresh() : populated;
}

Result<> Runner::populate(const std::vector<Override>& overrides, const std::vector<Assignment>& globals) {
  skip_spent_steps();
  Result<> result = add_entities();
  for (const Assignment& global : globals) {
    if (const Result<Value> now = result ? world_.get(global.entity, global.name) : result.error();
        now && *now != global.value) {
      result = world_.set(global.entity, global.name, global.value);
    }
  }
  return result ? set_entities(overrides) : result;
}

Result<> Runner::add_entities() {
  for (std::size_t index = 0; index < scenario_.entities.size(); ++index) {
    const Group& group = scenario_.entities[index];
    const Machine machine = host::handle_of(world_, roster_->groups()[index].machine);
    const EntityOptions options{.name = std::string(group.name), .start = false};
    for (std::uint64_t made = 0; made < group.count; ++made) {
      const Result<Entity> entity = world_.spawn(machine, options);
      if (!entity) {
        return placed(group.where, entity.error());
      }
      listed_.push_back(*entity);
    }
  }
  return {};
}

Result<> Runner::set_entities(const std::vector<Override>& overrides) {
  core::Report errors;
  Resolver names = resolver(errors);
  for (std::size_t index = 0; index < scenario_.entities.size(); ++index) {
    const Group& group = scenario_.entities[index];
    const Roster::Listed first = roster_->groups()[index];
    if (group.set == nullptr) {
      continue;
    }
    for (const Assignment& setting : names.settings(first.machine, *group.set)) {
      for (std::size_t place = first.place; place < first.place + group.count; ++place) {
        if (const Result<> done = world_.set(listed_[place], setting.name, setting.value); !done) {
          return placed(setting.where, done.error());
        }
      }
    }
  }
  for (std::size_t index = 0; index < overrides.size() && errors.empty(); ++index) {
    if (const Result<> done = apply_override(overrides[index], names, world_); !done) {
      return bad_override(overrides[index], done.error());
    }
  }
  return errors.finish();
}

}  // namespace stance::scenario
