// Decides where no one could tell a batch from entities that go one at a time.
#pragma once

#include <optional>
#include <string>

#include "model/library.hpp"

namespace stance::program {

struct Obstacle {
  core::Location where;
  std::string reason;
  std::string help;
};

struct Batching {
  /// What keeps the update phase in order, if anything does.
  std::optional<Obstacle> turns;
  /// The same for the settling that opens a tick. One entity's timers and messages come before the next one's
  /// settling, so their code counts here too.
  std::optional<Obstacle> settling;
};

Batching plan_batching(const model::Library& library, model::MachineIndex machine);

}  // namespace stance::program
