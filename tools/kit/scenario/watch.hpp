// A Watcher for a running scenario, which also follows the definitions written inside it.
#pragma once

#include <optional>
#include <string>

#include "kit/scenario/scenario.hpp"
#include "snapshot/watcher.hpp"

namespace stance::scenario {

class ScenarioWatch {
 public:
  /// Both must outlive it.
  ScenarioWatch(World& world, const Scenario& scenario, WatchOptions options = {});
  ScenarioWatch(const ScenarioWatch&) = delete;
  ScenarioWatch& operator=(const ScenarioWatch&) = delete;

  /// These are as Watcher's.
  std::optional<Result<ReloadReport>> poll() { return files_.poll(); }
  const Error& error() const { return files_.error(); }

  /// The keys of the scenario whose edits this run cannot take, as in "'dt' and 'steps'"; or empty.
  const std::string& not_taken() const { return not_taken_; }

 private:
  Result<snapshot::Holder::Version> read_again(const model::ReadFile& read);

  World& world_;
  const Scenario& scenario_;
  snapshot::FileWatch files_;
  std::string not_taken_;
};

}  // namespace stance::scenario
