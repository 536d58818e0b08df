#include "runtime/lane_lists.hpp"

#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace stance::runtime {
namespace {

/// For each byte, the places of its set bits, and how many they are.
struct BitPlaces {
  std::array<std::array<std::uint16_t, 8>, 256> places{};
  std::array<std::uint8_t, 256> counts{};

  constexpr BitPlaces() {
    for (unsigned byte = 0; byte < 256; ++byte) {
      for (std::uint16_t bit = 0; bit < 8; ++bit) {
        places[byte][counts[byte]] = bit;
        counts[byte] += byte >> bit & 1U;
      }
    }
  }
};

constexpr BitPlaces bit_places;

/// Appends the lanes of eight at a time, from lane 0 on.
class ListWriter {
 public:
  explicit ListWriter(std::uint16_t* lanes) : lanes_(lanes) {}

  std::uint32_t size() const { return static_cast<std::uint32_t>(size_); }

  void add(std::size_t byte) {
    constexpr std::uint64_t eight_each = 0x0008'0008'0008'0008U;
    std::array<std::uint64_t, 2> fours{};  // Four lanes to a word, so that one addition serves them all.
    std::memcpy(fours.data(), bit_places.places[byte].data(), sizeof(fours));
    fours = {fours[0] + first_, fours[1] + first_};
    std::memcpy(lanes_ + size_, fours.data(), sizeof(fours));
    size_ += bit_places.counts[byte];
    first_ += eight_each;
  }

 private:
  std::uint16_t* lanes_;
  std::size_t size_ = 0;
  std::uint64_t first_ = 0;
};

}  // namespace

std::uint32_t list_members(const LaneSet& set, std::uint16_t* lanes) {
  std::size_t words = set.size();
  while (words > 0 && set[words - 1] == 0) {
    --words;
  }
  ListWriter list(lanes);
  for (std::size_t word = 0; word < words; ++word) {
    for (unsigned shift = 0; shift < 64; shift += 8) {
      list.add(set[word] >> shift & 0xFFU);
    }
  }
  return list.size();
}

std::uint32_t list_equal(const std::uint16_t* track, std::uint32_t size, std::uint16_t value, std::uint16_t* lanes) {
  ListWriter list(lanes);
  std::uint32_t lane = 0;
#ifdef __SSE2__
  const __m128i wanted = _mm_set1_epi16(static_cast<std::int16_t>(value));
  const auto compare = [&](std::uint32_t first) {
    return _mm_cmpeq_epi16(_mm_loadu_si128(reinterpret_cast<const __m128i*>(track + first)), wanted);
  };
  for (; lane + 16 <= size; lane += 16) {
    const auto bits = static_cast<unsigned>(_mm_movemask_epi8(_mm_packs_epi16(compare(lane), compare(lane + 8))));
    list.add(bits & 0xFFU);
    list.add(bits >> 8U);
  }
#endif
  std::uint32_t count = list.size();
  for (; lane < size; ++lane) {
    lanes[count] = static_cast<std::uint16_t>(lane);
    count += track[lane] == value ? 1 : 0;
  }
  return count;
}

}  // namespace stance::runtime
