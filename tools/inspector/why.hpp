#pragma once

#include "model/machine.hpp"
#include "stance/world.hpp"
#include "syntax/json_writer.hpp"

namespace stance::inspector {

/// Writes an object: what keeps a living entity from taking that transition now, and the value of each part of the
/// guard. It only looks, so the run does not change.
void write_why(syntax::JsonWriter& json, const World& world, Entity entity, model::TransitionIndex transition);

}  // namespace stance::inspector
