// unreachable-state.
#include <algorithm>
#include <utility>

#include "kit/lint/logic/reasoner.hpp"
#include "kit/lint/rules/review.hpp"

namespace stance::lint {
namespace {

/// Finds the states that can be entered, as if every transition that is not dead could be taken.
class Reach {
 public:
  explicit Reach(const Review& review) : review_(review), machine_(review.machine()), marks_(machine_.states.size()) {
    for (StateIndex state = 0; state < machine_.states.size(); ++state) {
      if (machine_.states[state].has_regions) {
        marks_[state].regions_to_enter = machine_.states[state].children;
      }
    }
  }

  /// Enters a state from outside, as `change_state` does, and goes on from there.
  void spread_from(StateIndex state) {
    if (state == model::root) {
      enter_by_default(state);
    } else {
      enter({}, {&state, 1});
    }
    while (!waiting_.empty()) {
      const StateIndex source = waiting_.back();
      waiting_.pop_back();
      for (const TransitionIndex index : machine_.states[source].transitions) {
        if (!review_.is_dead(index)) {
          take(machine_.transitions[index]);
        }
      }
    }
  }

  bool has_reached(StateIndex state) const { return marks_[state].reached; }

 private:
  struct Marks {
    bool reached = false;
    bool by_default = false;  ///< Entered with no target below it.
    bool resumed = false;     ///< The target of a shallow `resume`.
    std::vector<StateIndex> regions_to_enter;
  };

  void take(const Transition& transition) {
    const auto go_to = [&](const std::vector<StateIndex>& targets) {
      enter(transition, targets);
      for (const StateIndex target : targets) {
        if (transition.resume == model::Resume::shallow) {
          resume(target);
        }
      }
    };
    go_to(transition.targets);
    for (std::size_t entry = 0; entry < transition.pick.size(); ++entry) {
      Reasoner reasoner(review_.outline());
      if (transition.is_best ? !review_.is_dead(transition.pick[entry])
                             : !reasoner.logic().impossible(reasoner.may_choose(transition, entry, {}))) {
        go_to(transition.pick[entry].targets);
      }
    }
  }

  /// Of what is active, only the source and its ancestors are known.
  void enter(const Transition& transition, model::Targets targets) {
    const auto is_active = [&](StateIndex state) { return machine_.contains(state, transition.source); };
    for (const StateIndex target : targets) {
      enter_by_default(target);
    }
    for_each_branch(machine_, transition, targets, is_active, [&](StateIndex branch) {
      bool leads_to_target = false;
      for (const StateIndex target : targets) {
        leads_to_target = leads_to_target || machine_.contains(branch, target);
        for (StateIndex above = machine_.states[target].parent; machine_.contains(branch, above);
             above = machine_.states[above].parent) {
          reach(above);
          enter_other_regions(above, targets);
        }
      }
      if (!leads_to_target) {
        enter_by_default(branch);
      }
    });
  }

  void enter_other_regions(StateIndex parent, model::Targets targets) {
    for (const StateIndex region : std::exchange(marks_[parent].regions_to_enter, {})) {
      if (std::any_of(targets.begin(), targets.end(),
                      [&](StateIndex target) { return machine_.contains(region, target); })) {
        marks_[parent].regions_to_enter.push_back(region);
      } else {
        enter_by_default(region);
      }
    }
  }

  void enter_by_default(StateIndex state) {
    if (std::exchange(marks_[state].by_default, true)) {
      return;
    }
    reach(state);
    if (machine_.states[state].initial != model::no_index) {
      enter_by_default(machine_.states[state].initial);
    }
    enter_other_regions(state, {});
  }

  /// The child that it had last is entered with no target below it.
  void resume(StateIndex state) {
    if (!std::exchange(marks_[state].resumed, true)) {
      for (const StateIndex child : machine_.states[state].children) {
        if (marks_[child].reached) {
          enter_by_default(child);
        }
      }
    }
  }

  void reach(StateIndex state) {
    if (!std::exchange(marks_[state].reached, true)) {
      waiting_.push_back(state);
      if (state != model::root && marks_[machine_.states[state].parent].resumed) {
        enter_by_default(state);
      }
    }
  }

  const Review& review_;
  const model::Machine& machine_;
  std::vector<Marks> marks_;
  std::vector<StateIndex> waiting_;
};

/// For each state, a transition from outside that leads into it, or no_index.
std::vector<TransitionIndex> one_way_into_each(const model::Machine& machine) {
  std::vector<TransitionIndex> ways(machine.states.size(), model::no_index);
  for (TransitionIndex index = 0; index < machine.transitions.size(); ++index) {
    const Transition& transition = machine.transitions[index];
    for_each_destination(transition, [&](const std::vector<StateIndex>& targets) {
      for (StateIndex state : targets) {
        for (; !machine.contains(state, transition.source); state = machine.states[state].parent) {
          ways[state] = std::min(ways[state], index);
        }
      }
    });
  }
  return ways;
}

/// no_index unless it is a step, and not the first.
StateIndex step_before(const model::Machine& machine, StateIndex state) {
  const model::State& parent = machine.states[machine.states[state].parent];
  return machine.states[state].is_step && parent.initial != state
             ? parent.children[place_among_siblings(machine, state) - 1]
             : model::no_index;
}

std::string why_unreachable(const Review& review, const Reach& reach, StateIndex state, TransitionIndex way_in) {
  const model::Machine& machine = review.machine();
  if (const StateIndex before = step_before(machine, state); before != model::no_index) {
    return "the step before it, on " + line_text(machine.states[before].where, machine.states[state].where) +
           ", never goes on to the next";
  }
  if (machine.states[state].is_step) {
    return "every way into its sequence names a later step";
  }
  if (way_in == model::no_index) {
    return machine.states[machine.states[state].parent].initial == state
               ? "it is initial, but every way into its parent names another child"
               : "no transition leads to it";
  }
  const Transition& way = machine.transitions[way_in];
  return "the transition to it on " + line_text(way.where, machine.states[state].where) +
         (reach.has_reached(way.source) ? " never goes there" : " is in a state that is unreachable too");
}

}  // namespace

void check_reach(Review& review) {
  const model::Machine& machine = review.machine();
  const auto finding_for = [&](StateIndex state) {
    return Finding{Warning::unreachable_state, machine.states[state].where, {state}, {}, {},
                   machine.states[state].name};
  };
  Reach reach(review);
  reach.spread_from(model::root);
  // Where the warning is allowed, C++ is taken to enter the state, so what follows from it is reached.
  for (StateIndex state = 1; state < machine.states.size(); ++state) {
    if (!reach.has_reached(state) && is_written(machine, machine.states[state]) && review.allows(finding_for(state))) {
      reach.spread_from(state);
    }
  }
  const std::vector<TransitionIndex> ways_in = one_way_into_each(machine);
  for (StateIndex state = 1; state < machine.states.size(); ++state) {
    // Of steps that follow each other, the first says it all.
    const StateIndex before = step_before(machine, state);
    if (!reach.has_reached(state) && is_written(machine, machine.states[state]) &&
        reach.has_reached(before != model::no_index ? before : machine.states[state].parent)) {
      Finding finding = finding_for(state);
      finding.message =
          "nothing can reach " + review.name_of(state) + ": " + why_unreachable(review, reach, state, ways_in[state]);
      finding.help = before != model::no_index ? "give that step a way to \"$next\", or remove the steps after it"
                                               : "add a transition to it, or remove it";
      review.report(std::move(finding));
    }
  }
}

}  // namespace stance::lint
