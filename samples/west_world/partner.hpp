// The miner's partner. definitions/west_world/partner.json drives her.
#pragma once

#include <cstdint>

#include "stance/registry.hpp"

namespace samples {

struct Partner {
  std::int32_t meals_cooked = 0;
  std::int32_t hens_caught = 0;
};

void register_partner(stance::Registry& types);

}  // namespace samples
