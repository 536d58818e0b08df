#include "analysis/shape.hpp"

#include <algorithm>
#include <vector>

namespace stance::analysis {
namespace {

template <class Test>
bool each_destination_has(const model::Transition& transition, Test test) {
  bool result = !transition.targets.empty() || !transition.pick.empty();
  for_each_destination(transition, [&](const std::vector<model::StateIndex>& targets) {
    result = result && std::any_of(targets.begin(), targets.end(), test);
  });
  return result;
}

}  // namespace

std::uint32_t place_among_siblings(const model::Machine& machine, model::StateIndex state) {
  const std::vector<model::StateIndex>& siblings = machine.states[machine.states[state].parent].children;
  return static_cast<std::uint32_t>(std::lower_bound(siblings.begin(), siblings.end(), state) - siblings.begin());
}

bool exclusive(const model::Machine& machine, model::StateIndex first, model::StateIndex second) {
  const model::StateIndex common = model::common_ancestor(machine, first, second);
  return common != first && common != second && !machine.states[common].has_regions;
}

bool rules_out(const model::Machine& machine, const model::Transition& transition, model::StateIndex state) {
  if (transition.to_previous) {
    return transition.source != model::root && machine.contains(transition.source, state);
  }
  return each_destination_has(transition, [&](model::StateIndex target) { return exclusive(machine, target, state); });
}

bool leaves(const model::Machine& machine, const model::Transition& transition, model::StateIndex state) {
  if (state == model::root) {
    return false;
  }
  if (transition.to_previous || (transition.external && transition.has_target())) {
    if (machine.contains(transition.source, state)) {
      return true;
    }
  }
  return each_destination_has(transition, [&](model::StateIndex target) {
    return machine.contains(target, state) || exclusive(machine, target, state);
  });
}

bool can_hold(const model::Machine& machine, const model::Transition& transition) {
  const bool is_tried_often =
      transition.trigger == model::Trigger::polled || transition.trigger == model::Trigger::immediate;
  return is_tried_often && transition.hold && !transition.external && !transition.targets.empty() &&
         std::none_of(transition.targets.begin(), transition.targets.end(), [&](model::StateIndex target) {
           return machine.contains(target, transition.source) || exclusive(machine, target, transition.source);
         });
}

bool is_skipped_below(const model::Machine& machine, const model::Transition& holder, const model::Transition& later) {
  return !later.pick.empty() || !later.has_target() ||
         std::any_of(holder.targets.begin(), holder.targets.end(),
                     [&](model::StateIndex held) { return leaves(machine, later, held); });
}

std::string text_of(const model::Expression& expression, const model::Node& node) {
  return node.begin < node.end && node.end <= expression.text.size()
             ? expression.text.substr(node.begin, node.end - node.begin)
             : expression.text;
}

std::string trigger_text(const model::Library& library, const model::Transition& transition) {
  if (transition.is_timer()) {
    const std::string& duration = transition.duration.text;
    const bool is_number = duration.find_first_not_of("0123456789.") == std::string::npos;
    return (transition.trigger == model::Trigger::after ? "after " : "every ") + duration + (is_number ? " s" : "");
  }
  std::string text = transition.trigger == model::Trigger::immediate ? "immediate" : "";
  const auto add_event = [&](const std::string& name) { text += (text.empty() ? "on " : ", ") + name; };
  for (const model::EventIndex event : transition.events) {
    add_event(library.events[event].name);
  }
  if (transition.on_done) {
    add_event("$done");
  }
  return text;
}

}  // namespace stance::analysis
