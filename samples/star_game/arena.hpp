// The stage, and what it sets against the player. Each has a machine of the same name in definitions/star_game.
#pragma once

#include <cstdint>
#include <string>

#include "stance/registry.hpp"
#include "star_game/player.hpp"

namespace samples {

inline constexpr float arena_width = 960;
inline constexpr float arena_height = 720;

struct Stage {
  std::int64_t score = 0;
  std::int64_t best = 0;
  std::int32_t wave = 0;
  std::string banner;  ///< Shown across the arena unless it is empty.
};

struct Bullet {
  float x = 0;
  float y = 0;
  float vx = 0;  ///< Pixels a second.
  float vy = 0;
  float pull = 0;           ///< If above 0, it flies to the player at this speed.
  std::int32_t points = 0;  ///< What it gave when it was spent.
  Form form = Form::bullet;
  bool solid = true;

  void launch(float degrees, float speed);
};

struct Gun {
  float x = 0;
  float y = 0;
  float heading = 90;  ///< Degrees.
  float glow = 0;      ///< From 0, unseen, to 1.

  void aim_at(float target_x, float target_y);
};

enum class Power : std::uint8_t { magnet, giant, coin, star };

struct Item {
  float x = 0;
  float y = 0;
  float fall_speed = 0;
  Power power = Power::magnet;
};

/// Needs register_player too.
void register_arena(stance::Registry& types);

}  // namespace samples
