// The keys of a scenario's objects.
#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "kit/scenario/scenario.hpp"
#include "syntax/object_reader.hpp"

namespace stance::scenario {

// In a schema here, {"$ref": "x"} names a part that kit/schema/schema.cpp defines.
inline constexpr std::string_view count_schema = R"({"minimum": 0, "multipleOf": 1})";
inline constexpr std::string_view dt_schema = R"({"minimum": 0, "maximum": 1000000000, "pattern": "^[^/]+/[^/]+$"})";
inline constexpr std::string_view seconds_schema = R"({"maximum": 1000000000})";
inline constexpr std::string_view steps_schema = R"({"items": {"$ref": "scenario_step"}})";
inline constexpr std::string_view plain_values_schema =
    R"({"additionalProperties": {"type": ["string", "number", "boolean", "null", "array"]}})";

inline constexpr auto scenario_keys = std::to_array<syntax::Key>({
    {"$schema", syntax::kinds::string, "The JSON Schema that editors use for this file."},
    {"format", syntax::kinds::whole, "The version of the format: 1.", R"({"const": 1})"},
    {"note", syntax::kinds::string, "Free text.", {}, "comment description"},
    {"types",
     syntax::kinds::string,
     "The path of a manifest of the game's C++ types. --types overrules it.",
     {},
     "manifest"},
    {"machines", syntax::kinds::array, "Paths of definitions, relative to this file, or whole definitions.",
     R"({"items": {"$ref": "machine"}})"},
    {"entities", syntax::kinds::array, "The entities to begin with. All are added, and then all are started.",
     R"({"items": {"$ref": "entity"}})"},
    {"dt", syntax::kinds::number | syntax::kinds::string,
     "Seconds in a tick, or a fraction such as \"1/35\". The default is 1/60.", dt_schema},
    {"seed", syntax::kinds::number, "The seed of the random streams. The default is 0.", R"({"multipleOf": 1})"},
    {"invariants", syntax::kinds::array, "Conditions that must hold at the end of every tick.",
     R"({"items": {"type": ["string", "boolean"]}})"},
    {"always_reachable", syntax::kinds::array,
     "For `stance verify`: conditions that must always be able to become true again.",
     R"({"items": {"type": ["string", "boolean"]}})", "reachable liveness goals"},
    {"steps", syntax::kinds::array, "What happens, in order.", steps_schema},
    {"inputs", syntax::kinds::array, "For `stance verify`: the send and set steps that may come before any tick.",
     steps_schema},
});

inline constexpr auto entity_keys = std::to_array<syntax::Key>({
    {"note", syntax::kinds::string, "Free text.", {}, "comment description"},
    {"machine", syntax::kinds::string, "The name of its machine.", {}, "type"},
    {"name", syntax::kinds::string, "The name by which steps know it. The default is MACHINE#N.", {}, "id"},
    {"count", syntax::kinds::number, "How many such entities. The default is 1.", count_schema},
    {"set", syntax::kinds::object,
     "Vars, fields and answers of queries, such as can_see(hero), to set before it starts.", plain_values_schema,
     "with vars values fields"},
});

inline constexpr auto step_keys = std::to_array<syntax::Key>({
    {"note", syntax::kinds::string, "Free text.", {}, "comment description"},
    {"tick", syntax::kinds::number, "Runs this many ticks.", count_schema, "run"},
    {"seconds", syntax::kinds::number, "Runs the fewest ticks that last at least this long.", seconds_schema, "wait"},
    {"until", syntax::kinds::string | syntax::kinds::boolean, "Runs ticks while this is false."},
    {"within", syntax::kinds::number, "Seconds after which `until` fails.", seconds_schema, "timeout"},
    {"repeat", syntax::kinds::number, "Takes `steps` this many times.", count_schema, "times loop"},
    {"steps", syntax::kinds::array, "The steps to repeat.", steps_schema, "do"},
    {"dt", syntax::kinds::number | syntax::kinds::string, "Seconds in a tick, for this step only.", dt_schema},
    {"send", syntax::kinds::string, "Sends this event as a message from the host.", {}, "event raise"},
    {"to", syntax::kinds::string, "The name of the entity that gets the message.", {}, "target entity"},
    {"delay", syntax::kinds::number, "Seconds until the message is due.", {}, "after"},
    {"with", syntax::kinds::object, "The event's fields, as plain values.", plain_values_schema, "data payload fields"},
    {"set", syntax::kinds::object,
     "ENTITY.NAME to a plain value, for vars, fields and answers of queries, such as ann.can_see(hero).",
     plain_values_schema},
    {"expect", syntax::kinds::string | syntax::kinds::boolean, "Ends the run if this is false.", {}, "assert check"},
    {"finish", syntax::kinds::string, "Ends the running task of this name.", {}, "task complete"},
    {"of", syntax::kinds::string, "The name of the entity whose task it is."},
    {"in", syntax::kinds::string, "The state that has the task, where several are running.", {}, "state"},
    {"ok", syntax::kinds::boolean, "False makes the task fail. The default is true.", {}, "success"},
    {"reload", syntax::kinds::string | syntax::kinds::object | syntax::kinds::array,
     "Replaces the running machine of the same name: a path, a definition, or an array of them.",
     R"({"if": {"type": "array"}, "then": {"items": {"$ref": "machine"}}, "else": {"$ref": "machine"}})"},
    {"save", syntax::kinds::string, "Writes the whole world to this path."},
    {"restore", syntax::kinds::string, "Replaces the whole world with the one saved at this path.", {}, "load"},
    {"draw", syntax::kinds::object, "An entity's name to an array of its next outcomes of chance.", {}, "roll dice"},
});

/// The key that gives a step its kind.
struct StepVerb {
  std::string_view name;
  StepKind kind = StepKind::tick;
  std::string_view needs = {};  ///< A key that must stand beside it.
};

inline constexpr auto step_verbs = std::to_array<StepVerb>({{"tick", StepKind::tick},
                                                            {"seconds", StepKind::seconds},
                                                            {"until", StepKind::until, "within"},
                                                            {"repeat", StepKind::repeat, "steps"},
                                                            {"send", StepKind::send, "to"},
                                                            {"set", StepKind::set},
                                                            {"expect", StepKind::expect},
                                                            {"finish", StepKind::finish, "of"},
                                                            {"reload", StepKind::reload},
                                                            {"save", StepKind::save},
                                                            {"restore", StepKind::restore},
                                                            {"draw", StepKind::draw}});

/// Each key that is no verb, with the verbs that it may stand beside.
inline std::map<std::string_view, std::vector<std::string>> step_key_owners() {
  return {{"dt", {"tick", "seconds", "until"}},
          {"within", {"until"}},
          {"steps", {"repeat"}},
          {"to", {"send"}},
          {"delay", {"send"}},
          {"with", {"send"}},
          {"of", {"finish"}},
          {"in", {"finish"}},
          {"ok", {"finish"}}};
}

}  // namespace stance::scenario
