// The keys of a scenario's objects.
#pragma once

#include <array>

#include "syntax/object_reader.hpp"

namespace stance::scenario {

inline constexpr auto scenario_keys = std::to_array<syntax::Key>({
    {"$schema", syntax::kinds::string, "The JSON Schema that editors use for this file."},
    {"format", syntax::kinds::whole, "The version of the format: 1."},
    {"note", syntax::kinds::string, "Free text.", {}, "comment description"},
    {"machines", syntax::kinds::array, "Paths of definitions, relative to this file, or whole definitions."},
    {"entities", syntax::kinds::array, "The entities to begin with. All are added, and then all are started."},
    {"dt", syntax::kinds::number, "Seconds in a tick. The default is 1/60."},
    {"seed", syntax::kinds::number, "The seed of the random streams. The default is 0."},
    {"invariants", syntax::kinds::array, "Conditions that must hold at the end of every tick."},
    {"steps", syntax::kinds::array, "What happens, in order."},
    {"inputs", syntax::kinds::array, "For `stance verify`: the send and set steps that may come before any tick."},
});

inline constexpr auto entity_keys = std::to_array<syntax::Key>({
    {"note", syntax::kinds::string, "Free text.", {}, "comment description"},
    {"machine", syntax::kinds::string, "The name of its machine.", {}, "type"},
    {"name", syntax::kinds::string, "The name by which steps know it. The default is MACHINE#N.", {}, "id"},
    {"count", syntax::kinds::number, "How many such entities. The default is 1."},
    {"set", syntax::kinds::object, "Vars and fields to set before it starts.", {}, "with vars values fields"},
});

inline constexpr auto step_keys = std::to_array<syntax::Key>({
    {"note", syntax::kinds::string, "Free text.", {}, "comment description"},
    {"tick", syntax::kinds::number, "Runs this many ticks.", {}, "wait run"},
    {"dt", syntax::kinds::number, "Seconds in a tick, for this step only."},
    {"send", syntax::kinds::string, "Sends this event as a message from the host.", {}, "event raise"},
    {"to", syntax::kinds::string, "The name of the entity that gets the message.", {}, "target entity"},
    {"delay", syntax::kinds::number, "Seconds until the message is due.", {}, "after"},
    {"with", syntax::kinds::object, "The event's fields, as plain values.", {}, "data payload fields"},
    {"set", syntax::kinds::object, "ENTITY.NAME to a plain value, for vars and fields."},
    {"expect", syntax::kinds::string | syntax::kinds::boolean, "Ends the run if this is false.", {}, "assert check"},
    {"reload", syntax::kinds::string | syntax::kinds::object | syntax::kinds::array,
     "Replaces the running machine of the same name: a path, a definition, or an array of them."},
    {"save", syntax::kinds::string, "Writes the whole world to this path."},
    {"restore", syntax::kinds::string, "Replaces the whole world with the one saved at this path.", {}, "load"},
});

}  // namespace stance::scenario
