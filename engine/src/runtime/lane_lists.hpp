// Making lists of lanes, eight lanes at a time. Each function returns the list's length, and may write up to
// sixteen lanes past it.
#pragma once

#include "runtime/chunk.hpp"

namespace stance::runtime {

std::uint32_t list_members(const LaneSet& set, std::uint16_t* lanes);

/// The lanes of a track that hold `value`.
std::uint32_t list_equal(const std::uint16_t* track, std::uint32_t size, std::uint16_t value, std::uint16_t* lanes);

/// One for each place in a list, and room for sixteen more.
using Verdicts = std::array<bool, max_lanes + 16>;

/// Moves the lanes whose verdict is true to `chosen`, and closes the gaps. It has no branch to mispredict.
std::uint32_t split_list(std::uint16_t* lanes, std::uint32_t size, Verdicts& verdicts, std::uint16_t* chosen);
/// The same without vector instructions, as it is done where the processor lacks them.
std::uint32_t split_list_portably(std::uint16_t* lanes, std::uint32_t size, const Verdicts& verdicts,
                                  std::uint16_t* chosen);

/// For up to so many values, a pass of list_equal() for each beats one pass that sorts lane by lane.
#ifdef __SSE2__
inline constexpr std::size_t max_scanned_values = 8;
#else
inline constexpr std::size_t max_scanned_values = 2;
#endif

}  // namespace stance::runtime
