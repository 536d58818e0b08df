// Making lists of lanes, without a branch to mispredict.
#pragma once

#include <vector>

#include "runtime/chunk.hpp"

namespace stance::runtime {

/// Every lane, and as many more as are read or written at once.
inline constexpr std::size_t list_room = max_lanes + 32;

/// One for each place in a list.
using Verdicts = std::array<bool, list_room>;

/// The same functions for each set of instructions. Each returns the length of the list that it makes.
struct ListMaker {
  std::uint32_t (*members)(const LaneSet& set, std::uint16_t* lanes) = nullptr;
  /// The lanes of a track that hold `value`.
  std::uint32_t (*equal)(const std::uint16_t* track, std::uint32_t size, std::uint16_t value,
                         std::uint16_t* lanes) = nullptr;
  /// Moves the lanes whose verdict is true to `chosen`, and closes the gaps.
  std::uint32_t (*split)(std::uint16_t* lanes, std::uint32_t size, Verdicts& verdicts, std::uint16_t* chosen) = nullptr;
  /// For up to so many values, a pass of `equal` for each beats one pass that sorts lane by lane.
  std::size_t max_scanned_values = 0;
};

/// Those that this processor can run: the portable one first, and the fastest last.
const std::vector<ListMaker>& list_makers();

/// Those that need vector instructions which it has.
void add_vector_list_makers(std::vector<ListMaker>& makers);

}  // namespace stance::runtime
