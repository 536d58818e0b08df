// The one way to visit a machine's actions and expressions.
#pragma once

#include <set>
#include <utility>
#include <vector>

#include "model/machine.hpp"

namespace stance::model {

/// Where in a machine something is written.
struct Site {
  StateIndex state = root;
  TransitionIndex transition = no_index;
  std::uint32_t named_action = no_index;  ///< Then `state` is the root, and says nothing of where it runs.
};

/// Calls `visit(actions, site)` for each `enter`, task, `update`, `exit`, `do` and named action, empty ones too.
template <class Visit>
void for_each_block(const Machine& machine, const Visit& visit) {
  for (StateIndex index = 0; index < machine.states.size(); ++index) {
    const State& state = machine.states[index];
    for (const Actions* block : {&state.enter, &state.task, &state.update, &state.exit}) {
      visit(*block, Site{index});
    }
    for (const TransitionIndex transition : state.transitions) {
      visit(machine.transitions[transition].actions, Site{index, transition});
    }
  }
  for (const std::uint32_t index : machine.callees_first) {
    visit(machine.actions[index].body, Site{root, no_index, index});
  }
}

/// Also those inside `then`, `else` and a loop; but not those of the named actions that they run.
template <class Visit>
void for_each_action(const Actions& actions, const Visit& visit) {
  for (const Action& action : actions) {
    visit(action);
    for_each_action(action.then_actions, visit);
    for_each_action(action.else_actions, visit);
  }
}

/// The same, and then those of the named actions that they may come to run. `seen` has the named actions to pass over,
/// and gains the others, so each is visited once.
template <class Visit>
void for_each_action_run(const Machine& machine, const Actions& actions, std::set<std::uint32_t>& seen,
                         const Visit& visit) {
  for (std::vector<const Actions*> waiting{&actions}; !waiting.empty();) {
    const Actions& block = *waiting.back();
    waiting.pop_back();
    for_each_action(block, [&](const Action& action) {
      visit(action);
      if (action.kind == ActionKind::run && seen.insert(action.index).second) {
        waiting.push_back(&machine.actions[action.index].body);
      }
    });
  }
}

/// Calls `visit(action, site)` for every action of the machine.
template <class Visit>
void for_each_action(const Machine& machine, const Visit& visit) {
  for_each_block(machine, [&](const Actions& block, Site site) {
    for_each_action(block, [&](const Action& action) { visit(action, site); });
  });
}

/// Those that it has, in the order in which they are evaluated; not those of `then` and `else`.
template <class Visit>
void for_each_expression(const Action& action, const Visit& visit) {
  for (const Expression* expression : {&action.value, &action.delay}) {
    if (!expression->empty()) {
      visit(*expression);
    }
  }
  for (const Expression& argument : action.arguments) {
    visit(argument);
  }
}

/// Those that decide whether it is enabled: the guard, and those of each entry. Absent ones are visited as empty ones.
template <class Visit>
void for_each_condition(const Transition& transition, const Visit& visit) {
  visit(transition.guard);
  for (const PickEntry& entry : transition.pick) {
    visit(entry.condition);
    visit(entry.weight);
  }
}

/// Absent guards, durations and weights are visited as empty ones.
template <class Visit>
void for_each_expression(const Machine& machine, const Visit& visit) {
  for (const Computed& computed : machine.computed) {
    visit(computed.value);
  }
  for (const Computed& function : machine.functions) {
    visit(function.value);
  }
  for (const Expression& invariant : machine.invariants) {
    visit(invariant);
  }
  for (const Expression& goal : machine.always_reachable) {
    visit(goal);
  }
  for (const Transition& transition : machine.transitions) {
    visit(transition.duration);
    for_each_condition(transition, visit);
  }
  for_each_action(machine, [&](const Action& action, Site /*site*/) { for_each_expression(action, visit); });
}

/// Calls `visit` with each list of targets: `to`, or that of each entry of `pick`.
template <class Visit>
void for_each_destination(const Transition& transition, const Visit& visit) {
  if (!transition.targets.empty()) {
    visit(transition.targets);
  }
  for (const PickEntry& entry : transition.pick) {
    visit(entry.targets);
  }
}

/// Whether a node whose role is `read` or `call` reads this entity, as `x` and `self.x` do.
inline bool reads_own(const Expression& expression, const Node& node) {
  return node.operands.empty() || expression.nodes[node.operands.front()].op == Op::self;
}

/// Whether the part of an expression, or a computed value of its own that it uses, has a node that passes.
template <class Test>
bool reads(const Machine& machine, const Expression& expression, const Node& part, Test test) {
  std::vector<std::pair<const Expression*, const Node*>> waiting{{&expression, &part}};
  while (!waiting.empty()) {
    const auto [owner, node] = waiting.back();
    waiting.pop_back();
    if (test(*node)) {
      return true;
    }
    if ((node->op == Op::computed || node->op == Op::function) && reads_own(*owner, *node)) {
      const Expression& value = computed_of(machine, *node).value;
      waiting.emplace_back(&value, &value.root());
    }
    for (const std::uint32_t operand : node->operands) {
      waiting.emplace_back(owner, &owner->nodes[operand]);
    }
  }
  return false;
}

}  // namespace stance::model
