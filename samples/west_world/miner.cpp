#include "west_world/miner.hpp"

namespace samples {

void register_miner(stance::Registry& types) {
  types.add_enum<Place>(
      "miner_place", {{"home", Place::home}, {"mine", Place::mine}, {"bank", Place::bank}, {"saloon", Place::saloon}});
  types.add<Miner>("Miner")
      .field<&Miner::gold_carried>("gold_carried")
      .field<&Miner::money_in_bank>("money_in_bank")
      .field<&Miner::thirst>("thirst")
      .field<&Miner::fatigue>("fatigue")
      .field<&Miner::location>("location");
}

}  // namespace samples
