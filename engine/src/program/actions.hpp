#pragma once

#include "program/unit.hpp"

namespace stance::program {

/// Compiles one `enter`, `update`, `exit` or `do` in place. A fault goes on after it.
void compile_actions(Unit& unit, const model::Actions& actions, std::uint32_t free = 0);

/// Compiles the routines of Program::performs, once all other code is done.
void compile_performs(Unit& unit);

/// What running some code may come to, as far as the code around it must know.
struct Consequences {
  std::size_t size = 0;       ///< Roughly, instructions.
  bool unsettles = false;     ///< It may raise an event, or despawn the entity.
  bool reads_states = false;  ///< It, or C++ that it calls, may see which states are active.

  Consequences& operator+=(const Consequences& other) {
    size += other.size;
    unsettles |= other.unsettles;
    reads_states |= other.reads_states;
    return *this;
  }
};

Consequences consequences_of(const Unit& unit, const model::Actions& actions);

}  // namespace stance::program
