// What all the miner's contenders share. The numbers are those of definitions/miner.json.
#pragma once

#include <algorithm>
#include <vector>

#include "tick/contender.hpp"
#include "west_world/miner.hpp"

namespace bench {

using samples::Miner;
using samples::Place;

inline constexpr int max_nuggets = 3;
inline constexpr int comfort_level = 5;
inline constexpr int thirst_level = 5;
inline constexpr int tiredness_level = 5;
inline constexpr int drink_price = 2;

/// Miners with random values, which puts them out of phase. `Agent` is a Miner, or derives from it.
template <class Agent>
std::vector<Agent> random_miners(std::size_t count) {
  std::vector<Agent> miners(count);
  Numbers numbers;
  for (Miner& miner : miners) {
    miner = {numbers.up_to(2), numbers.up_to(6), numbers.up_to(6), numbers.up_to(24)};
  }
  return miners;
}

template <class Agent>
std::uint64_t digest_of_miners(const std::vector<Agent>& miners) {
  std::uint64_t digest = 0;
  for (const Miner& miner : miners) {
    for (const int value :
         {miner.gold_carried, miner.money_in_bank, miner.thirst, miner.fatigue, static_cast<int>(miner.location)}) {
      digest = folded(digest, static_cast<std::uint64_t>(value));
    }
  }
  return digest;
}

inline void dig(Miner& miner) {
  ++miner.gold_carried;
  ++miner.fatigue;
}

inline void deposit(Miner& miner) {
  miner.money_in_bank = std::max(miner.money_in_bank + miner.gold_carried, 0);
  miner.gold_carried = 0;
}

inline void drink(Miner& miner) {
  miner.thirst = 0;
  miner.money_in_bank -= drink_price;
}

/// A hand-written contender, whose `Agent` has an update().
template <class Agent>
class HandMiners final : public Contender {
 public:
  explicit HandMiners(std::size_t count) : miners_(random_miners<Agent>(count)) {}

  void run(std::size_t ticks) override {
    for (; ticks > 0; --ticks) {
      for (Agent& miner : miners_) {
        miner.update();
      }
    }
  }
  std::uint64_t digest() const override { return digest_of_miners(miners_); }

 private:
  std::vector<Agent> miners_;
};

}  // namespace bench
