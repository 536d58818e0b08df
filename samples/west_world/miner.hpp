// The miner of West World, from Mat Buckland's "Programming Game AI by Example". definitions/miner.json drives him.
#pragma once

#include <cstdint>

#include "stance/registry.hpp"

namespace samples {

enum class Place : std::uint8_t { home, mine, bank, saloon };

struct Miner {
  std::int32_t gold_carried = 0;
  std::int32_t money_in_bank = 0;
  std::int32_t thirst = 0;
  std::int32_t fatigue = 0;
  Place location = Place::home;
};

void register_miner(stance::Registry& types);

}  // namespace samples
