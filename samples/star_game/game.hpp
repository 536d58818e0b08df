// The star game without a window: it moves things and tells them what they touch. The definitions decide the rest.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "stance/stance.hpp"
#include "star_game/arena.hpp"
#include "star_game/player.hpp"
#include "star_game/vec.hpp"

namespace samples {

inline constexpr int frames_per_second = 60;
inline constexpr float frame_time = 1.0F / frames_per_second;

// Pixels. A bullet must come much nearer than loot, so that near misses fall in the player's favour.
inline constexpr float bullet_reach = 1;
inline constexpr float loot_reach = 16;
inline constexpr float item_reach = 22;

struct Input {
  std::optional<Vec> goal = {};  ///< Where the player wants to be.
  bool start = false;
  bool pause = false;
};

struct GameOptions {
  std::string definitions = {};  ///< The folder of stage.json.
  stance::WorldOptions world = {};
  stance::LoadOptions load = {};
};

class Game {
 public:
  static stance::Result<Game> open(const GameOptions& options);

  /// One frame: `move`, and then `think`.
  void step(const Input& input);
  void move(const Input& input);
  void think() { world_.tick(frame_time); }

  stance::World& world() { return world_; }
  const stance::World& world() const { return world_; }

  stance::Entity stage_entity() const { return stage_; }
  bool in(std::string_view stage_state) const { return world_.in(stage_, stage_state); }
  const Stage& stage() const;

  /// None, and null, between runs.
  stance::Entity hero_entity() const;
  const Player* hero() const { return world_.object<Player>(hero_entity()); }
  /// A number from player.json. It is read at each use, so an edit shows at once.
  float tuning(std::string_view constant) const;

  /// Calls `visit(entity, object)` for every entity of that machine.
  template <class T, class Visit>
  void each(std::string_view machine, Visit visit) const {
    visit_all<const T>(world_, machine, visit);
  }

 private:
  Game(stance::World world, stance::Entity stage);

  template <class T, class World, class Visit>
  static void visit_all(World& world, std::string_view machine, Visit visit) {
    if (const auto found = world.machine(machine)) {
      for (const stance::Entity entity : world.entities(*found)) {
        if (T* object = world.template object<T>(entity)) {
          visit(entity, *object);
        }
      }
    }
  }

  void move_hero(Player& hero, Vec goal) const;
  void move_bullets(Vec hero, float hero_radius, bool smashing);
  void move_items(Vec hero, float hero_radius);
  void report_contact(stance::Entity entity, Vec place, Vec hero, float reach);

  stance::World world_;
  stance::Entity stage_;
};

}  // namespace samples
