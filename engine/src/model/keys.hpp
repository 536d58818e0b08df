// The keys of every object in a definition. The loader reads by these tables, and `stance schema` is written from them.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

#include "model/machine.hpp"
#include "syntax/object_reader.hpp"

namespace stance::model {

using Keys = std::span<const syntax::Key>;
using syntax::Key;
namespace kinds = syntax::kinds;

// In a schema here, {"$ref": "x"} names a part that kit/schema/schema.cpp defines.

inline constexpr syntax::Kinds one_or_more_names = kinds::string | kinds::array;
inline constexpr syntax::Kinds one_or_more_actions = kinds::string | kinds::object | kinds::array;
inline constexpr syntax::Kinds number_or_expression = kinds::string | kinds::number;
inline constexpr syntax::Kinds condition_kinds = kinds::string | kinds::boolean;

inline constexpr std::string_view actions_schema = R"({"$ref": "actions"})";
inline constexpr std::string_view name_schema = R"({"$ref": "name"})";
inline constexpr std::string_view some_strings_schema = R"({"items": {"type": "string"}, "minItems": 1})";
inline constexpr std::string_view strings_schema = R"({"items": {"type": "string"}})";
inline constexpr std::string_view variables_schema =
    R"({"propertyNames": {"$ref": "name"}, "additionalProperties": {"$ref": "variable"}})";
inline constexpr std::string_view named_strings_schema =
    R"({"propertyNames": {"$ref": "name"}, "additionalProperties": {"type": "string"}})";

inline constexpr Key note_key{
    "note", kinds::string, "Free text, which the engine ignores.", {}, "comment description doc _comment //"};
inline constexpr Key allow_key{"allow", one_or_more_names,
                               "The code of a warning that the linter should not give here, or an array of them. "
                               "\"code:name\" allows it only for that name.",
                               strings_schema};
inline constexpr Key enter_key{"enter", one_or_more_actions,
                               "Runs when the state is entered: an action or an array of them.", actions_schema,
                               "entry on_enter onEnter onentry on_entry"};
inline constexpr Key update_key{"update", one_or_more_actions,
                                "Runs once a tick while the state is active: an action or an array of them.",
                                actions_schema, "execute tick on_update onUpdate do"};
inline constexpr Key exit_key{"exit", one_or_more_actions,
                              "Runs when the state is left: an action or an array of them.", actions_schema,
                              "leave on_exit onExit onexit"};
inline constexpr Key transitions_key{"transitions", kinds::array, "The state's transitions, in order of priority.",
                                     R"({"items": {"$ref": "transition"}})", "on"};
inline constexpr Key initial_key{"initial", kinds::string, "The child in `states` that is entered first.", name_schema,
                                 "start init default initial_state"};
inline constexpr Key states_key{
    "states", kinds::object, "The children by name, of which exactly one is active. Needs `initial`.",
    R"({"propertyNames": {"$ref": "name"}, "additionalProperties": {"$ref": "state"}})", "children substates"};
inline constexpr Key regions_key{"regions", kinds::array,
                                 "Children that are all active at once, in this order. Each has a `name`.",
                                 R"({"items": {"$ref": "region"}})", "parallel"};
inline constexpr Key sequence_key{
    "sequence", kinds::array,
    "In place of `initial` and `states`: steps, one after another. A step is a state, or just actions.",
    R"({"items": {"$ref": "step"}, "minItems": 1})", "steps"};
inline constexpr Key loop_key{"loop",
                              condition_kinds,
                              "Beside `sequence`: true to repeat forever, or a condition for repeating.",
                              {},
                              "repeat while"};
inline constexpr Key skip_key{"skip", condition_kinds,
                              "Beside `sequence`: while this is true its steps do not wait, and still act."};
inline constexpr Key task_key{"task",
                              kinds::string,
                              "A call of one of the game's tasks, which runs while this state is active.",
                              {},
                              "invoke job"};
inline constexpr Key final_key{
    "final", kinds::boolean,
    "Entering this state completes its parent. It has no children or transitions, and is no region."};
inline constexpr Key defer_key{"defer", one_or_more_names,
                               "An event, or an array of them, that is held back while this state is active.",
                               strings_schema};
inline constexpr Key include_key{
    "include", kinds::string, "The path of a file that holds one state. This state's other keys are merged over it."};
inline constexpr Key params_key{"params", kinds::object, "What each @name in the included file stands for.",
                                R"({"propertyNames": {"$ref": "name"}})", "args"};
inline constexpr Key with_key{
    "with", kinds::object,
    "Values by name: all the fields of the event, or some vars and fields of the entity that starts. A "
    "string is an expression, and an array is a literal.",
    R"({"additionalProperties": {"type": ["string", "number", "boolean", "array"]}})", "data payload args set fields"};

inline constexpr auto definition_keys = std::to_array<Key>({
    {"$schema", kinds::string, "The JSON Schema by which an editor completes this file."},
    {"format", kinds::whole, "The version of the format: 1.", R"({"minimum": 1, "maximum": 1})"},
    {"name", kinds::string, "The machine's name. By default, the file's name without its ending.", name_schema, "id"},
    {"extends", one_or_more_names,
     "The path of a definition that this one is merged over, or an array of them. null removes a key.", strings_schema,
     "base inherits"},
    {"counts_as", one_or_more_names, "A machine, or an array of them, whose entities this one's are too.",
     strings_schema, "family implements is_a"},
    {"entity", kinds::string, "The registered C++ type whose fields and functions expressions may use.", name_schema,
     "type class"},
    {"constants", kinds::object, "Values by name that never change: a literal, or {\"type\", \"value\"}.",
     variables_schema, "consts const"},
    {"enums", kinds::object, "Types by name, each an array of its members' names.",
     R"({"propertyNames": {"$ref": "name"}, "additionalProperties":
         {"type": "array", "items": {"$ref": "word"}, "minItems": 1, "uniqueItems": true}})"},
    {"vars", kinds::object,
     "Values by name that each entity keeps: a literal (0 is an int, 0.0 a float), or {\"type\", \"value\"}.",
     variables_schema, "variables context data"},
    {"tables", kinds::object, "Rows of constants by name, read as levels[2].speed.",
     R"({"propertyNames": {"$ref": "name"}, "additionalProperties": {"$ref": "table"}})"},
    {"computed", kinds::object,
     "Expressions by name, evaluated at each use. A key such as \"gap(to: vec2)\" takes parameters.",
     R"({"propertyNames": {"$ref": "name_or_signature"}, "additionalProperties": {"type": "string"}})"},
    {"actions", kinds::object,
     "Actions by name, which are called like functions. A key is \"hurt(n: int)\" or \"rest()\".",
     R"({"propertyNames": {"$ref": "signature"}, "additionalProperties": {"$ref": "actions"}})", "functions macros"},
    {"events", kinds::object,
     "Each event that this machine sends, raises or handles, with its fields' types: {\"hit\": {\"damage\": \"int\"}}.",
     R"({"propertyNames": {"$ref": "name"}, "additionalProperties":
         {"type": "object", "propertyNames": {"$ref": "word"}, "additionalProperties": {"$ref": "type"}}})",
     "messages"},
    {"uses", kinds::object, "Entities by name, each with its machine. The name is then a ref to that entity.",
     named_strings_schema},
    {"invariants", kinds::array, "Conditions that must hold at the end of every tick.", strings_schema},
    {"always_reachable", kinds::array,
     "Conditions that must always be able to become true again. `stance verify` looks for dead ends, where one cannot.",
     strings_schema, "reachable liveness goals"},
    {"global", kinds::object, "The state that is active for the entity's whole life, and acts first.",
     R"({"$ref": "global"})"},
    initial_key,
    states_key,
    regions_key,
    sequence_key,
    loop_key,
    skip_key,
    note_key,
    allow_key,
});

inline constexpr auto global_keys = std::to_array<Key>(
    {enter_key, update_key, exit_key, transitions_key, include_key, params_key, note_key, allow_key});

// A region is a state with a name, and a step has three more keys. So region_keys and state_keys are the rest of this.
inline constexpr auto step_keys = std::to_array<Key>({
    {"until", condition_kinds, "The step ends as soon as this is true.", {}, "wait_until"},
    {"wait", number_or_expression, "The step ends after this many seconds.", {}, "after delay seconds duration sleep"},
    {"wait_for", one_or_more_names, "The step ends when this event arrives, or any of an array.", some_strings_schema,
     "await"},
    {"name", kinds::string, "The name of this region or step. Steps are step1, step2 and so on by default.",
     name_schema, "id"},
    enter_key,
    update_key,
    exit_key,
    transitions_key,
    initial_key,
    states_key,
    regions_key,
    sequence_key,
    loop_key,
    skip_key,
    task_key,
    final_key,
    defer_key,
    include_key,
    params_key,
    note_key,
    allow_key,
});

inline constexpr Keys region_keys = Keys(step_keys).subspan(3);
inline constexpr Keys state_keys = region_keys.subspan(1);

inline constexpr auto transition_keys = std::to_array<Key>({
    {"on", one_or_more_names,
     "Tried when this event arrives, or any of an array. \"$done\": when this state completes. \"$failed\": when a "
     "task in it fails.",
     some_strings_schema, "event events trigger message"},
    {"after", number_or_expression, "Tried once, this many seconds after the state was entered.", {}, "timeout wait"},
    {"every", number_or_expression, "Tried each time this many seconds pass in the state.", {}, "interval period"},
    {"immediate",
     kinds::boolean,
     "true: tried whenever the machine settles, and not only once a tick.",
     {},
     "always immediately"},
    {"if", condition_kinds, "The guard: a bool expression.", {}, "guard cond condition when"},
    {"do", one_or_more_actions, "Runs between leaving and entering: an action or an array of them.", actions_schema,
     "action actions then effect"},
    {"to", one_or_more_names,
     "The state to enter; an array of states in different regions; \"$previous\"; or in a step \"$next\". Without it, "
     "only `do` runs.",
     some_strings_schema, "target goto next state too"},
    {"pick", kinds::array, "In place of `to`: targets, of which one is drawn by weight.",
     R"({"items": {"$ref": "pick"}, "minItems": 1})"},
    {"best", kinds::array,
     "In place of `to`: targets, of which the one with the highest score wins. One that is active stays.",
     R"({"items": {"$ref": "best"}, "minItems": 1})", "utility"},
    {"resume", kinds::string,
     "Each target enters the child that it last had (shallow), and so do all its descendants (deep).",
     R"({"$ref": "resume"})", "history"},
    {"keep_time", kinds::boolean,
     "With `resume` or \"$previous\": timers and time_in_state continue from where they stopped."},
    {"external", kinds::boolean, "true: leave states by the W3C SCXML rule."},
    {"hold", kinds::boolean, "false: taken even when its targets are already active."},
    note_key,
    allow_key,
});

inline constexpr auto pick_keys = std::to_array<Key>({
    {"to", one_or_more_names, "The state to enter, or an array of states in different regions.", some_strings_schema,
     "target"},
    {"weight",
     number_or_expression,
     "How likely this entry is against the others. By default, 1.",
     {},
     "chance probability"},
});

inline constexpr auto best_keys = std::to_array<Key>({
    pick_keys.front(),
    {"score", number_or_expression, "The highest wins, and the earliest among equals.", {}, "weight utility priority"},
    {"if", condition_kinds, "Whether this entry takes part.", {}, "guard cond condition when"},
});

/// Of a var or a constant that is written as an object.
inline constexpr auto variable_keys = std::to_array<Key>({
    {"type", kinds::string,
     "bool, int, float, string, an enum, ref, ref<machine>, ref<CppType>, vec2, vec3, list<T>, or for a var timer.",
     R"({"$ref": "type"})"},
    {"value",
     kinds::scalar | kinds::array,
     "By default zero, false, empty, the enum's first member or none.",
     {},
     "default initial init"},
    allow_key,
});

inline constexpr auto table_keys = std::to_array<Key>({
    {"columns", kinds::object, "The type of each column, by its name.",
     R"({"propertyNames": {"$ref": "word"}, "additionalProperties": {"$ref": "type"}})", "fields"},
    {"rows", kinds::array | kinds::string,
     "Objects with a value for every column; or the path of a JSON file that holds that array.",
     R"({"items": {"type": "object"}})", "data file"},
    {"key", kinds::string, "A string or enum column without repeats, by which rows can be found: arms['axe']."},
    note_key,
    allow_key,
});

inline constexpr auto for_table = std::to_array<Key>({
    {"for", kinds::string, "\"name in list\": runs `do` for each item.", {}, "foreach for_each each loop while repeat"},
    {"do", one_or_more_actions, "Runs for each item: an action or an array of them.", actions_schema, "then"},
    note_key,
    allow_key,
});

inline constexpr auto if_table = std::to_array<Key>({
    {"if", condition_kinds, "Runs `then` if this bool expression is true, and `else` if not."},
    {"then", one_or_more_actions, "Runs if the condition is true.", actions_schema, "do"},
    {"else", one_or_more_actions, "Runs if the condition is false.", actions_schema},
    note_key,
    allow_key,
});

inline constexpr auto log_table = std::to_array<Key>({
    {"log", kinds::string, "Logs this text. {e} stands for a value; {{ and }} are braces.", {}, "print say"},
    {"level", kinds::string, "How much the line matters. By default, info.", R"({"$ref": "level"})"},
    note_key,
    allow_key,
});

inline constexpr auto raise_table = std::to_array<Key>({
    {"raise",
     kinds::string,
     "Raises this event for the entity itself, which handles it when it next settles.",
     {},
     "emit"},
    with_key,
    note_key,
    allow_key,
});

inline constexpr auto send_table = std::to_array<Key>({
    {"send", kinds::string, "Sends this event as a message, which arrives in a later tick."},
    {"to", kinds::string, "An expression for the entity that gets it. By default, self.", {}, "target"},
    {"to_all", kinds::string, "In place of `to`: a machine, each of whose entities gets it, except the sender."},
    {"delay", number_or_expression, "Seconds until it is due.", {}, "after"},
    with_key,
    note_key,
    allow_key,
});

inline constexpr auto spawn_table = std::to_array<Key>({
    {"spawn", kinds::string, "Adds an entity of this machine at the end of the tick."},
    with_key,
    {"into", kinds::string, "The var in which the new entity is stored, before it starts.", name_schema},
    {"owned",
     condition_kinds,
     "true: it is despawned when this state is left. Or another state, or \"global\".",
     {},
     "owner"},
    note_key,
    allow_key,
});

inline constexpr auto restart_table = std::to_array<Key>({
    {"restart",
     kinds::string,
     "An expression for an entity, which starts over at the end of the tick.",
     {},
     "respawn reset"},
    with_key,
    note_key,
    allow_key,
});

constexpr std::array<Key, 3> plain_action(std::string_view verb, std::string_view description) {
  return {Key{verb, kinds::string, description}, note_key, allow_key};
}

inline constexpr auto cancel_table =
    plain_action("cancel", "Cancels the undelivered messages of this event that the entity sent.");
inline constexpr auto despawn_table =
    plain_action("despawn", "An expression for an entity, which is removed at the end of the tick.");
inline constexpr auto pause_table =
    plain_action("pause", "An expression for an entity, which is paused at the end of the tick.");
inline constexpr auto unpause_table =
    plain_action("unpause", "An expression for an entity, whose pause ends at the end of the tick.");
inline constexpr auto pause_all_table =
    plain_action("pause_all", "A machine, which is paused with all its entities at the end of the tick.");
inline constexpr auto unpause_all_table =
    plain_action("unpause_all", "A machine, whose pause ends at the end of the tick.");

/// One way to write an action, and what code that handles all actions alike must know of it. An object is told by its
/// first key, the verb.
struct ActionForm {
  /// What the verb's value is. An event is in Action::index, a machine in `machine`, and an expression in `value`.
  enum class Subject : std::uint8_t { statement, condition, list, text, event, machine, entity };

  ActionKind kind = ActionKind::assign;
  Subject subject = Subject::statement;
  Keys keys = {};            ///< None for a statement, which is a string.
  bool posts_event = false;  ///< Its arguments are the fields of its event, which someone is to handle.

  std::string_view verb() const { return keys.front().name; }
};

constexpr ActionForm first_form_of(ActionKind kind) {
  using Subject = ActionForm::Subject;
  switch (kind) {
    case ActionKind::assign:
    case ActionKind::call:
    case ActionKind::scale_time:
    case ActionKind::task:
    case ActionKind::run:
    case ActionKind::let: return {.kind = kind};
    case ActionKind::loop: return {.kind = kind, .subject = Subject::list, .keys = for_table};
    case ActionKind::branch: return {.kind = kind, .subject = Subject::condition, .keys = if_table};
    case ActionKind::log: return {.kind = kind, .subject = Subject::text, .keys = log_table};
    case ActionKind::raise: return {.kind = kind, .subject = Subject::event, .keys = raise_table, .posts_event = true};
    case ActionKind::send: return {.kind = kind, .subject = Subject::event, .keys = send_table, .posts_event = true};
    case ActionKind::cancel: return {.kind = kind, .subject = Subject::event, .keys = cancel_table};
    case ActionKind::spawn: return {.kind = kind, .subject = Subject::machine, .keys = spawn_table};
    case ActionKind::despawn: return {.kind = kind, .subject = Subject::entity, .keys = despawn_table};
    case ActionKind::restart: return {.kind = kind, .subject = Subject::entity, .keys = restart_table};
    case ActionKind::pause: return {.kind = kind, .subject = Subject::entity, .keys = pause_table};
    case ActionKind::unpause: return {.kind = kind, .subject = Subject::entity, .keys = unpause_table};
  }
  return {};
}

inline constexpr auto action_table = core::table_of<ActionKind, first_form_of, &ActionForm::kind>(
    ActionForm{.kind = ActionKind::pause, .subject = ActionForm::Subject::machine, .keys = pause_all_table},
    ActionForm{.kind = ActionKind::unpause, .subject = ActionForm::Subject::machine, .keys = unpause_all_table});
/// Those that are objects.
inline constexpr auto action_forms = std::span<const ActionForm>(action_table).subspan(6);
static_assert(std::none_of(action_forms.begin(), action_forms.end(), [](auto form) { return form.keys.empty(); }),
              "the statements must come first in ActionKind");

/// The first form of that kind.
inline const ActionForm& form_of(ActionKind kind) { return action_table.at(static_cast<std::size_t>(kind)); }
inline bool names_event(ActionKind kind) { return form_of(kind).subject == ActionForm::Subject::event; }

inline constexpr auto definition_hints = std::to_array<syntax::Hint>({
    {"version", R"(keep a version of your own in "note"; "format" is the version of Stance's format, 1)"},
    {"on", R"(write "global": {"transitions": [{"on": "event", "to": "state"}]})"},
    {"transitions", R"(put them in a state, or in "global": {"transitions": [...]})"},
});

/// Also for a region and the global state.
inline constexpr auto state_hints = std::to_array<syntax::Hint>({
    {"on", R"(write "transitions": [{"on": "event", "to": "state"}])"},
    {"after", R"(write "transitions": [{"after": 0.5, "to": "state"}], in seconds)"},
    {"wait", R"(only a step of a "sequence" has it; here, write "transitions": [{"after": 0.5, "to": "state"}])"},
    {"until", R"(only a step of a "sequence" has it; here, write "transitions": [{"if": "condition", "to": "state"}])"},
    {"wait_for", R"(only a step of a "sequence" has it; here, write "transitions": [{"on": "event", "to": "state"}])"},
    {"always", R"(write "transitions": [{"immediate": true, "if": "condition", "to": "state"}])"},
    {"type", R"(write "final": true)", kinds::string, "final"},
    {"type", R"(write "regions": [{"name": "a"}, {"name": "b"}] in place of "states")", kinds::string, "parallel"},
    {"type", R"(give the transition that comes back "resume": "shallow" or "deep")", kinds::string, "history"},
    {"transitions", R"(write an array, with an object for each: [{"on": "event", "to": "state"}])", kinds::object},
});

inline constexpr auto step_hints = std::to_array<syntax::Hint>({
    {"on", R"(write "wait_for": "event", or "transitions": [{"on": "event", "to": "$next"}])"},
    {"do", R"(a step's actions are its "enter"; "update" runs in every tick)"},
});

inline constexpr auto transition_hints = std::to_array<syntax::Hint>({
    {"delay",
     R"(a timer is "after": seconds; to wait after an event, go to a state that has one, or "send" with a "delay")"},
});

/// A word that a key may have as its value.
template <class Meant>
struct Choice {
  std::string_view name;
  Meant meaning;
};

// spdlog has two spellings for two of its levels.
inline constexpr auto log_levels = std::to_array<Choice<LogLevel>>({
    {"trace", LogLevel::trace},
    {"debug", LogLevel::debug},
    {"info", LogLevel::info},
    {"warn", LogLevel::warn},
    {"warning", LogLevel::warn},
    {"error", LogLevel::error},
    {"err", LogLevel::error},
    {"critical", LogLevel::critical},
    {"off", LogLevel::off},
});
inline constexpr auto resume_choices =
    std::to_array<Choice<Resume>>({{"shallow", Resume::shallow}, {"deep", Resume::deep}});

inline std::span<const Choice<LogLevel>> level_choices() { return log_levels; }

}  // namespace stance::model
