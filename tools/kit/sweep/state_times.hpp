// How long entities spend in each state.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "model/machine.hpp"
#include "stance/world.hpp"

namespace stance::sweep {

/// States of which at most one is active at a time: a machine's, or those of one of its regions. Each is a leaf, a
/// sequence, or a state with regions.
struct Layer {
  double whole = 0;  ///< The seconds that the machine's entities lived, added up.
  std::map<std::string, double> seconds;
};

/// By "MACHINE" or "MACHINE: REGION".
using StateTimes = std::map<std::string, Layer>;

void add_to(StateTimes& sum, const StateTimes& more);

class StateClock {
 public:
  /// Before a tick. Its time goes to the states that are active as it begins.
  void count(const World& world, double dt);
  /// All that has been counted since the last call.
  StateTimes take();

 private:
  struct Counted {
    std::shared_ptr<const model::Machine> machine;
    std::vector<double> seconds;  ///< By state.
  };

  void settle(Counted& counted);

  std::vector<Counted> machines_;
  StateTimes times_;
};

}  // namespace stance::sweep
