// Questions about a machine that its structure alone answers.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "model/library.hpp"

namespace stance::analysis {

std::uint32_t place_among_siblings(const model::Machine& machine, model::StateIndex state);

/// Whether the two are never active together.
bool exclusive(const model::Machine& machine, model::StateIndex first, model::StateIndex second);

/// Whether `state` is sure to be inactive once the transition has been taken, or while it holds.
bool rules_out(const model::Machine& machine, const model::Transition& transition, model::StateIndex state);

/// Whether taking the transition while `state` is active is sure to leave it, even if to enter it again.
bool leaves(const model::Machine& machine, const model::Transition& transition, model::StateIndex state);

/// Whether it holds when its targets are active, and they can be.
bool can_hold(const model::Machine& machine, const model::Transition& transition);

/// Whether `later` is not even tried while `holder`, above it, holds.
bool is_skipped_below(const model::Machine& machine, const model::Transition& holder, const model::Transition& later);

/// Calls `visit` with each list of targets: `to`, or that of each entry of `pick`.
template <class Visit>
void for_each_destination(const model::Transition& transition, const Visit& visit) {
  if (!transition.targets.empty()) {
    visit(transition.targets);
  }
  for (const model::PickEntry& entry : transition.pick) {
    visit(entry.targets);
  }
}

/// Also those inside `then` and `else`.
template <class Visit>
void for_each_action(const model::Actions& actions, const Visit& visit) {
  for (const model::Action& action : actions) {
    visit(action);
    for_each_action(action.then_actions, visit);
    for_each_action(action.else_actions, visit);
  }
}

/// Where in a machine something is written.
struct Scope {
  model::StateIndex state = model::root;
  model::TransitionIndex transition = model::no_index;
};

/// Calls `visit(action, scope)` for every action of the machine.
template <class Visit>
void for_each_action(const model::Machine& machine, const Visit& visit) {
  for (model::StateIndex index = 0; index < machine.states.size(); ++index) {
    const model::State& state = machine.states[index];
    for (const model::Actions* block : {&state.enter, &state.update, &state.exit}) {
      for_each_action(*block, [&](const model::Action& action) { visit(action, Scope{index}); });
    }
    for (const model::TransitionIndex transition : state.transitions) {
      for_each_action(machine.transitions[transition].actions, [&](const model::Action& action) {
        visit(action, Scope{index, transition});
      });
    }
  }
}

/// In the order in which they are evaluated; not those of `then` and `else`.
template <class Visit>
void for_each_own_expression(const model::Action& action, const Visit& visit) {
  for (const model::Expression* expression : {&action.value, &action.delay}) {
    if (!expression->empty()) {
      visit(*expression);
    }
  }
  for (const model::Expression& argument : action.arguments) {
    visit(argument);
  }
}

/// Those that are absent are visited too, as empty ones.
template <class Visit>
void for_each_expression(const model::Machine& machine, const Visit& visit) {
  for (const model::Computed& computed : machine.computed) {
    visit(computed.value);
  }
  for (const model::Expression& invariant : machine.invariants) {
    visit(invariant);
  }
  for (const model::Transition& transition : machine.transitions) {
    visit(transition.guard);
    visit(transition.duration);
    for (const model::PickEntry& entry : transition.pick) {
      visit(entry.weight);
    }
  }
  for_each_action(machine,
                  [&](const model::Action& action, Scope /*scope*/) { for_each_own_expression(action, visit); });
}

/// Whether the part of an expression, or a computed value that it uses, has a node that passes.
template <class Test>
bool reads(const model::Machine& machine, const model::Expression& expression, const model::Node& part, Test test) {
  std::vector<std::pair<const model::Expression*, const model::Node*>> waiting{{&expression, &part}};
  while (!waiting.empty()) {
    const auto [owner, node] = waiting.back();
    waiting.pop_back();
    if (test(*node)) {
      return true;
    }
    if (node->op == model::Op::computed && node->operands.empty()) {
      const model::Expression& value = machine.computed[node->index].value;
      waiting.emplace_back(&value, &value.root());
    }
    for (const std::uint32_t operand : node->operands) {
      waiting.emplace_back(owner, &owner->nodes[operand]);
    }
  }
  return false;
}

/// The text of one part of an expression.
std::string text_of(const model::Expression& expression, const model::Node& node);

/// As an author would say it: "on hit, stun", "after 2 s", "immediate"; empty for a polled transition.
std::string trigger_text(const model::Library& library, const model::Transition& transition);

}  // namespace stance::analysis
