// A small game that has some of all that a save or a recording holds. The fixtures were made from it, so it can be
// added to only in ways that leave them valid.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

#include "stance/stance.hpp"

namespace camp {

enum class Mood : std::uint8_t { calm = 10, wary = 1 };

struct Scout {
  std::int16_t health = 100;
  float x = 0;
  Mood mood = Mood::calm;
  std::string motto;
  stance::Entity buddy;
  int pockets = 0;  ///< Reached through a property.
  int looks = 0;    ///< The engine knows nothing of it.
};

inline stance::Registry types() {
  stance::Registry all;
  all.add_enum<Mood>("mood", {{"calm", Mood::calm}, {"wary", Mood::wary}});
  all.add<Scout>("Scout")
      .field<&Scout::health>("health")
      .field<&Scout::x>("x")
      .field<&Scout::mood>("mood")
      .field<&Scout::motto>("motto")
      .field<&Scout::buddy>("buddy")
      .property(
          "coins", [](const Scout& scout) { return scout.pockets; },
          [](Scout& scout, int coins) { scout.pockets = coins; }, stance::local)
      .query(
          "sees", [](const Scout& scout, double range) { return scout.x > range; }, stance::local)
      .action(
          "walk",
          [](stance::Context& context, Scout& scout) {
            scout.x += static_cast<float>(context.dt());
            if (scout.x > 2) {
              scout.x = 0;
              context.raise("alarm", {{"level", 0.5}, {"kind", "fire"}, {"text", "edge"}});
            }
          },
          stance::local);
  return all;
}

inline constexpr const char* scout_definition = R"json({
  "name": "scout",
  "entity": "Scout",
  "constants": { "nap": 1.5 },
  "enums": { "threat": ["wolf", "fire"] },
  "vars": { "luck": 0.0, "heard": "", "fear": { "type": "threat" }, "spark": { "type": "ref<spark>" } },
  "events": { "alarm": { "level": "float", "kind": "threat", "text": "string" }, "wake": {} },
  "regions": [
    { "name": "body", "initial": "patrol", "states": {
      "patrol": { "update": "walk()", "transitions": [
        { "on": "alarm", "do": ["heard = event.text", "fear = event.kind", "health -= 7"], "to": "hide" },
        { "every": 0.75, "do": ["luck += random()", "coins += 1"] },
        { "if": "sees(1.5) && mood == 'calm'", "do": "mood = 'wary'" } ] },
      "hide": { "defer": "alarm",
        "enter": [{ "spawn": "spark", "with": { "heat": "luck" }, "into": "spark" }, { "send": "wake", "delay": 9 }],
        "exit": { "cancel": "wake" },
        "transitions": [{ "after": "nap", "to": "$previous", "keep_time": true }] } } },
    { "name": "mind", "initial": "new", "states": {
      "new": { "transitions": [{ "after": 0.5, "if": "chance(0.5)", "to": "old" }] },
      "old": { "final": true, "enter": { "log": "{self} at {x}: {motto}" } } } }
  ]
})json";

inline constexpr const char* spark_definition = R"json({
  "name": "spark",
  "vars": { "heat": 0.0 },
  "global": { "transitions": [{ "after": 0.6, "do": { "despawn": "self" } }] }
})json";

inline void load(stance::World& world) {
  *world.load_text(spark_definition, "spark.json");
  *world.load_text(scout_definition, "scout.json");
}

inline std::string edited(std::string text, const std::string& from, const std::string& to) {
  const std::size_t place = text.find(from);
  if (place == std::string::npos) {
    throw std::logic_error("the text does not have " + from);
  }
  return text.replace(place, from.size(), to);
}

inline void run(stance::World& world, int ticks) {
  for (int tick = 0; tick < ticks; ++tick) {
    world.tick(0.25);
  }
}

/// Leaves timers, messages, deferred events, removed entities, a pause and things that wait for the next tick.
inline void play(stance::World& world) {
  const stance::Machine scout = *world.machine("scout");
  const stance::Values wolf{{"level", 2}, {"kind", "wolf"}, {"text", "ÿ \xff"}};
  const stance::Entity ann = *world.spawn(scout, {.name = "ann", .set = {{"motto", "first"}, {"x", 1}}});
  const stance::Entity bob = *world.spawn(scout, {.name = "bob", .set = {{"buddy", ann}}});
  const stance::Entity third = *world.spawn(scout);
  run(world, 10);
  world.send(third, "alarm", wolf);
  world.send(third, "alarm", wolf, 0.3);
  world.pause(bob);
  run(world, 4);
  world.dispatch(ann, "alarm", wolf);
  *world.spawn(scout, {.start = false});
}

}  // namespace camp
