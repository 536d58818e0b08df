// certain-fault and unguarded-ref. The first may use only what is sure; the second takes every hint that it can get.
#include <algorithm>
#include <iterator>
#include <map>
#include <optional>
#include <utility>

#include "core/text.hpp"
#include "kit/lint/logic/reasoner.hpp"
#include "kit/lint/rules/review.hpp"
#include "kit/lint/rules/rivals.hpp"

namespace stance::lint {
namespace {

constexpr const char* duration_rule = "a duration must be finite, and at most 10^9 s";

/// `enter` is checked for at most this many of the ways into its state.
constexpr std::size_t most_ways_in = 8;
/// And those are followed back through at most this many steps that take no time.
constexpr int most_steps_back = 8;

bool reads_through_ref(const model::Node& node) {
  const Role role = model::role_of(node.op);
  return !node.operands.empty() && (role == Role::read || role == Role::call);
}

/// For a read through a ref.
const model::Node& ref_of(const Hazard& hazard) { return hazard.expression->nodes[hazard.node->operands.front()]; }

std::string cause_of(const Hazard& hazard) {
  return hazard.cause != nullptr ? hazard.cause
                                 : core::quote(wording::text_of(*hazard.expression, ref_of(hazard))) + " is none here";
}

/// A point in a run of guards and actions.
struct Path {
  Situation situation;
  Formula known = Formula::always;
};

enum class Search : std::uint8_t { certain_faults, unguarded_refs };

/// What the searches of one machine share.
struct FaultNotes {
  Rivals rivals;
  std::vector<std::vector<TransitionIndex>> ways_in;  ///< By state: some transitions that lead to it or into it.
  /// Each is a use (an expression or a call), and the node that faults or the expression whose value does.
  std::set<std::pair<const void*, const void*>> reported = {};
  std::map<std::string, std::vector<Finding>> unguarded_uses = {};  ///< By the name in `uses`.
};

/// Searches what is written in one state.
class FaultSearch {
 public:
  FaultSearch(Review& review, FaultNotes& notes, Search search)
      : review_(review),
        machine_(review.machine()),
        notes_(notes),
        search_(search),
        reasoner_(review.outline(),
                  search == Search::certain_faults ? Reasoner::SideEffects::assumed : Reasoner::SideEffects::ignored),
        logic_(reasoner_.logic()) {}

  void check_alone(const model::Computed& computed) {
    Path path;
    path.situation.mid_step = true;
    subject_ = computed.value.where;
    const Reasoner::Frame frame(reasoner_, reasoner_.any_arguments(computed.parameters));
    check(computed.value, path);
  }

  void check_alone(const model::NamedAction& action) {
    Path path;
    path.situation.mid_step = true;
    const Reasoner::Frame frame(reasoner_, reasoner_.any_arguments(action.parameters));
    check(action.body, path);
  }

  void check_alone(const Expression& goal) {
    Path path;
    subject_ = goal.where;
    check(goal, path);
  }

  /// The host checks each invariant by itself, but one that fails ends the run.
  void check_invariants() {
    Path path;
    for (const Expression& invariant : machine_.invariants) {
      Path own = path;
      subject_ = invariant.where;
      check(invariant, own);
      path.known = with_hint(path.known, [&] { return reasoner_.passes(invariant, path.situation); });
    }
  }

  void check_blocks(StateIndex index) {
    const model::State& state = machine_.states[index];
    site_ = {index};
    check_entry(index);
    if (!state.update.empty()) {
      Path updating = path_inside(index, Trigger::polled);
      check(state.update, updating);
    }
    if (!state.exit.empty()) {
      Path leaving = path_with_invariants(index);
      leaving.situation.mid_step = true;
      check(state.exit, leaving);
    }
  }

  void check_transition(TransitionIndex index) {
    const Transition& transition = machine_.transitions[index];
    site_ = {transition.source, index};
    subject_ = transition.where;
    Path path = path_to(index);
    if (!transition.guard.empty()) {
      const Formula passes = reasoner_.terms().is_true(check(transition.guard, path));
      path.known = logic_.both(path.known, passes);
    }
    for (const model::PickEntry& entry : transition.pick) {
      if (!entry.condition.empty()) {
        const Formula takes_part = reasoner_.terms().is_true(check(entry.condition, path));
        Path scoring{path.situation, logic_.both(path.known, takes_part)};
        check(entry.weight, scoring);
        path.known = logic_.either(scoring.known, logic_.both(path.known, logic_.negation(takes_part)));
      } else if (!entry.weight.empty()) {
        check(entry.weight, path);
      }
    }
    if (search_ == Search::certain_faults && may_run_others_first(transition)) {
      reasoner_.forget_values(path.situation);
    }
    path.situation.mid_step = search_ == Search::certain_faults || transition.has_target();
    check(transition.actions, path);
  }

 private:
  /// Whether `exit` actions, cancelling a task or the `do` of another region, may come between the guard and `do`.
  bool may_run_others_first(const Transition& transition) const {
    bool may = transition.has_target() && !machine_.states[transition.source].children.empty();
    for (StateIndex state = transition.source; state != model::root; state = machine_.states[state].parent) {
      const bool acts_when_left = !machine_.states[state].exit.empty() || !machine_.states[state].task.empty();
      may = may || machine_.is_region(state) || (transition.has_target() && acts_when_left);
    }
    return may;
  }

  template <class Hint>
  Formula with_hint(Formula known, Hint hint) {
    return search_ == Search::unguarded_refs ? logic_.both(known, hint()) : known;
  }

  Path path_with_invariants(StateIndex state) {
    Path path{reasoner_.inside(state)};
    for (std::size_t place = 0; place < std::min(machine_.invariants.size(), most_rivals); ++place) {
      path.known = with_hint(path.known, [&] { return reasoner_.passes(machine_.invariants[place], path.situation); });
    }
    return path;
  }

  /// A transition that was tried earlier, and that would have had its way, is known to have failed.
  void note_failed(Path& path, const Transition& earlier) {
    path.known = with_hint(path.known, [&] {
      return logic_.negation(earlier.is_best ? reasoner_.enabled(earlier, path.situation)
                                             : reasoner_.passes(earlier.guard, path.situation));
    });
  }

  void note_stayed(Path& path, StateIndex state, StateIndex owner, Occasion occasion) {
    for (const TransitionIndex index : notes_.rivals.first_of(owner, occasion)) {
      const Transition& rival = machine_.transitions[index];
      if (!rival.guard.empty() && (rival.to_previous || rules_out(machine_, rival, state))) {
        note_failed(path, rival);
      }
    }
  }

  Path path_inside(StateIndex state, Trigger trigger) {
    Path path = path_with_invariants(state);
    for (StateIndex owner = state; owner != model::no_index; owner = machine_.states[owner].parent) {
      if (trigger != Trigger::immediate || (owner == model::root && state != model::root)) {
        note_stayed(path, state, owner, {Trigger::immediate});
      }
      if (trigger == Trigger::polled && owner != state) {
        note_stayed(path, state, owner, {Trigger::polled});
      }
    }
    return path;
  }

  Path path_to(TransitionIndex index) {
    const Transition& transition = machine_.transitions[index];
    Path path = path_inside(transition.source, transition.trigger);
    for (const Occasion occasion : occasions_of(transition)) {
      if (occasion.trigger == Trigger::event && !is_built_in(occasion) && transition.source != model::root) {
        note_stayed(path, transition.source, model::root, occasion);
      }
      for (const TransitionIndex earlier : notes_.rivals.above(index, occasion)) {
        note_failed(path, machine_.transitions[earlier]);
      }
    }
    const TransitionIndex first = machine_.states[transition.source].transitions.front();
    for (TransitionIndex earlier = index;
         transition.is_timer() && earlier-- > first && index - earlier < most_rivals;) {
      const Transition& timer = machine_.transitions[earlier];
      if (timer.duration.text == transition.duration.text && leaves(machine_, timer, transition.source)) {
        note_failed(path, timer);
      }
    }
    return path;
  }

  void check_entry(StateIndex state) {
    int steps_back = most_steps_back;
    for (Path& path : paths_into(state, steps_back)) {
      check_entry_from(std::move(path), state);
    }
  }

  /// The moments just before its `enter`.
  std::vector<Path> paths_into(StateIndex state, int& steps_back) {
    std::vector<Path> paths;
    const auto add = [&](Path path, StateIndex outermost) {
      path.situation.mid_step = true;
      run_outer_entries(path, state, outermost);
      paths.push_back(std::move(path));
    };
    StateIndex top = state;  // The outermost state whose entry enters ours by default.
    std::vector<TransitionIndex> ways = notes_.ways_in[state];
    while (top != model::root &&
           (machine_.is_region(top) || machine_.states[machine_.states[top].parent].initial == top)) {
      top = machine_.states[top].parent;
      std::copy_if(notes_.ways_in[top].begin(), notes_.ways_in[top].end(), std::back_inserter(ways),
                   [&](TransitionIndex index) { return !rules_out(machine_, machine_.transitions[index], state); });
    }
    if (search_ == Search::certain_faults || top == model::root) {
      add(path_with_invariants(state), search_ == Search::certain_faults ? state : top);
    }
    for (std::size_t way = 0; search_ == Search::unguarded_refs && way < std::min(ways.size(), most_ways_in); ++way) {
      const Transition& transition = machine_.transitions[ways[way]];
      StateIndex outermost = state;
      while (outermost != model::root && !machine_.contains(machine_.states[outermost].parent, transition.source)) {
        outermost = machine_.states[outermost].parent;
      }
      if (transition.shorthand == model::Shorthand::at_once) {
        for (Path& path : paths_through(transition.source, steps_back)) {
          add(std::move(path), outermost);
        }
        continue;
      }
      Path path = path_to(ways[way]);
      path.known = logic_.all({path.known, reasoner_.enabled(transition, path.situation),
                               takes_part(transition, state, path.situation), path_with_invariants(state).known});
      path.known = logic_.both(path.known, reasoner_.run(transition.actions, path.situation));
      add(std::move(path), outermost);
    }
    paths.resize(std::min(paths.size(), most_ways_in + 1));
    return paths;
  }

  /// What was known as a step that takes no time was entered is still known when it is left.
  std::vector<Path> paths_through(StateIndex index, int& steps_back) {
    const model::State& step = machine_.states[index];
    if (--steps_back < 0 || step.enter.size() + step.exit.size() > most_rivals) {
      return {};
    }
    std::vector<Path> paths = paths_into(index, steps_back);
    for (Path& path : paths) {
      path.known = logic_.both(path.known, reasoner_.run(step.enter, path.situation));
      for (StateIndex owner : {model::root, index}) {
        note_stayed(path, index, owner, {Trigger::immediate});
      }
      path.known = logic_.both(path.known, reasoner_.run(step.exit, path.situation));
    }
    return paths;
  }

  /// The `if` of an entry that leads to the state is true.
  Formula takes_part(const Transition& transition, StateIndex state, const Situation& situation) {
    if (!transition.is_best || transition.pick.size() > most_compared_entries) {
      return Formula::always;
    }
    Formula any = Formula::never;
    for (const model::PickEntry& entry : transition.pick) {
      if (std::none_of(entry.targets.begin(), entry.targets.end(),
                       [&](StateIndex target) { return are_exclusive(machine_, target, state); })) {
        any = logic_.either(any, reasoner_.passes(entry.condition, situation));
      }
    }
    return any;
  }

  void run_outer_entries(Path& path, StateIndex state, StateIndex outermost) {
    if (state != outermost) {
      const StateIndex parent = machine_.states[state].parent;
      run_outer_entries(path, parent, outermost);
      if (machine_.states[parent].enter.size() <= most_rivals) {
        path.known = logic_.both(path.known, reasoner_.run(machine_.states[parent].enter, path.situation));
      }
    }
  }

  void check_entry_from(Path path, StateIndex state) {
    site_ = {state};
    Path timing = path;
    check(machine_.states[state].enter, path);
    // The task and the timers start even if `enter` has faulted.
    reasoner_.run(machine_.states[state].enter, timing.situation);
    Path starting = timing;
    check(machine_.states[state].task, starting);
    reasoner_.forget(machine_.states[state].task, timing.situation);
    for (const TransitionIndex index : machine_.states[state].transitions) {
      const Transition& transition = machine_.transitions[index];
      if (transition.is_timer()) {
        Path own = timing;
        site_ = {state, index};
        subject_ = transition.where;
        check_duration(transition.duration, own, transition.trigger == Trigger::every);
      }
    }
  }

  void check(const model::Actions& actions, Path& path) {
    for (const Action& action : actions) {
      subject_ = action.where;
      switch (action.kind) {
        case ActionKind::branch: check_branch(action, path); break;
        case ActionKind::loop: check_loop(action, path); break;
        case ActionKind::run: check_call(action, path); break;
        case ActionKind::let: reasoner_.bind(action.index, check(action.value, path)); break;
        case ActionKind::assign: check_assignment(action, path); break;
        case ActionKind::log: break;
        case ActionKind::call:
        case ActionKind::task:
        case ActionKind::scale_time:
        case ActionKind::raise:
        case ActionKind::send:
        case ActionKind::cancel:
        case ActionKind::spawn:
        case ActionKind::despawn:
        case ActionKind::restart:
        case ActionKind::pause:
        case ActionKind::unpause: check_operands(action, path); break;
      }
    }
  }

  void check_branch(const Action& action, Path& path) {
    const Formula taken = reasoner_.terms().is_true(check(action.value, path));
    Path then{path.situation, logic_.both(path.known, taken)};
    Path otherwise{path.situation, logic_.both(path.known, logic_.negation(taken))};
    check(action.then_actions, then);
    check(action.else_actions, otherwise);
    path = {reasoner_.merge(taken, then.situation, otherwise.situation), logic_.either(then.known, otherwise.known)};
  }

  void check_loop(const Action& loop, Path& path) {
    const Term list = check(loop.value, path);
    Path inside = path;
    const Reasoner::Round round = reasoner_.begin_round(loop, list, inside.situation);
    inside.known = logic_.all({path.known, round.happens, round.known});
    check(loop.then_actions, inside);
    path = {reasoner_.merge(round.happens, inside.situation, path.situation),
            logic_.either(inside.known, logic_.both(path.known, logic_.negation(round.happens)))};
  }

  void check_call(const Action& call, Path& path) {
    std::vector<Term> arguments;
    for_each_expression(call, [&](const Expression& argument) { arguments.push_back(check(argument, path)); });
    if (!review_.outline().is_followed(call.index)) {
      path.known = logic_.both(path.known, reasoner_.skip_call(call, path.situation));
      return;
    }
    const Reasoner::Frame frame(reasoner_, std::move(arguments));
    calls_.push_back(&call);
    check(machine_.actions[call.index].body, path);
    calls_.pop_back();
  }

  void check_assignment(const Action& action, Path& path) {
    const Term value = check(action.value, path);
    const Term stored = reasoner_.as_stored(action.place, value);
    const bool is_timer = reasoner_.is_timer(action.place);
    require_storable(action.value, path, is_timer ? value : stored, is_timer);
    reasoner_.assign(path.situation, action.place, stored);
  }

  void check_operands(const Action& action, Path& path) {
    for_each_expression(action, [&](const Expression& expression) {
      if (&expression == &action.delay) {
        check_duration(expression, path, false);
        return;
      }
      const Term value = check(expression, path);
      if (action.kind == ActionKind::scale_time) {
        require(expression, path, reasoner_.terms().within(value, time_scales()),
                "a time scale lies between 0 and 1,000");
      } else if (action.kind != ActionKind::call && action.kind != ActionKind::task) {
        require_storable(expression, path, value, sets_a_timer(action, expression));
      }
    });
    if (review_.outline().changes_what_is_asked(action)) {
      reasoner_.after_call(path.situation);
    }
  }

  bool sets_a_timer(const Action& action, const Expression& argument) const {
    if (action.places.empty() || &argument == &action.value) {
      return false;
    }
    const model::Place place = action.places[static_cast<std::size_t>(&argument - action.arguments.data())];
    return !place.is_member && review_.library().machines[action.machine]->vars[place.index].is_timer;
  }

  void require_storable(const Expression& expression, Path& path, Term value, bool is_duration) {
    require(expression, path,
            is_duration ? reasoner_.is_duration(value) : reasoner_.is_finite(expression.root().type, value),
            is_duration ? duration_rule : "it is not finite");
  }

  void check_duration(const Expression& duration, Path& path, bool is_period) {
    const Term seconds = check(duration, path);
    require_storable(duration, path, seconds, true);
    if (is_period) {
      require(duration, path, reasoner_.terms().within(seconds, {1, nan_key}), "a period must be above zero");
    }
  }

  void require(const Expression& expression, Path& path, Formula safe, const char* cause) {
    if (search_ == Search::certain_faults && !is_reported(expression, &expression, expression) &&
        is_certain(path.known, safe)) {
      note_reported(&expression, expression);
      report_certain(expression, expression.text, cause);
    }
    path.known = logic_.both(path.known, safe);
  }

  bool is_certain(Formula reached, Formula safe) {
    return safe != Formula::always && logic_.impossible(logic_.both(safe, reached)) && logic_.possible(reached);
  }

  /// What stands for the expression at hand in the block that is searched: itself, or the call that has led to it.
  const void* use_of(const Expression& expression) const {
    return calls_.empty() ? static_cast<const void*>(&expression) : calls_.front();
  }

  /// A fault that has been reported inside a computed value or a named action is not reported again at each use.
  bool is_reported(const Expression& home, const void* cause, const Expression& expression) const {
    const auto has = [&](const void* use) { return notes_.reported.contains({use, cause}); };
    return has(&home) || has(&expression) || std::any_of(calls_.begin(), calls_.end(), has);
  }

  void note_reported(const void* cause, const Expression& expression) {
    notes_.reported.insert({use_of(expression), cause});
  }

  /// A finding about the expression at hand. In a named action, the call is to blame. Nothing if it is allowed on any
  /// action on the way there.
  std::optional<Finding> finding_about(const Expression& expression, Warning warning, const std::string& name) const {
    Finding finding{warning, subject_, site_, {}, {}, name, expression.where};
    bool is_allowed = review_.allows(finding);
    for (auto call = calls_.rbegin(); call != calls_.rend(); ++call) {
      finding.subject = finding.where = (*call)->where;
      is_allowed = is_allowed || review_.allows(finding);
    }
    return is_allowed ? std::nullopt : std::optional(std::move(finding));
  }

  void report_certain(const Expression& expression, const std::string& text, const std::string& cause) {
    if (std::optional<Finding> finding = finding_about(expression, Warning::certain_fault, {})) {
      const std::string place =
          calls_.empty() ? "" : ", in the action on " + line_text(expression.where, finding->where) + ",";
      finding->message = core::quote(text) + place + " always faults: " + cause;
      finding->help = "a fault ends its actions, makes a guard false, or leaves a timer unstarted";
      review_.report(std::move(*finding));
    }
  }

  /// Afterwards the path knows that the expression has not faulted.
  Term check(const Expression& expression, Path& path) {
    std::vector<Hazard> hazards;
    const Outcome outcome = reasoner_.evaluate(expression, path.situation, &hazards);
    for (const Hazard& hazard : hazards) {
      if (is_reported(*hazard.expression, hazard.node, expression)) {
        continue;
      }
      const Formula reached = logic_.both(hazard.reached, path.known);
      if (search_ == Search::certain_faults && is_certain(reached, hazard.safe)) {
        note_reported(hazard.node, expression);
        report_certain(expression, wording::text_of(*hazard.expression, *hazard.node), cause_of(hazard));
      } else if (search_ == Search::unguarded_refs && reads_through_ref(*hazard.node) &&
                 logic_.possible(logic_.both(logic_.negation(hazard.safe), reached))) {
        note_reported(hazard.node, expression);
        report_unguarded(expression, hazard);
      }
    }
    path.known = logic_.both(path.known, outcome.ok);
    return outcome.value;
  }

  void report_unguarded(const Expression& use, const Hazard& hazard) {
    const std::string ref = wording::text_of(*hazard.expression, ref_of(hazard));
    std::optional<Finding> finding = finding_about(use, Warning::unguarded_ref, ref);
    if (!finding) {
      return;
    }
    const std::string read = core::quote(wording::text_of(*hazard.expression, *hazard.node));
    const std::string risk = " faults if " + core::quote(ref) + " is none, and ";
    const bool is_direct = hazard.expression == &use && calls_.empty();
    const model::Location home = hazard.expression->where;
    const std::string owner = hazard.expression == &use ? ", in the action on " : ", in the computed value on ";
    finding->message =
        read + (is_direct ? "" : owner + line_text(home, finding->where) + ",") + risk + "no guard rules that out";
    finding->help = "test " + core::quote(ref + " != none") + " first";
    if (ref_of(hazard).op == Op::used_entity) {
      notes_.unguarded_uses[ref].push_back(std::move(*finding));
    } else if (review_.report(*finding) && !is_direct && notes_.reported.insert({nullptr, hazard.node}).second) {
      finding->message = read + risk + "its use on " + line_text(finding->where, home) + " has no guard";
      finding->where = home;
      review_.report(std::move(*finding));
    }
  }

  Review& review_;
  const model::Machine& machine_;
  FaultNotes& notes_;
  Search search_;
  Reasoner reasoner_;
  Logic& logic_;
  model::Site site_;
  model::Location subject_;
  std::vector<const Action*> calls_;  ///< Those that have led into the named action at hand, the outermost first.
};

std::vector<std::vector<TransitionIndex>> ways_into_states(const Review& review) {
  const model::Machine& machine = review.machine();
  std::vector<std::vector<TransitionIndex>> ways(machine.states.size());
  for (TransitionIndex index = 0; index < machine.transitions.size(); ++index) {
    const Transition& transition = machine.transitions[index];
    for_each_destination(transition, [&](const std::vector<StateIndex>& targets) {
      for (const StateIndex target : targets) {
        for (StateIndex state = target;
             state != model::root && (state == target || !machine.contains(state, transition.source));
             state = machine.states[state].parent) {
          if (!review.is_dead(index) && ways[state].size() < most_ways_in) {
            ways[state].push_back(index);
          }
        }
      }
    });
  }
  return ways;
}

/// Each after those that it uses, so that a fault is reported where it stands and not at each use.
std::vector<const model::Computed*> used_first(const model::Machine& machine) {
  std::vector<const model::Computed*> all;
  for (const std::vector<model::Computed>* some : {&machine.computed, &machine.functions}) {
    std::transform(some->begin(), some->end(), std::back_inserter(all), [](const auto& each) { return &each; });
  }
  std::stable_sort(all.begin(), all.end(),
                   [](const auto* left, const auto* right) { return left->size < right->size; });
  return all;
}

bool reads_through_any_ref(const model::Machine& machine) {
  bool found = false;
  for_each_expression(machine, [&](const Expression& expression) {
    found = found || std::any_of(expression.nodes.begin(), expression.nodes.end(), reads_through_ref);
  });
  return found;
}

/// Whether the entity exists is one fact about the game, so it gets one warning: at the first read, in the machine's
/// own file if there is one.
void report_once(Review& review, std::vector<Finding>& reads) {
  const auto place = [&](const Finding& read) {
    return std::pair(read.where.source != review.machine().where.source, read.where.offset);
  };
  Finding& first = *std::min_element(
      reads.begin(), reads.end(), [&](const Finding& one, const Finding& other) { return place(one) < place(other); });
  first.message += reads.size() > 1 ? ", here or at " + std::to_string(reads.size() - 1) + " more of its reads" : "";
  first.help += "; if the game always has that entity, state it as an invariant";
  review.report(std::move(first));
}

}  // namespace

void check_faults(Review& review) {
  const model::Machine& machine = review.machine();
  FaultNotes notes{Rivals(machine), ways_into_states(review)};
  for (const model::Computed* computed : used_first(machine)) {
    FaultSearch(review, notes, Search::certain_faults).check_alone(*computed);
  }
  for (const std::uint32_t index : machine.callees_first) {
    FaultSearch(review, notes, Search::certain_faults).check_alone(machine.actions[index]);
  }
  // A read through a ref that is `none` only makes a goal false for now, so it needs no guard.
  for (const Expression& goal : machine.always_reachable) {
    FaultSearch(review, notes, Search::certain_faults).check_alone(goal);
  }
  for (const Search search : {Search::certain_faults, Search::unguarded_refs}) {
    if (search == Search::unguarded_refs && !reads_through_any_ref(machine)) {
      break;
    }
    FaultSearch(review, notes, search).check_invariants();
    for (StateIndex state = 0; state < machine.states.size(); ++state) {
      FaultSearch(review, notes, search).check_blocks(state);
    }
    for (TransitionIndex index = 0; index < machine.transitions.size(); ++index) {
      FaultSearch(review, notes, search).check_transition(index);
    }
  }
  for (auto& entry : notes.unguarded_uses) {
    report_once(review, entry.second);
  }
}

}  // namespace stance::lint
