// The world that is being verified, with its inputs and invariants made ready to be used millions of times.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "kit/scenario/runner.hpp"
#include "kit/verify/choices.hpp"
#include "kit/verify/relevance.hpp"
#include "kit/verify/verify.hpp"
#include "world/host.hpp"
#include "world/tasks.hpp"

namespace stance::verify {

/// A Listener that needs only the methods that it has a use for.
class Witness : public runtime::Listener {
 public:
  void exited(const runtime::Actor& /*actor*/, model::StateIndex /*state*/) override {}
  void rejected(const runtime::Actor& /*actor*/, model::TransitionIndex /*transition*/,
                program::Reason /*reason*/) override {}
  void received(const runtime::Actor& /*actor*/, const runtime::Event& /*event*/) override {}
  void logged(runtime::Row /*row*/, LogLevel /*level*/, std::string_view /*text*/) override {}
};

Remark remark_at(core::Location where, std::string text);

class Subject {
 public:
  struct Invariant {
    const model::Expression* condition = nullptr;
    model::MachineIndex machine = model::no_index;  ///< no_index for one of the scenario's.
    std::uint32_t place = 0;                        ///< In its array.
    std::shared_ptr<runtime::Executable> code;      ///< Only for one of the scenario's.
  };

  /// A condition of `always_reachable`.
  struct Goal {
    const model::Expression* condition = nullptr;
    model::MachineIndex machine = model::no_index;  ///< no_index for one of the scenario's.
    std::shared_ptr<runtime::Executable> code;
  };

  struct TaskEnd {
    runtime::Row row;
    host::RunningTask task;
    bool succeeds = true;
  };

  /// Its entities have not started.
  static Result<std::unique_ptr<Subject>> open(const Registry& types, const std::string& path, const Options& options);

  explicit Subject(std::unique_ptr<scenario::Runner> runner);
  ~Subject();
  Subject(const Subject&) = delete;
  Subject& operator=(const Subject&) = delete;

  World& world() const { return runner_->world(); }
  host::Host& host() const { return host::Host::of(world()); }
  const scenario::Scenario& scenario() const { return runner_->scenario(); }
  const Cells& cells() const { return cells_; }
  const Relevance& relevance() const { return relevance_; }
  const std::vector<Invariant>& invariants() const { return invariants_; }
  /// The machines', in the order loaded, and then the scenario's.
  const std::vector<Goal>& goals() const { return goals_; }
  /// The file that its types are from; empty if they are the program's.
  const std::string& manifest() const { return manifest_; }
  Choices& choices() { return choices_; }

  /// The witness must stay for as long as the world ticks.
  void listen(Witness& witness) { host().engine.listener = &witness; }

  /// Inputs are numbered. 0 is none; then come the scenario's; then the success and the failure of each running task.
  std::uint32_t count_inputs() const;
  std::optional<TaskEnd> task_end(std::uint32_t input) const;
  /// False if it cannot be done, as to an entity that is gone.
  bool apply(std::uint32_t input);
  void tick() { world().tick(scenario().dt); }
  /// If the invariant is false or faults: the first entity for which it does, or `none` for one of the scenario's.
  std::optional<Entity> find_breach(const Invariant& invariant) const;
  /// False if it faults. `row` is empty for one of the scenario's.
  bool is_met(const Goal& goal, runtime::Row row) const;

 private:
  struct Setting {
    Entity entity;
    VarId var;
    Value value;
  };
  struct Input {
    std::vector<Setting> settings;
    scenario::Message message;
    EventId event;
    double delay = 0;
    bool is_left_out = false;
  };

  std::vector<TaskEnd> task_ends() const;
  Result<> prepare();
  void add_input(const scenario::Step& step, scenario::Resolver& names, Premises& premises);
  /// `pool` is null for one of the scenario's.
  std::shared_ptr<runtime::Executable> compile(const model::Expression& condition, runtime::Pool* pool) const;
  void add_invariants();
  void add_goals();
  void add_starting_values(const runtime::Pool& pool, Premises& premises) const;

  Observer tracer_;  ///< Hears nothing, but makes the world run the code that tells its Listener all.
  Relevance relevance_;
  Choices choices_{relevance_};
  std::unique_ptr<scenario::Runner> runner_;
  Cells cells_;
  std::vector<Input> inputs_;
  std::vector<Invariant> invariants_;
  std::vector<model::Expression> scenario_goals_;
  std::vector<Goal> goals_;
  std::optional<BlindSpot> property_input_;
  std::string manifest_;
};

}  // namespace stance::verify
