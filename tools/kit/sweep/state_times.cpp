#include "kit/sweep/state_times.hpp"

#include <utility>

#include "kit/inspection/inspection.hpp"

namespace stance::sweep {

void add_to(StateTimes& sum, const StateTimes& more) {
  for (const auto& [title, layer] : more) {
    Layer& total = sum[title];
    total.whole += layer.whole;
    for (const auto& [state, seconds] : layer.seconds) {
      total.seconds[state] += seconds;
    }
  }
}

void StateClock::count(const World& world, double dt) {
  const auto& loaded = host::library_of(world).machines;
  machines_.resize(std::max(machines_.size(), loaded.size()));
  for (model::MachineIndex index = 0; index < loaded.size(); ++index) {
    Counted& counted = machines_[index];
    if (counted.machine != loaded[index]) {
      settle(counted);
      counted = {loaded[index], std::vector<double>(loaded[index]->states.size())};
    }
    const std::vector<std::size_t> entities = inspection::census(world, host::handle_of(world, index));
    for (std::size_t state = 0; state < entities.size(); ++state) {
      counted.seconds[state] += static_cast<double>(entities[state]) * dt;
    }
  }
}

StateTimes StateClock::take() {
  for (Counted& counted : machines_) {
    settle(counted);
  }
  return std::exchange(times_, {});
}

void StateClock::settle(Counted& counted) {
  const Counted done = std::exchange(counted, {});
  if (!done.machine || done.seconds[model::root] == 0) {
    return;
  }
  const model::Machine& machine = *done.machine;
  std::vector<Layer*> layers(machine.states.size());  // For the children of each state.
  for (model::StateIndex index = 0; index < machine.states.size();) {
    const model::State& state = machine.states[index];
    const bool is_top = index == model::root || machine.states[state.parent].has_regions;
    const bool is_folded = !is_top && state.sequence != model::State::Sequence::no;
    if (!is_top) {
      layers[index] = layers[state.parent];
      if ((state.children.empty() || state.has_regions || is_folded) && done.seconds[index] > 0) {
        layers[index]->seconds[path_of(machine, index)] += done.seconds[index];
      }
    } else if (!state.children.empty() && !state.has_regions) {
      layers[index] = &times_[machine.name + (index == model::root ? "" : ": " + path_of(machine, index))];
      layers[index]->whole += done.seconds[model::root];
    }
    index = is_folded ? state.end : index + 1;
  }
}

}  // namespace stance::sweep
