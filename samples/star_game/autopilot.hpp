#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "star_game/game.hpp"

namespace samples {

/// Plays through the same Input as a person: it chases loot, dodges, and starts again when it has lost.
class Autopilot {
 public:
  explicit Autopilot(std::uint64_t seed) : random_(seed) {}

  Input play(const Game& game);

 private:
  struct Threat {
    Vec offset;  ///< From the player.
    Vec velocity;
  };

  Vec choose_goal(const Game& game, const Player& hero);
  Vec find_prize(const Game& game, const Player& hero) const;
  void find_threats(const Game& game, const Player& hero);
  float danger_of(Vec velocity, float body_radius) const;

  std::mt19937_64 random_;
  std::vector<Threat> threats_;
  Vec goal_;
  std::uint64_t frames_to_wait_ = 0;
};

}  // namespace samples
