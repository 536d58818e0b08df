// From a state reference to a state, in logarithmic time.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "model/machine.hpp"

namespace stance::model {

/// Fills Machine::by_parent and by_suffix.
void index_states(Machine& machine);

/// no_index if there is none.
StateIndex find_child(const Machine& machine, StateIndex parent, std::string_view name);

/// The names of a dotted path. One that is longer than any state's is cut short.
std::vector<std::string_view> split_path(std::string_view reference);

struct StateMatches {
  std::vector<StateIndex> first;  ///< Enough for a message.
  std::size_t count = 0;
};

/// Every state that the reference can mean when it is written in `from`.
StateMatches match_state(const Machine& machine, StateIndex from, std::string_view reference);

/// Why there is not exactly one match.
Diagnostic explain_matches(const Machine& machine, std::string_view reference, const StateMatches& matches,
                           Location where);

}  // namespace stance::model
