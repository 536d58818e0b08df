// A small game that uses vectors, lists, tables and timer vars everywhere that they can be. The fixtures values_1.*
// were made from it, so it must not change.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "stance/stance.hpp"

namespace caravan {

struct Point {
  float x = 0;
  float y = 0;
};

struct Colour {
  double red = 0;
  double green = 0;
  double blue = 0;
};

enum class Ware { salt = 3, silk = 7 };

struct Camel {
  Point place{1, 2};
  Colour coat{0.5, 0.25, 0};
  std::vector<Point> tracks;
  std::vector<std::string> names{"Dune"};
  std::array<Ware, 2> bags{Ware::salt, Ware::silk};
  std::array<stance::Ref<Camel>, 2> friends{};
  std::vector<std::uint64_t> brands{~std::uint64_t{0}, 1};
  std::vector<int> meals;
};

inline stance::Registry types() {
  stance::Registry types;
  types.add_vector<Point>().add_vector<Colour>();
  types.add_enum<Ware>("ware", {{"salt", Ware::salt}, {"silk", Ware::silk}});
  types.add<Camel>("Camel")
      .copyable()
      .field<&Camel::place>("place")
      .field<&Camel::coat>("coat")
      .field<&Camel::tracks>("tracks")
      .field<&Camel::names>("names")
      .field<&Camel::bags>("bags")
      .field<&Camel::friends>("friends")
      .field<&Camel::brands>("brands")
      .property(
          "meals", [](const Camel& camel) { return camel.meals; },
          [](Camel& camel, std::span<const int> meals) { camel.meals.assign(meals.begin(), meals.end()); })
      .query("shade",
             [](const Camel& camel, Point sun) {
               return Point{camel.place.x - sun.x, camel.place.y - sun.y};
             })
      .query("near",
             [](const stance::Context& context, Point centre, float reach) {
               const stance::World& world = context.world();
               std::vector<stance::Entity> found;
               for (const stance::Entity each : world.entities(world.machine_of(context.self()))) {
                 const float gap = world.object<Camel>(each)->place.x - centre.x;
                 if (gap * gap <= reach * reach) {
                   found.push_back(each);
                 }
               }
               return found;
             })
      .action("call_out", [](stance::Context& context, Camel& camel, const std::vector<std::string>& words) {
        camel.names = words;
        context.send(context.self(), "news", {{"at", camel.place}, {"words", words}, {"wares", std::array{"silk"}}}, 1);
      });
  return types;
}

inline constexpr const char* legs =
    R"([{"pace": 1, "stop": [4, 0], "rest": 0.75}, {"pace": 2, "stop": [0, 3], "rest": 5}])";

inline constexpr const char* camel = R"j({
  "entity": "Camel",
  "tables": {"legs": {"columns": {"pace": "float", "stop": "vec2", "rest": "float"}, "rows": "legs.json"}},
  "constants": {"wells": {"type": "list<vec2>", "value": [[0, 0], [2, 2]]}},
  "vars": {
    "leg": 0, "goal": {"type": "vec2"}, "sky": {"type": "vec3", "value": [0, 0, 1]}, "thirst": {"type": "timer", "value": 9},
    "route": {"type": "list<vec2>"}, "heard": {"type": "list<string>"}, "stock": {"type": "list<ware>"},
    "herd": {"type": "list<ref<camel>>"}, "odds": {"type": "list<bool>", "value": [true]}
  },
  "events": {"news": {"at": "vec2", "words": "list<string>", "wares": "list<ware>"}},
  "computed": {"pause(n: int)": "legs[n % size(legs)].rest"},
  "actions": {"note(at: vec2)": ["route = slice([at] + route, 0, 3)", "tracks = route"]},
  "global": {"transitions": [{"on": "news", "do": ["heard += event.words", "stock += event.wares", "note(event.at)"]}]},
  "initial": "walk",
  "states": {
    "walk": {
      "defer": "news",
      "enter": ["goal = legs[leg % 2].stop", "herd = [e.as(camel) for e in near(place, 3)]"],
      "update": ["place = approach(place, goal, legs[leg % 2].pace * dt)", "sky.x += dt", "coat.z = sin(now)"],
      "transitions": [{"if": "distance(place, goal) < 0.01", "to": "rest"}]
    },
    "rest": {
      "enter": ["meals += [leg]", "thirst = 2.5", "note(last(herd, self).shade(wells[1]))", "bags = [bags[1], bags[0]]",
                "call_out([text('leg {leg}'), last(names)])", {"log": "{route} {meals} {bags} {thirst} {herd}"}],
      "transitions": [{"after": "pause(leg)", "do": "leg += 1", "to": "walk"}]
    }
  }
})j";

inline stance::World empty(stance::WorldOptions options = {}) {
  options.loader = [](const std::string& path) -> stance::Result<std::string> {
    return std::string(path == "legs.json" ? legs : camel);
  };
  stance::World world(types(), std::move(options));
  *world.load("camel.json");
  return world;
}

inline void run(stance::World& world, int ticks) {
  for (; ticks > 0; --ticks) {
    world.tick(0.25);
  }
}

}  // namespace caravan
