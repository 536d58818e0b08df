// Plays a run that the search found in a fresh world, with nothing left out of it. That confirms it, and tells it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kit/verify/subject.hpp"

namespace stance::verify {

/// A run: the move that starts the entities, and then one for each tick. A move is an input and a Choices sequence.
using Moves = std::vector<std::string_view>;

/// A run after which a goal can never be true again.
struct DeadEndRun {
  Moves moves;
  std::uint32_t place = 0;  ///< For a machine's goal: which of its entities, at the run's end.
  bool is_shortest = true;
};

/// Where a counterexample is to stand: FOLDER/STEM.json.
struct Destination {
  std::string folder;
  std::string stem;
};

// `fresh` has not started. These give nothing if the run does not end as it did in the search.

std::optional<Counterexample> confirm_breach(Subject& fresh, const Moves& moves, std::size_t invariant,
                                             const Destination& to);
std::optional<Counterexample> confirm_dead_end(Subject& fresh, const DeadEndRun& run, std::size_t goal,
                                               const Destination& to);
/// `where` is in the sources of another world that has read the same files.
std::optional<FaultResult> confirm_fault(Subject& fresh, const Moves& moves, core::Location where,
                                         const Destination& to);

}  // namespace stance::verify
