// Walks a scenario's steps without a world.
#include <algorithm>
#include <map>
#include <utility>

#include "core/tables.hpp"
#include "core/text.hpp"
#include "core/time.hpp"
#include "kit/scenario/resolver.hpp"
#include "kit/scenario/roster.hpp"
#include "kit/scenario/scenario.hpp"
#include "model/mentions.hpp"

namespace stance::scenario {
namespace {

class ScenarioChecker {
 public:
  ScenarioChecker(const Scenario& scenario, model::Library library, const model::ReadFile& read)
      : scenario_(scenario),
        read_(read),
        library_(std::move(library)),
        roster_(scenario, library_),
        resolver_(
            library_, roster_, [this](std::string_view name) { return find(name); }, found_),
        errors_(scenario.errors) {}

  Result<> run(std::vector<model::Expression>* conditions) {
    conditions_ = conditions;
    for (std::size_t index = 0; index < scenario_.entities.size(); ++index) {
      check_group(scenario_.entities[index], roster_.groups()[index].machine);
    }
    started_ = true;
    check_invariants();
    for (const syntax::Json* goal : scenario_.always_reachable) {
      check_condition(*goal);
    }
    for (const Step& input : scenario_.inputs) {
      check_step(input);
    }
    check_steps(scenario_.steps);
    return errors_.finish();
  }

 private:
  /// What is known of the world at a step.
  struct Knowledge {
    core::Flicks clock = 0;  ///< At least this.
    bool names = true;       ///< False once a save from elsewhere has brought entities of its own.
  };

  std::optional<model::NamedEntity> find(std::string_view name) {
    const Entity stand_in{0, 1};
    const std::optional<Roster::Listed> listed = roster_.find(name);
    if (known_.names && listed && listed->machine != model::no_index) {
      return model::NamedEntity{listed->machine, stand_in};
    }
    if (const auto spawned = roster_.find_unlisted(name); spawned && started_) {
      return model::NamedEntity{spawned->machine, stand_in};
    }
    in_doubt_ = in_doubt_ || listed || !known_.names || !scenario_.entities_sound ||
                (lost_machine_ && name.find('#') != std::string_view::npos);
    return std::nullopt;
  }

  /// Drops the errors of a check that met a name of which nothing can be said: they might only follow from another.
  template <class Check>
  void unless_in_doubt(Check check) {
    if (errors_.full()) {
      return;
    }
    in_doubt_ = false;
    check();
    if (!found_.empty() && !in_doubt_) {
      errors_.add(found_.finish().diagnostics);
    }
    found_ = {};
  }

  void check_group(const Group& group, model::MachineIndex machine) {
    if (!group.name.empty()) {
      tell(library_, {.kind = model::SymbolKind::entity,
                      .written = written(*group.json->find("name")),
                      .owner = machine,
                      .declares = true,
                      .declared = *group.json});
    }
    if (group.machine != nullptr) {
      tell(library_, {model::SymbolKind::machine, written(*group.machine), machine});
    }
    if (machine != model::no_index) {
      if (group.set != nullptr) {
        unless_in_doubt([&] { resolver_.settings(machine, *group.set); });
      }
      return;
    }
    lost_machine_ = true;
    if (group.machine != nullptr && !errors_.full()) {
      const auto names =
          core::names_in(library_.machines, [](const auto& one) -> std::string_view { return one->name; });
      errors_.error(group.machine->where, "unknown-machine",
                    "no machine is named " + core::quote(group.machine->string()),
                    core::suggest(group.machine->string(), names, "add its definition to \"machines\""));
    }
  }

  void check_condition(const syntax::Json& json) {
    unless_in_doubt([&] {
      model::Expression condition = resolver_.condition(json);
      if (conditions_ != nullptr) {
        conditions_->push_back(std::move(condition));
      }
    });
  }

  void check_invariants() {
    for (const syntax::Json* invariant : scenario_.invariants) {
      check_condition(*invariant);
    }
  }

  void pass_time(const Step& step, std::uint64_t times, core::Flicks length) {
    if (length == 0) {
      return;
    }
    if (times > static_cast<std::uint64_t>((core::max_clock - known_.clock) / length)) {
      errors_.error(step.where, "limit", "these ticks would take the clock past its limit of 10^10 s");
      return;
    }
    known_.clock += static_cast<core::Flicks>(times) * length;
  }

  void check_ticks(const Step& step) {
    const core::Flicks dt = core::to_flicks(step.dt.value_or(scenario_.dt));
    if (dt == 0 && step.kind != StepKind::tick) {
      errors_.error(step.where, "bad-step", "no time passes while 'dt' is 0", "give this step a 'dt' of its own");
    } else if (step.kind != StepKind::until) {
      pass_time(step, ticks_of(step, scenario_.dt), dt);
    }
  }

  /// Only its first round: the run itself finds what a reload inside it does to the next.
  bool check_repeat(const Step& step) {
    const model::Library library = step.count == 0 ? library_ : model::Library();
    const Knowledge before = known_;
    const std::size_t restores = restores_;
    const bool is_known = check_steps(step.steps);
    if (step.count == 0) {
      library_ = library;
      known_ = before;
    } else if (restores_ == restores) {
      pass_time(step, step.count - 1, known_.clock - before.clock);
    }
    return is_known;
  }

  void check_drawers(const Step& step) {
    for (const syntax::JsonMember& member : step.subject->members()) {
      resolver_.entity_at(written_key(member), member.where);
    }
  }

  bool check_reload(const Step& step) {
    Result<model::Loaded> replaced = model::replace(library_, step.origins, read_);
    if (!replaced) {
      errors_.add(placed(step.subject->where, replaced.error()).diagnostics);
      return false;
    }
    library_ = std::move(replaced->library);
    conditions_ = nullptr;
    check_invariants();
    return true;
  }

  bool check_steps(const std::vector<Step>& steps) {
    return std::all_of(steps.begin(), steps.end(), [this](const Step& step) { return check_step(step); });
  }

  /// False if the definitions in force after it are not known.
  bool check_step(const Step& step) {
    if (!step.sound) {
      known_.names = known_.names && step.kind != StepKind::restore;
      return step.kind != StepKind::reload && check_steps(step.steps);
    }
    switch (step.kind) {
      case StepKind::tick:
      case StepKind::seconds: check_ticks(step); break;
      case StepKind::until:
        check_ticks(step);
        check_condition(*step.subject);
        break;
      case StepKind::repeat: return check_repeat(step);
      case StepKind::finish: unless_in_doubt([&] { resolver_.task_end(step); }); break;
      case StepKind::send: unless_in_doubt([&] { resolver_.message(step); }); break;
      case StepKind::set: unless_in_doubt([&] { resolver_.assignments(step); }); break;
      case StepKind::expect: check_condition(*step.subject); break;
      case StepKind::draw: unless_in_doubt([&] { check_drawers(step); }); break;
      case StepKind::reload: return check_reload(step);
      case StepKind::save: saves_[step.path] = known_; break;
      case StepKind::restore:
        known_ = saves_.try_emplace(step.path, Knowledge{0, false}).first->second;
        ++restores_;
        break;
    }
    return true;
  }

  const Scenario& scenario_;
  const model::ReadFile& read_;
  model::Library library_;
  Roster roster_;
  core::Report found_;  ///< By the check at hand.
  Resolver resolver_;
  core::Report errors_;
  std::vector<model::Expression>* conditions_ = nullptr;
  Knowledge known_;
  std::map<std::string, Knowledge> saves_;
  std::size_t restores_ = 0;
  bool started_ = false;
  bool lost_machine_ = false;
  bool in_doubt_ = false;
};

}  // namespace

Result<> check(const Scenario& scenario, const model::Library& library, const model::ReadFile& read,
               std::vector<model::Expression>* conditions) {
  return ScenarioChecker(scenario, library, read).run(conditions);
}

Error all_errors(const Scenario& scenario, const Error& more) {
  core::Report report = scenario.errors;
  report.add(more.diagnostics);
  return report.finish();
}

Error named_at(core::Location where, Error error) {
  for (Diagnostic& one : error.diagnostics) {
    if (one.line == 0) {
      const std::string lead = one.file.empty() ? "" : "'" + core::printable(one.file) + "': ";
      one = core::diagnose(where, one.code, lead + one.message, one.help);
    }
  }
  return error;
}

Error placed(core::Location where, Error error) {
  for (Diagnostic& one : error.diagnostics) {
    if (one.file.empty()) {
      one = core::diagnose(where, one.code, one.message, one.help);
    }
  }
  return error;
}

}  // namespace stance::scenario
