#pragma once

#include "program/selection.hpp"

namespace stance::program {

/// Compiles an entity's update phase, from the global state's turn down.
Label compile_turn(Unit& unit, Selector& selector, StepCompiler& steps);

}  // namespace stance::program
