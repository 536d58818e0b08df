// The second pass over a definition: everything that holds an expression.
#pragma once

#include "model/checker.hpp"
#include "model/linker.hpp"

namespace stance::model {

/// Computed values, invariants, and each state's actions and transitions.
void check_behaviour(Linker& linker, Draft& draft);

/// An action or an array of them; none for null.
Actions check_actions(Linker& linker, const Scope& scope, const syntax::Json* written);

}  // namespace stance::model
