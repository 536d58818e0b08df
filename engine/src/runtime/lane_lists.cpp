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
  std::array<std::size_t, 256> counts{};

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

  /// The next 64 lanes, all of them.
  void add_all() {
    for (int byte = 0; byte < 8; ++byte) {
      add(0xFFU);
    }
  }

  void add(std::size_t byte) {
#ifdef __SSE2__
    const __m128i places = _mm_loadu_si128(reinterpret_cast<const __m128i*>(bit_places.places[byte].data()));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(lanes_ + size_), _mm_or_si128(places, first_));
    first_ = _mm_adds_epu16(first_, _mm_set1_epi16(8));
#else
    for (std::size_t place = 0; place < 8; ++place) {
      lanes_[size_ + place] = static_cast<std::uint16_t>(bit_places.places[byte][place] + first_);
    }
    first_ += 8;
#endif
    size_ += bit_places.counts[byte];
  }

 private:
  std::uint16_t* lanes_;
  std::size_t size_ = 0;
#ifdef __SSE2__
  __m128i first_ = _mm_setzero_si128();
#else
  std::size_t first_ = 0;
#endif
};

#ifdef __SSE2__
/// Moves the 16-bit numbers that the bits of `byte` choose to the front.
__attribute__((target("ssse3"))) __m128i pack_chosen(__m128i numbers, std::size_t byte) {
  return _mm_shuffle_epi8(numbers,
                          _mm_loadu_si128(reinterpret_cast<const __m128i*>(bit_places.byte_pairs[byte].data())));
}

__attribute__((target("ssse3"))) std::uint32_t split_by_shuffles(std::uint16_t* lanes, std::uint32_t size,
                                                                 Verdicts& verdicts, std::uint16_t* chosen) {
  std::memset(&verdicts[size], 0, 16);
  std::uint16_t* staying = lanes;
  std::uint16_t* leaving = chosen;
  const auto split_eight = [&](const std::uint16_t* eight, std::size_t bits) __attribute__((target("ssse3"))) {
    const __m128i numbers = _mm_loadu_si128(reinterpret_cast<const __m128i*>(eight));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(staying), pack_chosen(numbers, bits ^ 0xFFU));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(leaving), pack_chosen(numbers, bits));
    leaving += bit_places.counts[bits];
    staying += 8 - bit_places.counts[bits];
  };
  for (std::size_t at = 0; at < size; at += 16) {
    const __m128i sixteen = _mm_loadu_si128(reinterpret_cast<const __m128i*>(&verdicts[at]));
    const auto bits = static_cast<unsigned>(_mm_movemask_epi8(_mm_slli_epi16(sixteen, 7)));
    split_eight(lanes + at, bits & 0xFFU);
    split_eight(lanes + at + 8, bits >> 8U);
  }
  return static_cast<std::uint32_t>(leaving - chosen);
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
    const std::uint64_t bits = set[word];
    if (bits == ~std::uint64_t{0}) {
      list.add_all();
      continue;
    }
    for (unsigned shift = 0; shift < 64; shift += 8) {
      list.add(bits >> shift & 0xFFU);
    }
  }
  return list.size();
}

std::uint32_t list_equal(const std::uint16_t* track, std::uint32_t size, std::uint16_t value, std::uint16_t* lanes) {
  ListWriter list(lanes);
  std::size_t lane = 0;
#ifdef __SSE2__
  const __m128i wanted = _mm_set1_epi16(static_cast<std::int16_t>(value));
  const auto compare = [&](std::size_t first) {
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
