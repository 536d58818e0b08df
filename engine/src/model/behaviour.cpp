#include <algorithm>
#include <set>
#include <utility>

#include "model/checker.hpp"
#include "model/moves.hpp"
#include "model/walk.hpp"

namespace stance::model {
namespace {

class TransitionChecker {
 public:
  TransitionChecker(Linker& linker, const Scope& scope, const Json& written)
      : linker_(linker),
        report_(linker.report()),
        machine_(*scope.draft->machine),
        scope_(scope),
        object_(written, transition_keys, "a transition", report_, transition_hints) {
    transition_.where = written.where;
    transition_.source = scope.state;
  }

  Transition run() {
    const auto index = static_cast<TransitionIndex>(machine_.transitions.size());
    read_allowances(object_, Allowance::Scope::transition, index, transition_.where, machine_, report_);
    read_trigger();
    transition_.guard = check_value(linker_, scope_, object_.find("if"), {{Kind::boolean}, "a guard"});
    transition_.actions = check_actions(linker_, scope_, object_.find("do"));
    read_destination();
    read_options();
    return std::move(transition_);
  }

 private:
  void read_trigger() {
    std::vector<std::string> given;
    Location last = transition_.where;
    for (const Choice<Trigger> trigger : {Choice<Trigger>{"on", Trigger::event},
                                          {"after", Trigger::after},
                                          {"every", Trigger::every},
                                          {"immediate", Trigger::immediate}}) {
      const Json* value = object_.find(trigger.name);
      if (value == nullptr || (trigger.meaning == Trigger::immediate && !value->boolean())) {
        continue;
      }
      given.push_back(core::quote(trigger.name));
      last = later_of(last, object_.where(trigger.name));
      transition_.trigger = trigger.meaning;
      if (transition_.is_timer()) {
        transition_.duration = check_value(linker_, scope_, value, {{Kind::floating}, "a duration"});
      }
    }
    if (given.size() > 1) {
      report_.error(last, "bad-transition",
                    "a transition has at most one trigger, and this has " + core::join_words(given, "and"),
                    "write a transition for each");
    }
    if (object_.mentions("on")) {
      read_events(object_.find("on"));
      scope_.on = &on_;
    }
  }

  void read_events(const Json* names) {
    on_.all_known = names != nullptr && require_some(*names, "'on' needs at least one event");
    if (names == nullptr) {
      return;
    }
    std::set<const DraftEvent*> seen;
    for (const Json& name : names->one_or_many()) {
      if (name.string() == "$done" || name.string() == "$failed") {
        (name.string() == "$done" ? transition_.on_done : transition_.on_failed) = true;
        on_.built_in = name.string();
      } else if (const DraftEvent* event = find_event(linker_, *scope_.draft, name); event == nullptr) {
        on_.all_known = false;
      } else if (seen.insert(event).second) {
        on_.events.push_back(event);
        transition_.events.push_back(event->index);
      }
    }
  }

  bool require_some(const Json& value, const char* message) {
    if (value.one_or_many().empty()) {
      report_.error(value.where, "bad-transition", message);
    }
    return !value.one_or_many().empty();
  }

  void read_destination() {
    const Json* to = object_.find("to");
    std::string_view first;
    for (const std::string_view key : {"to", "pick", "best"}) {
      if (object_.find(key) != nullptr && !first.empty()) {
        report_.error(later_of(object_.where(first), object_.where(key)), "bad-transition",
                      "a transition has either " + core::quote(first) + " or " + core::quote(key) + ", not both");
      }
      first = first.empty() && object_.find(key) != nullptr ? key : first;
    }
    transition_.is_best = object_.find("best") != nullptr;
    const Json* pick = object_.find(transition_.is_best ? "best" : "pick");
    if (to != nullptr && to->string() == "$previous") {
      read_previous(to->where);
    } else if (to != nullptr) {
      transition_.targets = read_targets(*to);
    }
    if (pick != nullptr && require_some(*pick, transition_.is_best ? "'best' needs at least one entry"
                                                                   : "'pick' needs at least one entry")) {
      for (const Json& entry : pick->items()) {
        if (linker_.afford(*scope_.draft, 2 * sizeof(PickEntry), entry.where)) {
          transition_.pick.push_back(transition_.is_best ? read_best_entry(entry) : read_pick_entry(entry));
        }
      }
    }
  }

  void read_previous(Location where) {
    transition_.to_previous = true;
    const StateIndex parent = trail_owner(machine_, scope_.state);
    if (machine_.states[parent].has_regions) {
      report_.error(
          where, "bad-transition",
          "there is no '$previous' here, as the children of " + core::quote(path_of(machine_, parent)) + " are regions",
          "write this transition in a state inside the region");
    }
  }

  PickEntry read_pick_entry(const Json& written) {
    const ObjectReader object(written, pick_keys, "an entry of 'pick'", report_);
    const Json* to = object.require("to");
    return {to != nullptr ? read_targets(*to) : std::vector<StateIndex>(),
            check_value(linker_, scope_, object.find("weight"), {{Kind::floating}, "a weight"}),
            {},
            written.where};
  }

  PickEntry read_best_entry(const Json& written) {
    const ObjectReader object(written, best_keys, "an entry of 'best'", report_);
    const Json* to = object.require("to");
    return {to != nullptr ? read_targets(*to) : std::vector<StateIndex>(),
            check_value(linker_, scope_, object.require("score"), {{Kind::floating}, "a score"}),
            check_value(linker_, scope_, object.find("if"), {{Kind::boolean}, "'if'"}), written.where};
  }

  std::vector<StateIndex> read_targets(const Json& written) {
    std::vector<StateIndex> targets;
    require_some(written, "'to' needs at least one state");
    for (const Json& target : written.one_or_many()) {
      if (report_.full() || !syntax::expect_kind(target, syntax::kinds::string, "a target", report_)) {
        continue;
      }
      const syntax::Written written_target = syntax::written(target);
      if (target.string() == "$previous") {
        report_.error(target.where, "bad-transition",
                      "'$previous' cannot be used in an array or in 'pick'" +
                          std::string(transition_.is_best ? " or 'best'" : ""));
      } else if (target.string() == "$next") {
        const StateIndex next = next_step(machine_, scope_.state);
        next != no_index ? targets.push_back(next)
                         : report_.error(target.where, "bad-transition",
                                         "there is no '$next' here, outside the steps of a sequence", "name the state");
      } else if (const auto state = linker_.find_state(scope_.draft->index, scope_.state, target.string(), target.where,
                                                       written_target)) {
        targets.push_back(*state);
      }
    }
    check_together(targets, written.where);
    return targets;
  }

  /// In tree order, every nearest common ancestor is that of two neighbours.
  void check_together(std::vector<StateIndex> targets, Location where) {
    std::sort(targets.begin(), targets.end());
    for (std::size_t next = 1; next < targets.size(); ++next) {
      const StateIndex first = targets[next - 1];
      const StateIndex ancestor = common_ancestor(machine_, first, targets[next]);
      if (ancestor == first || !machine_.states[ancestor].has_regions) {
        report_.error(where, "bad-transition",
                      core::quote(path_of(machine_, first)) + " and " + core::quote(path_of(machine_, targets[next])) +
                          " cannot both be targets",
                      "the targets of one transition must be in different regions");
        return;
      }
    }
  }

  void read_options() {
    if (const Json* resume = object_.find("resume")) {
      transition_.resume =
          read_choice<Resume>(*resume, resume_choices, "a way to resume", report_).value_or(Resume::no);
    }
    if (transition_.to_previous) {
      transition_.resume = Resume::deep;
    }
    transition_.external = object_["external"].boolean();
    transition_.hold = object_.find("hold") == nullptr || object_["hold"].boolean();
    transition_.keep_time = object_["keep_time"].boolean();
    const bool target_is_unread = object_.mentions("to") && transition_.targets.empty();
    if (transition_.keep_time && !object_.mentions("resume") && !target_is_unread) {
      report_.error(object_.where("keep_time"), "bad-transition", R"('keep_time' needs 'resume' or "to": "$previous")",
                    "only a state that is resumed has a time to keep");
    }
  }

  Linker& linker_;
  core::Report& report_;
  Machine& machine_;
  Scope scope_;
  ObjectReader object_;
  EventScope on_;
  Transition transition_;
};

void add_transition(Machine& machine, Transition transition) {
  machine.states[transition.source].transitions.push_back(static_cast<TransitionIndex>(machine.transitions.size()));
  machine.transitions.push_back(std::move(transition));
}

/// Writes out the transitions that a sequence gives its children.
class StepWriter {
 public:
  StepWriter(Linker& linker, Draft& draft, StateIndex index)
      : linker_(linker), draft_(draft), machine_(*draft.machine), index_(index), state_(machine_.states[index]) {}

  void run() {
    if (state_.is_step && !state_.final) {
      write_step(draft_.states[index_]);
    } else if (!state_.final) {
      const StateIndex first = machine_.states[state_.parent].initial;
      add_immediate(Shorthand::loop, state_.where, keys_of(state_.parent).find("loop"), first);
      add_immediate(Shorthand::loop_end, state_.where, nullptr, index_ + 1);
    }
  }

 private:
  const ObjectReader& keys_of(StateIndex sequence) const {
    return sequence == root ? *draft_.top : draft_.states[sequence];
  }

  void write_step(const ObjectReader& step) {
    const StateIndex next = next_step(machine_, index_);
    const auto waits = [&](TransitionIndex own) { return machine_.transitions[own].trigger != Trigger::immediate; };
    const bool waits_by_itself = std::any_of(state_.transitions.begin(), state_.transitions.end(), waits);
    const bool has_wait =
        step.mentions("until") || step.mentions("wait") || step.mentions("wait_for") || step.mentions("task");
    if (const Json* until = step.find("until")) {
      add_immediate(Shorthand::until, step.where("until"), until, next);
    }
    if (const Json* wait = step.find("wait")) {
      add(Shorthand::wait, step.where("wait"), {{"after", {}, *wait}}, next);
    }
    if (const Json* events = step.find("wait_for")) {
      add(Shorthand::wait_for, step.where("wait_for"), {{"on", {}, *events}}, next);
    }
    if (const ObjectReader* skipping = has_wait ? find_skip() : nullptr) {
      // Each step parses and keeps its text again, which together may be no more than a file can hold.
      constexpr std::size_t cost_of_a_byte = 12;
      const Json* const skip = skipping->find("skip");
      if (linker_.afford(draft_, cost_of_a_byte * skip->string().size(), skip->where)) {
        add_immediate(Shorthand::skip, skipping->where("skip"), skip, next);
      }
    }
    if (!state_.children.empty() || step.mentions("task")) {
      add(Shorthand::done, state_.where, {{"on", {}, Json::of_string(state_.where, "$done")}}, next);
    } else if (!has_wait && !waits_by_itself) {
      add_immediate(Shorthand::at_once, state_.where, nullptr, next);
    }
  }

  /// The sequence whose `skip` applies.
  const ObjectReader* find_skip() const {
    for (StateIndex outer = state_.parent; outer != no_index; outer = machine_.states[outer].parent) {
      const State::Sequence sequence = machine_.states[outer].sequence;
      if (sequence != State::Sequence::no && keys_of(outer).find("skip") != nullptr) {
        return &keys_of(outer);
      }
      if (sequence == State::Sequence::for_ever || sequence == State::Sequence::while_true) {
        break;
      }
    }
    return nullptr;
  }

  void add_immediate(Shorthand shorthand, Location where, const Json* guard, StateIndex target) {
    const JsonMember immediate{"immediate", where, Json::of_boolean(where, true)};
    guard != nullptr ? add(shorthand, where, {{"if", where, *guard}, immediate}, target)
                     : add(shorthand, where, {immediate}, target);
  }

  void add(Shorthand shorthand, Location where, std::initializer_list<JsonMember> keys, StateIndex target) {
    if (linker_.afford(draft_, sizeof(Transition), where)) {
      Transition transition =
          TransitionChecker(linker_, {.draft = &draft_, .state = index_}, Json::of_members(where, keys)).run();
      transition.shorthand = shorthand;
      transition.targets = {target};
      add_transition(machine_, std::move(transition));
    }
  }

  Linker& linker_;
  Draft& draft_;
  Machine& machine_;
  StateIndex index_;
  const State& state_;
};

void check_task(Linker& linker, Draft& draft, StateIndex index, const Json& call) {
  State& state = draft.machine->states[index];
  if (!state.children.empty() && !state.final) {
    linker.report().error(draft.states[index].where("task"), "bad-state", "a state with children cannot have a task",
                          "give the task to a child, or to a region of its own");
  }
  state.task_text = call.string();
  state.task.emplace_back().where = call.where;
  check_statement(linker, with_parameters(linker, {.draft = &draft, .state = index, .is_task = true}, {}), call,
                  state.task.back());
  if (const Action& task = state.task.back(); task.kind == ActionKind::task) {
    state.steps_task = cpp_type_of(linker.library(), *draft.machine)->functions[task.index].task->is_stepped();
  }
}

/// A `skip` that no step waits under must still make sense.
void check_idle_skip(Linker& linker, Draft& draft, StateIndex index) {
  const Machine& machine = *draft.machine;
  const Json* skip = (index == root ? *draft.top : draft.states[index]).find("skip");
  if (skip == nullptr || machine.states[index].sequence == State::Sequence::no) {
    return;
  }
  for (StateIndex inner = index + 1; inner < machine.states[index].end; ++inner) {
    const auto is_this_skip = [&](TransitionIndex each) {
      return machine.transitions[each].shorthand == Shorthand::skip &&
             machine.transitions[each].guard.text == skip->string();
    };
    if (std::any_of(machine.states[inner].transitions.begin(), machine.states[inner].transitions.end(), is_this_skip)) {
      return;
    }
  }
  check_value(linker, {.draft = &draft, .state = index}, skip, {{Kind::boolean}, "a guard"});
}

void find_owners(Machine& machine) {
  std::vector<bool> gives_to_caller(machine.actions.size());
  const auto visit = [&](const Actions& block, Site site) {
    for_each_action(block, [&](const Action& action) {
      if (action.owner < calling_state) {
        machine.states[action.owner].owns = true;
      } else if (action.owner == calling_state || (action.kind == ActionKind::run && gives_to_caller[action.index])) {
        site.named_action != no_index ? void(gives_to_caller[site.named_action] = true)
                                      : void(machine.states[site.state].owns = true);
      }
    });
  };
  for (const std::uint32_t index : machine.callees_first) {
    visit(machine.actions[index].body, {root, no_index, index});
  }
  for_each_block(machine, visit);
}

void check_state(Linker& linker, Draft& draft, StateIndex index) {
  Machine& machine = *draft.machine;
  State& state = machine.states[index];
  const ObjectReader& object = draft.states[index];
  const Scope scope{.draft = &draft, .state = index};
  state.enter = check_actions(linker, {.draft = &draft, .state = index, .in_enter = true}, object.find("enter"));
  state.update = check_actions(linker, scope, object.find("update"));
  state.exit = check_actions(linker, scope, object.find("exit"));
  if (const Json* call = object.find("task")) {
    check_task(linker, draft, index, *call);
  }
  if (const Json* names = object.find("defer")) {
    std::set<EventIndex> seen;
    for (const Json& name : names->one_or_many()) {
      const DraftEvent* event = find_event(linker, draft, name);
      if (event != nullptr && seen.insert(event->index).second) {
        state.defers.push_back(event->index);
      }
    }
  }
  const Json* transitions = object.find("transitions");
  if (transitions == nullptr ||
      !linker.afford(draft, transitions->items().size() * sizeof(Transition), transitions->where)) {
    return;
  }
  for (const Json& written : transitions->items()) {
    if (!linker.afford(draft, 0, written.where)) {
      return;
    }
    add_transition(machine, TransitionChecker(linker, scope, written).run());
  }
}

/// The array of conditions under a key of the definition's top.
std::vector<Expression> check_conditions(Linker& linker, Draft& draft, std::string_view key, Scope::Setting setting,
                                         const char* what) {
  std::vector<Expression> conditions;
  for (const Json& written : (*draft.top)[key].items()) {
    if (linker.afford(draft, sizeof(Expression), written.where) &&
        syntax::expect_kind(written, syntax::kinds::string, what, linker.report())) {
      conditions.push_back(
          check_value(linker, {.setting = setting, .draft = &draft}, &written, {{Kind::boolean}, what}));
    }
  }
  return conditions;
}

}  // namespace

void check_behaviour(Linker& linker, Draft& draft) {
  Machine& machine = *draft.machine;
  for (std::uint32_t index = 0; index < draft.computed.size(); ++index) {
    check_computed(linker, draft, index);
  }
  check_named_actions(linker, draft);
  machine.invariants = check_conditions(linker, draft, "invariants", Scope::Setting::invariant, "an invariant");
  machine.always_reachable = check_conditions(linker, draft, "always_reachable", Scope::Setting::always_reachable,
                                              "a condition in 'always_reachable'");
  for (StateIndex index = 0; index < machine.states.size() && !linker.report().full(); ++index) {
    check_state(linker, draft, index);
    if (index != root && machine.states[machine.states[index].parent].sequence != State::Sequence::no) {
      StepWriter(linker, draft, index).run();
    }
  }
  for (StateIndex index = 0; index < machine.states.size() && !linker.report().full(); ++index) {
    check_idle_skip(linker, draft, index);
  }
  find_owners(machine);
}

}  // namespace stance::model
