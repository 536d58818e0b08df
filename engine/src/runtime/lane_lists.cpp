#include "runtime/lane_lists.hpp"

#include <bit>
#include <numeric>

namespace stance::runtime {
namespace {

std::uint32_t portable_members(const LaneSet& set, std::uint16_t* lanes) {
  std::uint32_t count = 0;
  for (std::size_t word = 0; word < set.size(); ++word) {
    if (set[word] == ~std::uint64_t{0}) {
      std::iota(lanes + count, lanes + count + 64, static_cast<std::uint16_t>(word * 64));
      count += 64;
      continue;
    }
    for (std::uint64_t rest = set[word]; rest != 0; rest &= rest - 1) {
      lanes[count++] = static_cast<std::uint16_t>(word * 64 + static_cast<std::size_t>(std::countr_zero(rest)));
    }
  }
  return count;
}

std::uint32_t portable_equal(const std::uint16_t* track, std::uint32_t size, std::uint16_t value,
                             std::uint16_t* lanes) {
  std::uint32_t count = 0;
  for (std::uint32_t lane = 0; lane < size; ++lane) {
    lanes[count] = static_cast<std::uint16_t>(lane);
    count += track[lane] == value ? 1 : 0;
  }
  return count;
}

std::uint32_t portable_split(std::uint16_t* lanes, std::uint32_t size, Verdicts& verdicts, std::uint16_t* chosen) {
  std::uint32_t count = 0;
  for (std::uint32_t at = 0; at < size; ++at) {
    const std::uint16_t lane = lanes[at];
    lanes[at - count] = chosen[count] = lane;
    count += verdicts[at] ? 1 : 0;
  }
  return count;
}

}  // namespace

const std::vector<ListMaker>& list_makers() {
  static const std::vector<ListMaker> all = [] {
    std::vector<ListMaker> makers{{portable_members, portable_equal, portable_split, 2}};
    add_vector_list_makers(makers);
    return makers;
  }();
  return all;
}

}  // namespace stance::runtime
