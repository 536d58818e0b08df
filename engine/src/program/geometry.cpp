#include "program/geometry.hpp"

#include <algorithm>

namespace stance::program {
namespace {

/// Whether the two can never be active together.
bool are_exclusive(const model::Machine& machine, StateIndex first, StateIndex second) {
  const StateIndex meeting = model::common_ancestor(machine, first, second);
  return meeting != first && meeting != second && !machine.states[meeting].has_regions;
}

bool would_leave(const model::Machine& machine, const model::Transition& transition, StateIndex active) {
  if (transition.to_previous || transition.external) {
    const StateIndex domain = transition.to_previous ? trail_owner(machine, transition.source)
                                                     : external_domain(machine, transition.source, transition.targets);
    return domain != active && machine.contains(domain, active);
  }
  return std::any_of(transition.targets.begin(), transition.targets.end(), [&](StateIndex target) {
    return machine.contains(target, active) || are_exclusive(machine, target, active);
  });
}

}  // namespace

StateIndex child_toward(const model::Machine& machine, StateIndex ancestor, StateIndex state) {
  while (machine.states[state].parent != ancestor) {
    state = machine.states[state].parent;
  }
  return state;
}

StateIndex external_domain(const model::Machine& machine, StateIndex source, std::span<const StateIndex> targets) {
  StateIndex domain = trail_owner(machine, source);
  const auto is_below = [&](StateIndex target) { return target != domain && machine.contains(domain, target); };
  while (domain != model::root &&
         (machine.states[domain].has_regions || !std::all_of(targets.begin(), targets.end(), is_below))) {
    domain = machine.states[domain].parent;
  }
  return domain;
}

StateIndex trail_owner(const model::Machine& machine, StateIndex source) {
  return source == model::root ? source : machine.states[source].parent;
}

bool may_hold(const model::Machine& machine, const model::Transition& transition) {
  const bool recurs = transition.trigger == model::Trigger::polled || transition.trigger == model::Trigger::immediate;
  return recurs && transition.hold && !transition.external && !transition.targets.empty() &&
         std::none_of(transition.targets.begin(), transition.targets.end(), [&](StateIndex target) {
           return machine.contains(target, transition.source) || are_exclusive(machine, target, transition.source);
         });
}

bool is_kept_back(const model::Machine& machine, const model::Transition& holding, const model::Transition& later) {
  return !later.has_target() || !later.pick.empty() ||
         std::any_of(holding.targets.begin(), holding.targets.end(),
                     [&](StateIndex held) { return would_leave(machine, later, held); });
}

}  // namespace stance::program
