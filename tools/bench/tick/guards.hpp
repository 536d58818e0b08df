// What the guard's contenders share: the objects, and the few operations of arithmetic that they can do.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <vector>

#include "tick/contender.hpp"

namespace bench {

inline constexpr std::size_t guard_bytes = 256;

/// It bounces about a field of 100 by 100.
struct Intruder {
  float x = 50;
  float y = 20;
  float dx = 0.41F;
  float dy = 0.29F;

  void prowl() {
    dx = x < 0 ? 0.41F : x > 100 ? -0.41F : dx;
    dy = y < 0 ? 0.29F : y > 100 ? -0.29F : dy;
    x += dx;
    y += dy;
  }
};

/// The part of a guard that its states use. Each contender pads it to guard_bytes.
struct GuardBody {
  float x = 0;
  float y = 0;
  float post_x = 0;
  float post_y = 0;
  float heading = 0;
  std::int32_t health = 100;
  std::int32_t stamina = 5;
  std::int32_t ammo = 6;
  bool armed = false;

  float distance_to(float to_x, float to_y) const {
    return std::sqrt((to_x - x) * (to_x - x) + (to_y - y) * (to_y - y));
  }
  void step_to(float to_x, float to_y, float length) {
    const float share = length / (distance_to(to_x, to_y) + 0.01F);
    x += (to_x - x) * share;
    y += (to_y - y) * share;
  }
  void turn() { heading += 0.125F; }
  void shoot() { --ammo; }
};

template <class Agent>
std::vector<Agent> random_guards(std::size_t count) {
  static_assert(sizeof(Agent) == guard_bytes);
  std::vector<Agent> guards(count);
  Numbers numbers;
  for (GuardBody& guard : guards) {
    guard.post_x = static_cast<float>(numbers.below(1600)) / 16;
    guard.y = guard.post_y = static_cast<float>(numbers.below(1600)) / 16;
    guard.x = guard.post_x - static_cast<float>(numbers.below(160)) / 16;
    guard.health = 40 + numbers.up_to(60);
    guard.stamina = numbers.up_to(5);
  }
  return guards;
}

template <class Agent>
std::uint64_t digest_of_guards(const std::vector<Agent>& guards) {
  std::uint64_t digest = 0;
  for (const GuardBody& guard : guards) {
    for (const float value : {guard.x, guard.y, guard.heading}) {
      digest = folded(digest, std::bit_cast<std::uint32_t>(value));
    }
    for (const std::int32_t value : {guard.health, guard.stamina, guard.ammo, guard.armed ? 1 : 0}) {
      digest = folded(digest, static_cast<std::uint64_t>(value));
    }
  }
  return digest;
}

}  // namespace bench
