// Plays a scenario in a world of its own, one tick or step at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "kit/scenario/resolver.hpp"
#include "kit/scenario/roster.hpp"
#include "kit/scenario/scenario.hpp"
#include "stance/world.hpp"

namespace stance::host {
class Reading;
}  // namespace stance::host

namespace stance::scenario {

class FixedDraws;
struct Override;

/// For RunOptions::ticks.
inline constexpr std::uint64_t endless = std::numeric_limits<std::uint64_t>::max();

struct RunOptions {
  /// The run lasts just this many ticks: its steps are cut short, or it ticks on after them.
  std::optional<std::uint64_t> ticks = {};
  std::optional<std::uint64_t> count = {};  ///< Entities of a lone definition.
  std::optional<double> dt = {};            ///< These two replace the scenario's.
  std::optional<std::uint64_t> seed = {};
  std::vector<std::string> overrides = {};  ///< Each NAME=VALUE or ENTITY.NAME=VALUE.
  WorldOptions world = {};                  ///< Its loader reads the scenario too; its seed is ignored.
  std::string manifest = {};  ///< The file that the given types are from, if any. It overrules the scenario's.
  std::vector<std::string> later_overrides = {};  ///< For `reset`. Stand-ins get room for the calls that they name.
};

/// Faults do not end a run: World::fault_count has them. A failed `expect` or invariant does, with the code
/// "failed-expect" or "broken-invariant".
class Runner {
 public:
  /// Reads a scenario or a lone definition, checks it, and adds its entities. They have not started, so that
  /// observers can come first.
  static Result<std::unique_ptr<Runner>> open(const Registry& types, const std::string& path,
                                              const RunOptions& options = {});
  static Result<std::unique_ptr<Runner>> open(const Registry& types, Scenario scenario, const RunOptions& options = {});

  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;

  World& world() { return world_; }
  const World& world() const { return world_; }
  const Scenario& scenario() const { return scenario_; }

  /// Starts the entities if they have not started; else takes one tick, or one step of another kind.
  Result<> advance();
  /// Advances until done.
  Result<> run();
  /// Also after a failure.
  bool done() const;
  /// The length of the tick that `advance` would take now, if it would take one.
  std::optional<double> next_dt() const;
  std::uint64_t ticks_taken() const { return ticks_taken_; }
  /// Each `until` counts with all the ticks that it may take.
  std::uint64_t ticks_planned() const;
  /// Steps that have not come to their end. A `repeat` is one.
  std::size_t steps_left() const { return scenario_.steps.size() - rounds_.front().next; }

  // For a driver with ideas of its own. None of these moves on in the scenario's steps.

  /// Does nothing the second time.
  Result<> start() { return std::exchange(started_, true) ? Result<>() : world_.start(); }
  /// Ticks, and checks the invariants.
  Result<> tick(double dt);
  /// Any step that takes no ticks, such as one of the scenario's `inputs`.
  Result<> perform(const Step& step);
  /// The scenario's own, checked against the definitions in force.
  const std::vector<model::Expression>& invariants() const { return invariants_; }
  /// To be called after the world has been reloaded or restored.
  Result<> refresh();
  /// The entity that a step means by that name.
  std::optional<model::NamedEntity> find(std::string_view name) const;

  // For many runs of one scenario.

  /// A runner of the same scenario over `library`, which is this one's but for the values of constants. It loads
  /// nothing, keeps its saves in memory, and has no entities until `reset`. Several threads may call this at once.
  std::unique_ptr<Runner> fork(model::Library library) const;
  /// Makes a fork what `open` gives for this seed and these overrides, and compiles nothing. `globals` are properties
  /// of the whole registry, which outlive a run, with the values to put back.
  Result<> reset(std::uint64_t seed, const std::vector<Override>& overrides,
                 const std::vector<Assignment>& globals = {});
  /// False once a step has reloaded or restored the world. The next run then needs a new fork.
  bool can_reset() const { return blank_.has_value(); }

 private:
  /// One pass through the scenario's steps, or those of a `repeat`.
  struct Round {
    const std::vector<Step>* steps = nullptr;
    std::size_t next = 0;
    std::uint64_t left = 1;  ///< With this one.
  };

  Runner(const Registry& types, Scenario scenario, const RunOptions& options);

  Result<> prepare(const std::vector<std::string>& overrides, const Loader& loader);
  /// All that a run needs beside its machines.
  Result<> populate(const std::vector<Override>& overrides, const std::vector<Assignment>& globals = {});
  Result<> add_entities();
  Result<> set_entities(const std::vector<Override>& overrides);
  Resolver resolver(core::Report& errors) const;
  /// Checks and compiles it the first time. Null after an error.
  const host::Reading* condition(const syntax::Json& json, core::Report& errors);
  Result<> send(const Step& step);
  Result<> set(const Step& step);
  Result<> expect(const Step& step);
  Result<> save(const Step& step);
  Result<> restore(const Step& step);
  Result<> refresh_after(const Step& step, const Result<ReloadReport>& changed);
  Result<> finish(const Step& step);
  /// Null after the last.
  const Step* next_step() const;
  bool takes_tick(const Step& step) const;
  /// Ends an `until` step, fails it, or lets it take one more tick.
  Result<> look(const Step& step);
  void end_step();
  /// Moves on to a step that has something to do.
  void skip_spent_steps();

  Scenario scenario_;
  std::shared_ptr<FixedDraws> draws_;
  World world_;
  std::optional<Roster> roster_;
  std::vector<Entity> listed_;  ///< By Roster::Listed::place.
  std::vector<model::Expression> invariants_;
  std::map<const syntax::Json*, std::shared_ptr<const host::Reading>> conditions_;  ///< Until the next refresh.
  std::vector<const host::Reading*> invariant_readings_;
  bool machines_have_invariants_ = false;
  std::optional<std::uint64_t> tick_limit_;
  std::optional<Snapshot> blank_;                            ///< Of a fork, without entities.
  std::optional<std::map<std::string, std::string>> saves_;  ///< Of a fork, by path.

  bool started_ = false;
  bool failed_ = false;
  std::vector<Round> rounds_ = {{&scenario_.steps}};  ///< The innermost is last.
  bool waits_ = false;                                ///< The `until` at hand has been found false.
  std::uint64_t ticks_in_step_ = 0;
  std::uint64_t ticks_taken_ = 0;
};

}  // namespace stance::scenario
