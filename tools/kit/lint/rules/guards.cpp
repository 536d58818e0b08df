// impossible-guard, shadowed-transition, starved-transition, empty-transition, losing-entry and polled-chance.
// Timers that shadow each other are in timers.cpp.
#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "core/text.hpp"
#include "kit/lint/logic/reasoner.hpp"
#include "kit/lint/rules/review.hpp"
#include "kit/lint/rules/rivals.hpp"
#include "model/keys.hpp"
#include "model/name_lookup.hpp"

namespace stance::lint {
namespace {

/// Whether settling can do anything, and so change values between the turns of a state and of its children.
bool settling_can_act(const model::Library& library, const model::Machine& machine) {
  bool acts = std::any_of(machine.transitions.begin(), machine.transitions.end(), [](const Transition& transition) {
    return transition.trigger == Trigger::immediate || transition.on_done;
  });
  for_each_action(machine, [&](const Action& action, model::Site /*site*/) {
    const core::Function* called =
        action.kind == ActionKind::call ? &function_of(library, machine, action.index) : nullptr;
    acts =
        acts || action.kind == ActionKind::raise || (called != nullptr && called->takes_context && !called->cosmetic);
  });
  return acts || std::any_of(machine.states.begin(), machine.states.end(),
                             [](const model::State& state) { return !state.defers.empty() || !state.task.empty(); });
}

/// A random draw whose odds take no account of `dt`.
const model::Node* unscaled_draw(const model::Machine& machine, const Expression& guard) {
  const auto is_dt = [](const model::Node& node) { return node.op == Op::dt; };
  const bool guard_reads_dt = !guard.empty() && reads(machine, guard, guard.root(), is_dt);
  for (const model::Node& node : guard.nodes) {
    // A number is compared with something, which may be where `dt` comes in.
    if (model::role_of(node.op) == Role::draw &&
        !(core::is_number(node.type.kind) ? guard_reads_dt : reads(machine, guard, node, is_dt))) {
      return &node;
    }
  }
  return nullptr;
}

/// A transition that keeps another from being taken, and when it does.
struct Obstacle {
  TransitionIndex transition = 0;
  Formula when = Formula::never;
};

/// What stands between an occasion and one transition, and what is known when its turn comes.
struct Approach {
  Situation situation;
  std::vector<Obstacle> obstacles;
};

/// Checks the transitions of one state.
class GuardCheck {
 public:
  GuardCheck(Review& review, const Rivals& rivals, StateIndex state, bool settling_acts)
      : review_(review),
        machine_(review.machine()),
        rivals_(rivals),
        state_(state),
        settling_acts_(settling_acts),
        reasoner_(review.outline()),
        logic_(reasoner_.logic()),
        inside_(reasoner_.inside(state)) {}

  void check(TransitionIndex index) {
    const Transition& transition = machine_.transitions[index];
    if (review_.is_dead(index) || report_impossible(index) || report_transient(index) || report_shadowed(index)) {
      return;
    }
    report_empty(index);
    report_losers(index);
    if (transition.trigger == Trigger::polled) {
      report_starved(index);
      report_chance(index);
    }
  }

 private:
  bool report_impossible(TransitionIndex index) {
    const Transition& transition = machine_.transitions[index];
    if (!logic_.impossible(reasoner_.enabled(transition, inside_))) {
      return false;
    }
    Finding finding = review_.about(index, Warning::impossible_guard, "no weight of this pick is ever above zero",
                                    "a pick whose weights are all 0 is not enabled");
    if (transition.is_best) {
      finding.message = "no entry of this `best` ever takes part";
      finding.help = "a `best` is not enabled if the `if` of each entry is false, or if a score faults";
    }
    if (logic_.impossible(reasoner_.passes(transition.guard, inside_))) {
      if (logic_.impossible(reasoner_.evaluate(transition.guard, inside_).ok)) {
        return true;  // That is a certain fault, and is reported as one.
      }
      const bool true_elsewhere = logic_.possible(reasoner_.passes(transition.guard, {}));
      finding.message = core::quote(transition.guard.text) + " is never true" +
                        (true_elsewhere ? " while " + review_.name_of(state_) + " is active" : "");
      finding.help = transition.shorthand == model::Shorthand::none
                         ? "no values make it true, so the transition is never taken"
                         : "no values make it true, so this " + noun_for(transition) + " does nothing";
      finding.where = transition.guard.where;
    }
    review_.report_dead(std::move(finding));
    return true;
  }

  /// Immediate transitions that always leave the state give its other transitions no occasion.
  bool report_transient(TransitionIndex index) {
    if (machine_.transitions[index].trigger == Trigger::immediate) {
      return false;
    }
    if (!has_sought_exit_) {
      has_sought_exit_ = true;
      Approach approach{inside_, {}};
      add_leading(approach, state_, {Trigger::immediate});
      if (logic_.impossible(gets_past(approach.obstacles))) {
        certain_exit_ = approach.obstacles.back().transition;
      }
    }
    if (certain_exit_) {
      const Transition& transition = machine_.transitions[index];
      const Transition& exit = machine_.transitions[*certain_exit_];
      review_.report_dead(review_.about(index, Warning::shadowed_transition,
                                        "this " + noun_for(transition) + " is never tried: " + review_.name_of(state_) +
                                            " is always left at once, by the " +
                                            noun_for(exit, "immediate transition") + " on " +
                                            line_text(exit.where, transition.where),
                                        exit.guard.empty() ? "give that one a guard, or remove this one"
                                                           : "narrow that one's condition, or remove this one"));
    }
    return certain_exit_.has_value();
  }

  bool report_shadowed(TransitionIndex index) {
    const Transition& transition = machine_.transitions[index];
    std::optional<Finding> finding;
    for (const Occasion occasion : occasions_of(transition)) {
      finding = deferral(index, occasion);
      if (finding) {
        continue;
      }
      const Approach approach = approach_to(index, occasion);
      const Formula enabled = reasoner_.enabled(transition, approach.situation);
      if (approach.obstacles.empty() || !logic_.impossible(logic_.both(enabled, gets_past(approach.obstacles)))) {
        return false;
      }
      finding = describe_shadow(index, enabled, approach.obstacles);
    }
    if (finding) {
      review_.report_dead(*finding);
    }
    return finding.has_value();
  }

  std::optional<Finding> deferral(TransitionIndex index, Occasion occasion) const {
    for (StateIndex state = state_; occasion.trigger == Trigger::event && state != model::no_index;
         state = machine_.states[state].parent) {
      const std::vector<model::EventIndex>& defers = machine_.states[state].defers;
      if (std::find(defers.begin(), defers.end(), occasion.event) != defers.end()) {
        return review_.about(index, Warning::shadowed_transition,
                             "this " + noun_for(machine_.transitions[index]) +
                                 " is never tried: " + review_.name_of(state) + " defers " +
                                 core::quote(review_.library().events[occasion.event].name),
                             "no state sees an event while it is deferred");
      }
    }
    return std::nullopt;
  }

  Finding describe_shadow(TransitionIndex index, Formula enabled, const std::vector<Obstacle>& obstacles) {
    const Transition& loser = machine_.transitions[index];
    const bool is_shorthand = loser.shorthand != model::Shorthand::none;
    const std::string start =
        "this " + noun_for(loser) + (is_shorthand ? " never has an effect: " : " is never taken: ");
    Finding finding =
        review_.about(index, Warning::shadowed_transition,
                      start + "between them, earlier " + (is_shorthand ? "transitions" : "ones") + " cover every case",
                      is_shorthand ? "narrow their guards, or remove it" : "move it up, or remove it");
    for (const Obstacle& obstacle : obstacles) {
      if (logic_.implies(enabled, obstacle.when)) {
        const Transition& winner = machine_.transitions[obstacle.transition];
        const bool is_outer = winner.source != state_;
        finding.message = start + "the " + noun_for(winner, is_shorthand ? "transition" : "one") + " " +
                          (is_outer ? "of " + review_.name_of(winner.source) + " " : "") + "on " +
                          line_text(winner.where, finding.subject) +
                          (winner.guard.empty() ? "" : ", with " + core::quote(winner.guard.text) + ",") +
                          " always wins";
        finding.help = is_outer       ? "that state is asked first; narrow its guard, or remove this " + noun_for(loser)
                       : is_shorthand ? "narrow that one's condition, or remove this one"
                                      : "move this one above it, or remove it";
        break;
      }
    }
    return finding;
  }

  Formula gets_past(const std::vector<Obstacle>& obstacles) {
    Formula clear = Formula::always;
    for (const Obstacle& obstacle : obstacles) {
      clear = logic_.both(clear, logic_.negation(obstacle.when));
    }
    return clear;
  }

  /// Adds the transitions at the head of `owner`'s array after which our state is not asked. False if others follow.
  bool add_leading(Approach& approach, StateIndex owner, Occasion occasion) {
    for (const TransitionIndex index : rivals_.first_of(owner, occasion)) {
      const Transition& rival = machine_.transitions[index];
      // A state that is entered anew misses the event, but does get its turn. A `best` holds rather than enter it anew.
      if (!(occasion.trigger == Trigger::event && !rival.is_best ? leaves(machine_, rival, state_)
                                                                 : rules_out(machine_, rival, state_))) {
        return false;
      }
      approach.obstacles.push_back({index, reasoner_.enabled(rival, approach.situation)});
    }
    return rivals_.of(owner, occasion).size() <= most_rivals;
  }

  /// Follows a turn from the global state down to ours.
  void add_outer_polls(Approach& approach, StateIndex state) {
    const StateIndex parent = machine_.states[state].parent;
    if (state == model::root) {
      return;
    }
    add_outer_polls(approach, parent);
    const bool nothing_else_acts = add_leading(approach, parent, {Trigger::polled}) && !settling_acts_ &&
                                   !machine_.states[parent].has_regions &&
                                   machine_.states[state].update.size() <= most_rivals;
    if (nothing_else_acts) {
      reasoner_.forget(machine_.states[state].update, approach.situation);
    } else {
      forget_all(approach.situation);
      std::erase_if(approach.obstacles,
                    [&](const Obstacle& each) { return may_be_undone(machine_.transitions[each.transition]); });
    }
  }

  /// Whether what acts after an outer state's poll may bring our state back in time for its turn.
  bool may_be_undone(const Transition& poll) const {
    const bool ends_the_turn = poll.source != model::root && leaves(machine_, poll, poll.source);
    return !ends_the_turn &&
           (settling_acts_ || !rules_out(machine_, poll, child_toward(machine_, poll.source, state_)));
  }

  void forget_all(Situation& situation) {
    reasoner_.forget_values(situation);
    situation.child_era = situation.step = reasoner_.new_era();
  }

  /// What outer states do first. It is the same for all our transitions of one occasion.
  const Approach& outer_approach(Occasion occasion) {
    const auto [entry, is_new] = outer_.try_emplace({occasion.trigger, occasion.event}, Approach{inside_, {}});
    Approach& approach = entry->second;
    if (is_new && occasion.trigger == Trigger::polled) {
      add_outer_polls(approach, state_);
    } else if (is_new && state_ != model::root && !is_built_in(occasion)) {
      if (!add_leading(approach, model::root, occasion) && occasion.trigger == Trigger::event) {
        forget_all(approach.situation);
      }
    }
    return approach;
  }

  Approach approach_to(TransitionIndex index, Occasion occasion) {
    Approach approach = outer_approach(occasion);
    const Rivals::List above = rivals_.above(index, occasion);
    const bool sees_all_above = above.empty() || above.front() == rivals_.of(state_, occasion).front();
    // When a transition holds and ours is tried all the same, those between them may have been skipped.
    Formula past_a_holder = Formula::never;
    for (const TransitionIndex rival_index : above) {
      const Transition& rival = machine_.transitions[rival_index];
      const Formula enabled = reasoner_.enabled(rival, approach.situation);
      const Formula holds = reasoner_.would_hold(rival, approach.situation, &machine_.transitions[index]);
      past_a_holder = logic_.either(past_a_holder, logic_.both(enabled, holds));
      if (sees_all_above || !rivals_.has_holder(state_)) {
        approach.obstacles.push_back({rival_index, logic_.both(enabled, logic_.negation(past_a_holder))});
      }
    }
    return approach;
  }

  /// Whether another transition would get the event if this one did not take it.
  bool hides_a_handler(TransitionIndex index, Occasion occasion) const {
    bool hides = rivals_.of(state_, occasion).back() != index;
    for (StateIndex outer = machine_.states[state_].parent;
         occasion.event != done_event && outer != model::no_index && outer != model::root;
         outer = machine_.states[outer].parent) {
      hides = hides || !rivals_.of(outer, occasion).empty();
    }
    return hides;
  }

  void report_empty(TransitionIndex index) {
    const Transition& transition = machine_.transitions[index];
    // An empty handler is the way to say that a task's failure does not matter.
    if (transition.has_target() || !transition.actions.empty() || transition.on_failed) {
      return;
    }
    for (const Occasion occasion : occasions_of(transition)) {
      if (occasion.trigger == Trigger::event && hides_a_handler(index, occasion)) {
        return;
      }
    }
    review_.report(review_.about(index, Warning::empty_transition,
                                 "this transition has neither \"to\" nor \"do\", so taking it changes nothing",
                                 "give it a target or an action, or remove it"));
  }

  void report_losers(TransitionIndex index) {
    const Transition& transition = machine_.transitions[index];
    const std::size_t count = transition.is_best ? std::min(transition.pick.size(), 8 * most_rivals) : 0;
    for (std::size_t place = 0; place < count; ++place) {
      const model::PickEntry& entry = transition.pick[place];
      const Formula tried = reasoner_.passes(transition.guard, inside_);
      if (!logic_.impossible(logic_.both(tried, reasoner_.may_choose(transition, place, inside_)))) {
        continue;
      }
      const bool takes_no_part = logic_.impossible(logic_.both(tried, reasoner_.passes(entry.condition, inside_)));
      if (review_.report({Warning::losing_entry,
                          entry.where,
                          {state_, index},
                          "this entry never wins: " +
                              (takes_no_part ? core::quote(entry.condition.text) + " is never true here"
                                             : "another always scores more than " + core::quote(entry.weight.text) +
                                                   ", or as much and comes first"),
                          takes_no_part ? "correct its `if`, or remove it"
                                        : "raise its score, give the others an `if`, or remove it",
                          machine_.states[entry.targets.front()].name})) {
        review_.mark_dead(entry);
      }
    }
  }

  void report_starved(TransitionIndex index) {
    const Transition& transition = machine_.transitions[index];
    const Formula wanted = reasoner_.enabled(transition, inside_);
    Formula reached = Formula::always;
    for (const TransitionIndex rival_index : rivals_.above(index, {Trigger::polled})) {
      const Transition& rival = machine_.transitions[rival_index];
      const Formula enabled = reasoner_.enabled(rival, inside_);
      const bool is_fallback = !transition.has_target() && logic_.implies(enabled, wanted);
      if (!rival.has_target() && !is_fallback && keeps_winning(rival, logic_.all({wanted, enabled, reached}))) {
        review_.report(review_.about(index, Warning::starved_transition,
                                     "this transition is not tried while " + core::quote(rival.guard.text) +
                                         " is true: the one on " + line_text(rival.where, transition.where) +
                                         " has no target, so it wins in every tick",
                                     "move that one into `update`, as an `if` action, or below this one"));
        return;
      }
      reached = logic_.both(reached, logic_.negation(enabled));
    }
  }

  /// Whether, given `now`, a transition without a target can be enabled again after all that follows from its actions.
  bool keeps_winning(const Transition& rival, Formula now) {
    const std::size_t rough_before = reasoner_.rough_steps();
    Situation after = inside_;
    now = logic_.both(now, reasoner_.run(rival.actions, after));
    if (!logic_.possible(now)) {
      return false;
    }
    const Formula stays = stays_enabled(rival, aftermath_of(rival, {}), after, most_rivals);
    return reasoner_.rough_steps() == rough_before ? logic_.possible(logic_.both(now, stays))
                                                   : logic_.implies(now, stays);
  }

  /// What is left to happen after a transition has been taken.
  struct Aftermath {
    std::vector<Occasion> occasions = {{Trigger::immediate}};
    bool may_despawn_self = false;
  };

  /// A message to itself without a delay arrives before the entity's next turn, so it counts like a raised event.
  Aftermath aftermath_of(const Transition& transition, model::Targets targets) const {
    Aftermath aftermath;
    const auto note = [&](const Action& action) {
      const bool is_for_self =
          action.machine == model::no_index && (action.value.empty() || action.value.root().op == Op::self);
      aftermath.may_despawn_self |= model::ends_a_life(action.kind) && action.value.root().op == Op::self;
      if (is_for_self && model::form_of(action.kind).posts_event && action.delay.empty()) {
        aftermath.occasions.insert(aftermath.occasions.end() - 1, {Trigger::event, action.index});
      }
    };
    bool is_whole = review_.outline().for_each_deed(transition.actions, note);
    for (const StateIndex target : targets) {
      is_whole = review_.outline().for_each_deed(machine_.states[target].enter, note) && is_whole;
    }
    aftermath.may_despawn_self |= !is_whole;
    return aftermath;
  }

  /// The transitions for that occasion, of states that can be active together with ours; the nearest first.
  std::vector<TransitionIndex> handlers_of(Occasion occasion) const {
    std::vector<TransitionIndex> handlers;
    const auto add = [&](StateIndex state) {
      const Rivals::List list = rivals_.first_of(state, occasion);
      handlers.insert(handlers.end(), list.begin(), list.end());
    };
    StateIndex widest = state_;
    for (StateIndex state = state_; state != model::no_index; state = machine_.states[state].parent) {
      add(state);
      widest = machine_.states[state].has_regions ? state : widest;
    }
    const StateIndex end = std::min<StateIndex>(machine_.states[widest].end, widest + 8 * most_rivals);
    for (StateIndex state = widest; state < end; ++state) {
      if (!machine_.contains(state, state_) && !are_exclusive(machine_, state, state_)) {
        add(state);
      }
    }
    return handlers;
  }

  /// False wherever a transition that may follow leaves our state, or closes the rival's guard.
  Formula stays_enabled(const Transition& rival, const Aftermath& aftermath, const Situation& situation, int budget) {
    if (aftermath.may_despawn_self) {
      return Formula::never;
    }
    Formula stays = logic_.both(reasoner_.is_active(situation, state_), reasoner_.enabled(rival, situation));
    for (const Occasion occasion : aftermath.occasions) {
      for (const TransitionIndex index : handlers_of(occasion)) {
        const Transition& handler = machine_.transitions[index];
        // What the event carries is not followed, so a guard that reads it may be meant to pass.
        const bool reads_event =
            std::any_of(handler.guard.nodes.begin(), handler.guard.nodes.end(),
                        [](const model::Node& node) { return node.op == Op::event_field || node.op == Op::sender; });
        const Formula taken = logic_.all({reasoner_.is_active(situation, handler.source),
                                          reads_event ? Formula::always : reasoner_.enabled(handler, situation),
                                          logic_.negation(reasoner_.would_hold(handler, situation))});
        if (stays != Formula::never && taken != Formula::never && --budget >= 0) {
          stays = logic_.both(
              stays, logic_.either(logic_.negation(taken), stays_enabled_after(handler, rival, situation, budget)));
        }
      }
    }
    return stays;
  }

  Formula stays_enabled_after(const Transition& handler, const Transition& rival, const Situation& situation,
                              int budget) {
    if (rules_out(machine_, handler, state_) || (handler.to_previous && leaves(machine_, handler, state_))) {
      return Formula::never;
    }
    Situation next = situation;
    const Formula ran = take_step(machine_, reasoner_, handler, handler.targets, next);
    return logic_.both(ran, stays_enabled(rival, aftermath_of(handler, handler.targets), next, budget / 3));
  }

  void report_chance(TransitionIndex index) {
    const Transition& transition = machine_.transitions[index];
    const model::Node* draw = unscaled_draw(machine_, transition.guard);
    if (draw == nullptr) {
      return;
    }
    // It matters only if one draw passes, another fails, and the state is still there to draw again.
    const Formula wins = reasoner_.passes(transition.guard, inside_);
    Formula draws_again = logic_.both(wins, logic_.negation(reasoner_.passes(transition.guard, inside_)));
    for (const TransitionIndex other : rivals_.first_of(state_, {Trigger::polled})) {
      if (other != index && rules_out(machine_, machine_.transitions[other], state_)) {
        const Formula leaves_anyway = reasoner_.enabled(machine_.transitions[other], inside_);
        draws_again = logic_.both(draws_again, logic_.negation(leaves_anyway));
      }
    }
    if (!logic_.impossible(draws_again)) {
      Finding finding = review_.about(index, Warning::polled_chance,
                                      core::quote(wording::text_of(transition.guard, *draw)) +
                                          " is drawn in every tick, so its odds depend on the frame rate",
                                      "draw on a timer, with \"every\": 1, or multiply the odds by dt");
      finding.where = transition.guard.where;
      review_.report(std::move(finding));
    }
  }

  Review& review_;
  const model::Machine& machine_;
  const Rivals& rivals_;
  StateIndex state_;
  bool settling_acts_;
  Reasoner reasoner_;
  Logic& logic_;
  Situation inside_;
  std::map<std::pair<Trigger, model::EventIndex>, Approach> outer_;
  bool has_sought_exit_ = false;
  std::optional<TransitionIndex> certain_exit_;
};

/// Checks the `if` actions of one block or named action. It follows `let`, but takes no assignment as known.
class ConditionCheck {
 public:
  ConditionCheck(Review& review, model::Site site)
      : review_(review), machine_(review.machine()), site_(site), reasoner_(review.outline()) {
    anywhere_.mid_step = true;
  }

  void check_block(const model::Actions& block) {
    const bool is_named = site_.named_action != model::no_index;
    const Reasoner::Frame frame(
        reasoner_,
        is_named ? reasoner_.any_arguments(machine_.actions[site_.named_action].parameters) : std::vector<Term>());
    check(block);
  }

 private:
  void check(const model::Actions& actions) {
    for (const Action& action : actions) {
      if (action.kind == ActionKind::branch) {
        check_condition(action);
      } else if (action.kind == ActionKind::let) {
        reasoner_.bind(action.index, reasoner_.evaluate(action.value, anywhere_).value);
      } else if (action.kind == ActionKind::loop) {
        reasoner_.begin_round(action, reasoner_.evaluate(action.value, anywhere_).value, anywhere_);
      } else {
        reasoner_.forget_values(anywhere_);
      }
      check(action.then_actions);
      check(action.else_actions);
      if (action.kind == ActionKind::branch || action.kind == ActionKind::loop) {
        reasoner_.forget_values(anywhere_);
      }
    }
  }

  /// A condition that constants decide is a switch, which someone may have turned off on purpose.
  bool is_switch(const Expression& condition) {
    const auto is_variable = [](const model::Node& node) {
      const Role role = model::role_of(node.op);
      return role == Role::read
                 ? node.op != Op::computed || !node.operands.empty()
                 : node.operands.empty() && role != Role::fixed && role != Role::bound && node.op != Op::self;
    };
    const auto is_flag = [](const model::Node& node) {
      return (model::role_of(node.op) == Role::fixed || node.op == Op::column) && node.type.kind == Kind::boolean;
    };
    bool has_variable = reads(machine_, condition, condition.root(), is_variable);
    bool has_flag = reads(machine_, condition, condition.root(), is_flag);
    for (const model::Node& node : condition.nodes) {
      if (const auto value = node.op == Op::local ? reasoner_.bound(node.index) : std::nullopt) {
        const bool is_constant = reasoner_.terms().constant_of(*value).has_value();
        has_variable = has_variable || !is_constant;
        has_flag = has_flag || (is_constant && node.type.kind == Kind::boolean);
      }
    }
    return !has_variable || has_flag;
  }

  void check_condition(const Action& action) {
    const Expression& condition = action.value;
    if (!is_switch(condition) && reasoner_.logic().impossible(reasoner_.passes(condition, anywhere_)) &&
        reasoner_.logic().possible(reasoner_.evaluate(condition, anywhere_).ok)) {
      review_.report({Warning::impossible_guard,
                      action.where,
                      site_,
                      core::quote(condition.text) + " is never true",
                      "no values make it true, so `then` never runs",
                      {},
                      condition.where});
    }
  }

  Review& review_;
  const model::Machine& machine_;
  model::Site site_;
  Reasoner reasoner_;
  Situation anywhere_;
};

/// One that always faults is reported as a certain fault.
void check_goal(Review& review, const Expression& goal) {
  Reasoner reasoner(review.outline());
  if (reasoner.logic().impossible(reasoner.passes(goal, {})) &&
      reasoner.logic().possible(reasoner.evaluate(goal, {}).ok)) {
    review.report({Warning::impossible_guard,
                   goal.where,
                   {},
                   core::quote(goal.text) + " is never true",
                   "no values make it true, so it cannot be reached from anywhere"});
  }
}

}  // namespace

void check_guards(Review& review) {
  const model::Machine& machine = review.machine();
  const Rivals rivals(machine);
  const bool settling_acts = settling_can_act(review.library(), machine);
  for (StateIndex state = 0; state < machine.states.size(); ++state) {
    // A reasoner keeps all that it has worked out, so a long array gets a new one now and then.
    std::optional<GuardCheck> check;
    std::size_t checked = 0;
    for (const TransitionIndex index : machine.states[state].transitions) {
      if (checked++ % (8 * most_rivals) == 0) {
        check.emplace(review, rivals, state, settling_acts);
      }
      check->check(index);
    }
  }
  for_each_block(machine, [&](const model::Actions& block, model::Site site) {
    if (std::any_of(block.begin(), block.end(), [](const Action& action) {
          return action.kind == ActionKind::branch || action.kind == ActionKind::loop;
        })) {
      ConditionCheck(review, site).check_block(block);
    }
  });
  for (const Expression& goal : machine.always_reachable) {
    check_goal(review, goal);
  }
}

}  // namespace stance::lint
