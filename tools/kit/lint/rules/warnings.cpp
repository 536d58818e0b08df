#include "kit/lint/rules/warnings.hpp"

#include <array>
#include <cstddef>

#include "core/tables.hpp"
#include "core/text.hpp"

namespace stance::lint {
namespace {

constexpr auto entries = std::to_array<WarningEntry>({
    {Warning::unreachable_state, Claim::dead, "unreachable-state", "Nothing leads to this state.",
     "No chain of transitions from the initial states enters it. Transitions that can never be taken do not count, nor "
     "do those of other unreachable states. The states inside it get no warning of their own, nor do the steps that "
     "follow it.",
     R"({ "initial": "dig", "states": { "dig": {}, "fish": {} } })",
     "Add a transition to it, or remove it. If C++ enters it with `change_state`, allow the warning on the state."},
    {Warning::impossible_guard, Claim::dead, "impossible-guard", "This condition is never true.",
     "No values of the vars and fields make it true in the state where it stands. The same goes for a `pick` whose "
     "weights are never above zero, a `best` in which no entry takes part, `until`, `loop`, `skip` and "
     "`always_reachable`, and for the `if` of an action, unless a constant switches that off.",
     R"({
  "vars": { "health": 100 },
  "global": { "transitions": [{ "if": "health > 80 && health < 60", "do": "health = 70" }] }
})",
     "Look for a comparison that faces the wrong way, `&&` in place of `||`, or a constant that has changed."},
    {Warning::shadowed_transition, Claim::dead, "shadowed-transition", "Something else always gets there first.",
     "Whenever this transition could be taken, another one is: one above it, one of the global or an outer state, a "
     "timer that is due sooner, or an immediate transition that never lets the state rest. An event is also never "
     "seen in a state that defers it. A step's `until`, `wait` and `wait_for` come after its own transitions.",
     R"({
  "vars": { "health": 100 },
  "initial": "fight",
  "states": {
    "fight": {
      "transitions": [
        { "if": "health < 50", "to": "rest" },
        { "if": "health < 20", "do": { "log": "Help!" }, "to": "rest" }
      ]
    },
    "rest": {}
  }
})",
     "Put the narrower guard first, or remove the transition."},
    {Warning::starved_transition, Claim::wrong, "starved-transition",
     "A polled transition without a target keeps this one from being tried.",
     "A state takes only the first polled transition that is enabled. One without `to` leaves the state as it was, so "
     "it wins again in every tick for as long as its guard is true. There is no warning if its `do`, or an event that "
     "this raises, makes its guard false or leaves the state, or if both lack a target and the later one is the wider "
     "fallback.",
     R"({
  "vars": { "health": 100.5, "burning": false },
  "initial": "walk",
  "states": {
    "walk": {
      "transitions": [
        { "if": "burning", "do": "health -= dt" },
        { "if": "health <= 0", "to": "dead" }
      ]
    },
    "dead": {}
  }
})",
     "Move the work into `update`, as an `if` action, or put that transition last."},
    {Warning::empty_transition, Claim::dead, "empty-transition", "This transition has neither `to` nor `do`.",
     "Taking it changes nothing, and a polled one keeps those below it from being tried. There is no warning for one"
     " that keeps an event from a later transition or from an outer state, which is the way to ignore an event, or for "
     "one on `$failed`.",
     R"({ "vars": { "health": 100 }, "global": { "transitions": [{ "if": "health <= 0" }] } })",
     "Add the `to` or `do` that is missing, or remove the transition."},
    {Warning::losing_entry, Claim::dead, "losing-entry", "This entry of a `best` never wins.",
     "Its `if` is never true, or whenever it is, another entry scores more, or as much and stands earlier.",
     R"json({
  "vars": { "fear": 0.5 },
  "initial": "fight",
  "global": {
    "transitions": [
      { "every": 1, "best": [{ "to": "fight", "score": "min(fear, 1)" }, { "to": "flee", "score": 2 }] }
    ]
  },
  "states": { "fight": {}, "flee": {} }
})json",
     "Bring the scores to one scale, or give the entry that always wins an `if`."},
    {Warning::never_done, Claim::dead, "never-done", "This state never sees `$done`, or never sees `$failed`.",
     "A state completes when its active child is final, when all its regions are complete, or when its task succeeds. "
     "This one has no task and no final child, or a region without one, or a sequence with `\"loop\": true`. When the "
     "root completes the entity is finished, so `global` never sees `$done`. `$failed` needs a task in the state or "
     "inside it.",
     R"({
  "initial": "search",
  "states": {
    "search": { "initial": "look", "states": { "look": {} }, "transitions": [{ "on": "$done", "to": "search" }] }
  }
})",
     "Mark the child that ends the work with `\"final\": true`."},
    {Warning::unseen_completion, Claim::dead, "unseen-completion",
     "Nothing sees that this final state completes its parent.",
     "A final state inside another state does not finish the entity. It raises `$done`, which only its parent's own "
     "transitions see, so without one the entity just stays there. A region's completion also counts towards the "
     "state that has the regions. There is no warning if a machine tests the state with `in()`, if a `best` leads to "
     "the parent, or for a sequence's own `end`.",
     R"({
  "initial": "search",
  "states": { "search": { "initial": "found", "states": { "found": { "final": true } } } }
})",
     "Give the parent a transition with `\"on\": \"$done\"`. To finish the entity, make the state a child of the "
     "root."},
    {Warning::unhandled_failure, Claim::wrong, "unhandled-failure", "Nothing handles the failure of this task.",
     "A task that fails or faults raises `$failed`, which its state and those around it see. It does not raise "
     "`$done`, so without a handler the entity stays in the state with nothing running, and a sequence stops at that "
     "step.",
     R"json({ "entity": "Scout", "sequence": [{ "task": "walk_to(3)" }, { "log": "Here!" }] })json",
     "Add a transition with `\"on\": \"$failed\"`; in a step, `\"to\": \"$next\"` carries on. One without `to` or "
     "`do` says that the failure does not matter."},
    {Warning::stuck_state, Claim::wrong, "stuck-state", "The only ways out of this state are guarded `after` timers.",
     "An `after` timer is tried once. If its guard is false at that moment it is spent, and the entity stays in the "
     "state forever.",
     R"({
  "vars": { "ammo": 0 },
  "initial": "wait",
  "states": { "wait": { "transitions": [{ "after": 1, "if": "ammo > 0", "to": "fire" }] }, "fire": {} }
})",
     "Use `every` to try again, poll `time_in_state >= 1 && ammo > 0`, or add a timer without a guard."},
    {Warning::immediate_loop, Claim::wrong, "immediate-loop",
     "These immediate transitions can follow each other for ever.",
     "For some values all their guards are true, and nothing in the loop makes one false. The entity then faults as a "
     "runaway after 1,000 rounds. `$previous` is followed, and so is a `pick` whose every entry leads round. Each "
     "transition of the loop gets the warning, as does an `until` or `skip` that is part of it.",
     R"({
  "vars": { "speed": 0 },
  "initial": "idle",
  "states": {
    "idle": { "transitions": [{ "immediate": true, "if": "speed >= 0", "to": "run" }] },
    "run": { "transitions": [{ "immediate": true, "if": "speed <= 0", "to": "idle" }] }
  }
})",
     "Make the guards exclude each other, change in `do` what a guard reads, or poll one of the transitions."},
    {Warning::loop_without_wait, Claim::wrong, "loop-without-wait", "This sequence loops, and none of its steps waits.",
     "A step that only acts takes no time, and nor does `\"wait\": 0`. The sequence goes round within one tick until "
     "the entity faults as a runaway. There is no warning if the steps can make the condition of `loop` false.",
     R"({ "vars": { "frame": 0 }, "sequence": ["frame = 0", "frame = 1"], "loop": true })",
     "Give a step a `wait`, `until` or `wait_for`."},
    {Warning::idle_update, Claim::dead, "idle-update", "This `update` is in a step that takes no time.",
     "A step with nothing to wait for is left as soon as it is entered, so it never gets a turn.",
     R"({ "vars": { "x": 0.0 }, "sequence": [{ "update": "x += dt" }, { "wait": 1 }] })",
     "Put the `wait` or `until` in the same step as the `update`. To run the actions once, write `enter`."},
    {Warning::polled_chance, Claim::wrong, "polled-chance",
     "A random draw in a polled guard depends on the frame rate.",
     "The guard is tried once a tick, so it comes true twice as soon at 120 Hz as at 60 Hz. There is no warning if the "
     "odds read `dt`, or if the state is left in that tick whatever the draw.",
     R"json({
  "initial": "watch",
  "states": { "watch": { "transitions": [{ "if": "chance(0.1)", "to": "yawn" }] }, "yawn": {} }
})json",
     "Draw on a timer, with `\"every\": 1`, or give a rate for each second, as in `chance(0.1 * dt)`."},
    {Warning::exact_time, Claim::wrong, "exact-time", "This compares a running time for equality.",
     "`time_in_state` and `now` go by whole ticks, so whether one ever has a given value depends on the frame rate. "
     "Arithmetic on them counts too, but not once `floor` or `min` makes it stand still. There is no warning for `now` "
     "against a var that is only ever set to `now`, or for a comparison with 0 outside `update` and polled guards. A "
     "timer var stays at 0, so `cooldown == 0` is fine; polling it for another number is not.",
     R"({
  "initial": "aim",
  "states": { "aim": { "transitions": [{ "if": "time_in_state == 0.31", "to": "fire" }] }, "fire": {} }
})",
     "Use an `after` or `every` timer, or compare with `>=`."},
    {Warning::certain_fault, Claim::wrong, "certain-fault", "This faults every time that it runs.",
     "It divides by zero, reads through `none`, gives a function such as `sqrt` or `ln` a number that it does not "
     "take, has no int to give or draw, stores a float that is not finite, has a duration out of range, or asks a list "
     "or a table for an item, row or key that it lacks. The guards and assignments before it are taken into account. "
     "What faults only for some calls of a named action is reported at those calls. A `log` never faults.",
     R"({
  "constants": { "rate": 0 },
  "vars": { "wait": 1.5 },
  "global": { "enter": "wait = 1 / rate" }
})",
     "Correct the constant, index or guard that leads to it."},
    {Warning::unguarded_ref, Claim::wrong, "unguarded-ref", "No guard has shown that this ref points to an entity.",
     "A ref is `none` until it is set, and again once its entity is removed; reading through it then is a fault. It "
     "counts as shown by an earlier part of the expression, an `if` action, the transition's guard, a transition that "
     "is tried first and leaves when it is `none`, an assignment, or an invariant. The guards of the ways into a state "
     "count for its `enter`, but not for its `update`. A name from `uses` gets one warning, at its first unguarded "
     "read. The same goes for a call through a ref, and for a parameter or a `let`. What guards a call guards the "
     "named action too. Items of `entities` are alive, and those of a query's list are taken to be; those of a stored "
     "list need a test, such as a comprehension's `if` or `!contains(list, none)`.",
     R"({
  "name": "medic",
  "vars": { "health": 100, "ally": { "type": "ref<medic>" } },
  "global": { "transitions": [{ "if": "ally.health < 20", "do": "health -= 1" }] }
})",
     "Test `ally != none` first, or give the state an immediate transition that leaves when `ally == none`. If the "
     "game makes sure of it, state `ally != none` as an invariant."},
    {Warning::unhandled_event, Claim::dead, "unhandled-event",
     "The machine that gets this event has no transition for it.",
     "An event that no state takes is ignored. The receiver is known for `raise`, for `to_all`, and for `send` to "
     "`self` or to a `ref<machine>`. For a family, it is enough that one of its machines in the same call handles it.",
     R"({ "events": { "alarm": {} }, "global": { "enter": { "send": "alarm", "delay": 5 } } })",
     "Handle it with `on`, or check the receiver: without `to`, a message goes to `self`."},
    {Warning::lost_message, Claim::wrong, "lost-message",
     "This message goes to an entity that the same block despawns or restarts.",
     "A message is never delivered in the tick that sends it, and the entity is removed at the end of that tick. The"
     " order of the two actions makes no difference. There is no warning if the message can be sent without the "
     "`despawn`, or in the global `exit`, whose requests wait for the next tick.",
     R"({
  "vars": { "pet": { "type": "ref" } },
  "events": { "bye": {} },
  "global": { "transitions": [{ "after": 5, "do": [{ "send": "bye", "to": "pet" }, { "despawn": "pet" }] }] }
})",
     "Let the receiver despawn itself when it gets the event, or put the work in its `exit`."},
    {Warning::stale_spawn, Claim::wrong, "stale-spawn", "This reads an `into` var in the block that spawns into it.",
     "The new entity is added, and stored in the var, at the end of the tick. Until then the var holds the old "
     "entity, or `none`.",
     R"({
  "name": "slime",
  "vars": { "child": { "type": "ref" } },
  "global": { "transitions": [{ "after": 5, "do": [{ "spawn": "slime", "into": "child" }, { "pause": "child" }] }] }
})",
     "Give the new entity its values by the spawn's `with`, or use the var in a later tick. If the old entity is "
     "meant, move the action above the spawn."},
    {Warning::leaked_spawn, Claim::wrong, "leaked-spawn",
     "This `exit` may come before the spawn that it is meant to undo.",
     "The state's `enter`, or that of a state inside it, spawns into the var that `exit` despawns. The var is filled"
     " at the end of the tick. If the state is left before that, the `despawn` misses, and the new entity stays "
     "forever.",
     R"({
  "name": "mage",
  "vars": { "double": { "type": "ref" } },
  "initial": "walk",
  "states": {
    "walk": { "transitions": [{ "after": 5, "to": "trick" }] },
    "trick": { "enter": { "spawn": "mage", "into": "double" }, "exit": { "despawn": "double" } }
  }
})",
     "Give the spawn `\"owned\": true` and remove the `despawn`. If the spawn is in a state further in, name the "
     "outer one: `\"owned\": \"trick\"`."},
    {Warning::lost_spawn, Claim::dead, "lost-spawn", "This owned entity is never added.",
     "An entity is added at the end of the tick, and an owned one only if its state has been active since the spawn. "
     "This state is a step that takes no time, is left by the transition or `exit` that spawns, or is not active "
     "there; or the owner finishes.",
     R"({ "name": "mage", "sequence": [{ "spawn": "mage", "owned": true }, { "wait": 2 }] })",
     "Name a state that lasts in `owned`, such as the one that has the sequence, or spawn in the `enter` of the step "
     "that waits."},
    {Warning::replaced_array, Claim::wrong, "replaced-array",
     "These transitions or actions replace those of the included or extended file.",
     "A merge joins objects key by key, but replaces an array whole, so what the other file has in `transitions`, "
     "`enter`, `update` or `exit` is dropped. There is no warning if the array has `\"$inherited\"` or repeats all the "
     "items, or for `null`. Here"
     " `patrol.json` has transitions of its own.",
     R"({
  "initial": "patrol",
  "states": {
    "patrol": { "include": "patrol.json", "transitions": [{ "after": 60, "to": "rest" }] },
    "rest": {}
  }
})",
     "Write `\"$inherited\"` in the array, at the place where the other file's items belong. If the loss is "
     "meant, allow the warning on the state."},
    {Warning::unused_constant, Claim::unused, "unused-constant", "No expression reads this constant or table.",
     "Changing it changes nothing in the machine. A column that nothing reads gets no warning.",
     R"({ "constants": { "old_speed": 3 } })",
     "Use it or remove it. If C++ alone reads it, allow `unused-constant:old_speed`."},
    {Warning::unused_var, Claim::unused, "unused-var", "Nothing reads or assigns this var.",
     "Other machines and the conditions of scenarios count, if they are checked in the same call. A var that is only "
     "assigned gets no warning, as the game may read it; nor does one that `counts_as` asks for.",
     R"({ "vars": { "gold": 0 } })", "Remove it, or check the whole folder so that its readers are seen."},
    {Warning::unused_computed, Claim::unused, "unused-computed", "No expression reads or calls this computed value.",
     "Other machines and the conditions of scenarios count, if they are checked in the same call.",
     R"({ "computed": { "late": "now > 60" } })", "Remove it. If C++ alone reads it, allow `unused-computed:late`."},
    {Warning::unused_action, Claim::unused, "unused-action", "Nothing calls this named action.",
     "Only the machine's own actions can call it, so it never runs.",
     R"json({ "actions": { "cheer()": { "log": "Hooray!" } } })json", "Call it, or remove it."},
    {Warning::unused_parameter, Claim::dead, "unused-parameter", "Nothing reads this parameter.",
     "What a call gives for it makes no difference. There is no warning for an empty named action, which a variant may "
     "fill.",
     R"json({
  "vars": { "health": 100 },
  "actions": { "heal(amount: int)": "health += 10" },
  "global": { "enter": "heal(25)" }
})json",
     "Use it or remove it. If it must stay, begin its name with `_`."},
    {Warning::unused_let, Claim::dead, "unused-let", "Nothing reads the name that this `let` binds.",
     "The name lasts only to the end of its array. The name of a `for` or a comprehension may go unread.",
     R"({ "vars": { "gold": 0 }, "global": { "enter": ["let bonus = gold * 2", "gold += 1"] } })",
     "Use it or remove it. To keep a value for later, assign it to a var."},
    {Warning::unused_event, Claim::unused, "unused-event",
     "This machine never sends, raises, handles or defers this event.",
     "Declaring an event does nothing by itself: if the game sends it, it is ignored.",
     R"({ "events": { "alarm": {} } })", "Handle it with `on`, or remove it."},
    {Warning::unused_entity, Claim::unused, "unused-entity", "No expression names this entry of `uses`.",
     "It makes the other machine load, and does no more.", R"({ "name": "guard", "uses": { "captain": "guard" } })",
     "Remove it."},
    {Warning::hidden_name, Claim::wrong, "hidden-name",
     "This name hides a member of the entity's C++ type, something registered for every machine, or a built-in.",
     "The definition's own name wins, so expressions no longer see the game's value, and assignments do not reach it. "
     "Functions have a name space of their own, so a var may be called `count` or `min`. There is no warning for `pi` "
     "or `time_scale`, "
     "for hiding a built-in function, or for a name that a parameter, `let` or `for` binds.",
     R"({ "vars": { "now": 0 }, "global": { "update": "now += 1" } })",
     "Remove the declaration to use the member or built-in, or rename it."},
    {Warning::unknown_allow, Claim::wrong, "unknown-allow", "`allow` names a warning that does not exist.",
     "A misspelt code allows nothing.", R"({ "allow": "unused-constants" })",
     "Correct the code. `stance lint --explain all` prints them all."},
});

constexpr auto entries_by_warning = [] {
  std::array<WarningEntry, entries.size()> sorted{};
  for (const WarningEntry& entry : entries) {
    sorted.at(static_cast<std::size_t>(entry.warning)) = entry;
  }
  return sorted;
}();

/// Breaks a paragraph at spaces, but not inside `code`.
std::string wrapped(std::string text) {
  constexpr std::size_t width = 100;
  std::size_t line_start = 0;
  std::size_t last_space = 0;
  bool in_code = false;
  for (std::size_t place = 0; place < text.size(); ++place) {
    in_code = in_code != (text[place] == '`');
    last_space = text[place] == ' ' && !in_code ? place : last_space;
    if (place - line_start >= width && last_space > line_start) {
      text[last_space] = '\n';
      line_start = last_space + 1;
    }
  }
  return text;
}

}  // namespace

std::span<const WarningEntry> all_warnings() { return entries; }

const WarningEntry& entry_of(Warning warning) { return entries_by_warning.at(static_cast<std::size_t>(warning)); }

const WarningEntry* find_warning(std::string_view code) {
  return core::find_where(entries, [&](const WarningEntry& entry) { return entry.code == code; });
}

std::string help_for_unknown_code(std::string_view code) {
  const auto codes = core::names_in(entries, [](const WarningEntry& entry) { return entry.code; });
  return core::suggest(code, codes, "`stance lint --explain all` prints every warning");
}

std::string explanation_of(const WarningEntry& entry) {
  return "### " + std::string(entry.code) + "\n\n" +
         wrapped(std::string(entry.summary) + " " + std::string(entry.reason)) + "\n\n```json\n" +
         std::string(entry.example) + "\n```\n\n" + wrapped(std::string(entry.mend)) + "\n";
}

}  // namespace stance::lint
