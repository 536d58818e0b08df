// Which states a picture shows, and what stands in it for the others.
#pragma once

#include <algorithm>
#include <vector>

#include "kit/graph/graph.hpp"
#include "model/moves.hpp"

namespace stance::graph {

class View {
 public:
  View(const model::Machine& machine, const GraphOptions& options)
      : machine_(machine), focus_(options.state), drawn_as_(machine.states.size()), is_folded_(machine.states.size()) {
    std::vector<std::uint64_t> depths(machine.states.size());
    for (model::StateIndex state = 0; state < machine.states.size(); ++state) {
      const model::StateIndex parent = machine.states[state].parent;
      const bool is_below = state != focus_ && is_inside(state);
      depths[state] = is_below ? depths[parent] + 1 : 0;
      drawn_as_[state] = depths[state] > options.depth ? drawn_as_[parent] : state;
      is_folded_[state] = is_below && depths[state] == options.depth && !machine.states[state].children.empty();
    }
  }

  model::StateIndex focus() const { return focus_; }
  bool is_inside(model::StateIndex state) const { return machine_.contains(focus_, state); }
  /// Whether it is drawn without its children.
  bool is_folded(model::StateIndex state) const { return is_folded_[state]; }
  /// The folded state that hides it, or else itself.
  model::StateIndex drawn_as(model::StateIndex state) const { return drawn_as_[state]; }
  bool is_hidden(model::StateIndex state) const { return drawn_as_[state] != state; }
  bool is_shown(model::StateIndex state) const { return is_inside(state) && !is_hidden(state); }

  /// Whether going to `target` enters the focus: it is inside, or above with only initial states and regions between.
  bool leads_inside(model::StateIndex target) const {
    model::StateIndex state = focus_;
    while (state > target &&
           (machine_.is_region(state) || machine_.states[machine_.states[state].parent].initial == state)) {
      state = machine_.states[state].parent;
    }
    return state == target || is_inside(target);
  }

  /// Whether it is a transition of a state around the focus that, by going to `targets`, leaves the focus.
  bool takes_out(const model::Transition& transition, model::Targets targets) const {
    return transition.source != focus_ && machine_.contains(transition.source, focus_) &&
           (transition.to_previous ? leaves(machine_, transition, focus_)
                                   : leaves(machine_, transition, targets, focus_));
  }

  /// Whether going to `targets` is drawn. It is not, if all of it happens outside or within one folded state.
  bool shows(const model::Transition& transition, model::Targets targets) const {
    const model::StateIndex source = transition.source;
    if (!is_inside(source)) {
      return takes_out(transition, targets) ||
             std::any_of(targets.begin(), targets.end(), [&](model::StateIndex each) { return leads_inside(each); });
    }
    return !is_hidden(source) || std::any_of(targets.begin(), targets.end(), [&](model::StateIndex each) {
      return !is_hidden(each) || drawn_as(each) != drawn_as(source);
    });
  }

 private:
  const model::Machine& machine_;
  model::StateIndex focus_;
  std::vector<model::StateIndex> drawn_as_;
  std::vector<bool> is_folded_;
};

}  // namespace stance::graph
