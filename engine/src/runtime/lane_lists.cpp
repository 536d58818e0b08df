#include "runtime/lane_lists.hpp"

#include <cstring>

#ifdef __SSE2__
#include <tmmintrin.h>
#endif

namespace stance::runtime {
namespace {

/// For each byte, the places of its set bits, and how many they are.
struct BitPlaces {
  std::array<std::array<std::uint16_t, 8>, 256> places{};
  std::array<std::array<std::uint16_t, 8>, 256> byte_pairs{};  ///< For place n, the bytes 2n and 2n + 1.
  std::array<std::uint8_t, 256> counts{};

  constexpr BitPlaces() {
    for (unsigned byte = 0; byte < 256; ++byte) {
      for (std::uint16_t bit = 0; bit < 8; ++bit) {
        places[byte][counts[byte]] = bit;
        byte_pairs[byte][counts[byte]] = static_cast<std::uint16_t>(bit * 0x0202 + 0x0100);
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

#ifdef __SSE2__
/// Moves the 16-bit numbers that the bits of `byte` choose to the front.
__attribute__((target("ssse3"))) __m128i pack_chosen(__m128i numbers, unsigned byte) {
  return _mm_shuffle_epi8(numbers,
                          _mm_loadu_si128(reinterpret_cast<const __m128i*>(bit_places.byte_pairs[byte].data())));
}

__attribute__((target("ssse3"))) std::uint32_t split_by_shuffles(std::uint16_t* lanes, std::uint32_t size,
                                                                 Verdicts& verdicts, std::uint16_t* chosen) {
  std::memset(&verdicts[size], 0, 8);
  std::size_t count = 0;
  for (std::size_t at = 0; at < size; at += 8) {
    std::uint64_t eight = 0;
    std::memcpy(&eight, &verdicts[at], sizeof(eight));
    const auto bits = static_cast<unsigned>(eight * 0x0102'0408'1020'4080U >> 56U);  // One bit of each byte.
    const __m128i numbers = _mm_loadu_si128(reinterpret_cast<const __m128i*>(lanes + at));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(lanes + at - count), pack_chosen(numbers, bits ^ 0xFFU));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(chosen + count), pack_chosen(numbers, bits));
    count += bit_places.counts[bits];
  }
  return static_cast<std::uint32_t>(count);
}
#endif

}  // namespace

std::uint32_t split_list_portably(std::uint16_t* lanes, std::uint32_t size, const Verdicts& verdicts,
                                  std::uint16_t* chosen) {
  std::uint32_t count = 0;
  for (std::uint32_t at = 0; at < size; ++at) {
    const std::uint16_t lane = lanes[at];
    lanes[at - count] = chosen[count] = lane;
    count += verdicts[at] ? 1 : 0;
  }
  return count;
}

std::uint32_t split_list(std::uint16_t* lanes, std::uint32_t size, Verdicts& verdicts, std::uint16_t* chosen) {
#ifdef __SSE2__
  if (size >= 16 && __builtin_cpu_supports("ssse3")) {
    return split_by_shuffles(lanes, size, verdicts, chosen);
  }
#endif
  return split_list_portably(lanes, size, verdicts, chosen);
}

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
