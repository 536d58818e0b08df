// Visits to the parts of a machine.
#pragma once

#include "model/machine.hpp"

namespace stance::program {

/// Calls `visit` on each action, those inside branches too.
template <class Visit>
void for_each_action(const model::Actions& actions, const Visit& visit) {
  for (const model::Action& action : actions) {
    visit(action);
    for_each_action(action.then_actions, visit);
    for_each_action(action.else_actions, visit);
  }
}

template <class Visit>
void for_each_action(const model::Machine& machine, const Visit& visit) {
  for (const model::State& state : machine.states) {
    for_each_action(state.enter, visit);
    for_each_action(state.update, visit);
    for_each_action(state.exit, visit);
  }
  for (const model::Transition& transition : machine.transitions) {
    for_each_action(transition.actions, visit);
  }
}

/// The action's own expressions, empty ones too.
template <class Visit>
void for_each_expression(const model::Action& action, const Visit& visit) {
  visit(action.value);
  visit(action.delay);
  for (const model::Expression& argument : action.arguments) {
    visit(argument);
  }
}

/// Whether a `var`, `member`, `computed` or `in` node reads this entity, as `x` and `self.x` do.
inline bool reads_own(const model::Expression& expression, const model::Node& node) {
  return node.operands.empty() || expression.nodes[node.operands.front()].op == model::Op::self;
}

}  // namespace stance::program
