// The first pass over a definition: the names that its expressions, and those of other machines, may use.
#pragma once

#include "model/linker.hpp"

namespace stance::model {

void declare_enums(Linker& linker, Draft& draft);
/// Its entity type, constants, vars, computed values, `uses` and events.
void declare_values(Linker& linker, Draft& draft);
/// The tree of states, without what they do.
void declare_states(Linker& linker, Draft& draft);

}  // namespace stance::model
