#include "west_world/partner.hpp"

namespace samples {

void register_partner(stance::Registry& types) {
  types.add<Partner>("Partner")
      .field<&Partner::meals_cooked>("meals_cooked")
      .field<&Partner::hens_caught>("hens_caught");
}

}  // namespace samples
