// The children that a state has had. Children are known here by their rank, from 1; 0 is none.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/chunk.hpp"

namespace stance::runtime {

/// A list of the last child and then the trail, latest first, and beside it the previous child.
///
/// A short list is packed into 32 or 64 bits, the last child in the lowest nibble. The previous child is the front of
/// the trail, except after `$previous`, when the highest nibble holds it. A long one is an array of 16-bit numbers: the
/// previous child, the list's length, and the list.
class Trail {
 public:
  Trail(Row row, StateIndex state) : width_(row.layout().states[state].trail.width) {
    data_ = row.chunk->memory + row.layout().states[state].trail.offset + row.lane * width_;
  }

  /// Moves `child`, which is not the last child, to the front of a packed list, without a branch.
  template <class Packed>
  static Packed push_packed(Packed list, Packed child) {
    constexpr Packed ones = ~Packed{0} / 0xFU;
    list &= ~Packed{0} >> 4U;
    const Packed others = list ^ (child * ones);
    const Packed found = (others - ones) & ~others & (ones << 3U);
    const Packed moved = found ^ (found - 1);  // Its nibble and all below; every nibble if it is not there.
    return list ^ ((list ^ (list << 4U | child)) & moved);
  }

  std::uint32_t last() const { return at(0); }
  std::uint32_t front() const { return at(1); }
  std::uint32_t previous() const;
  /// The last child and then the trail.
  std::vector<std::uint32_t> list() const;
  /// One of that list; 0 past its end.
  std::uint32_t at(std::uint32_t place) const;

  void clear();
  void enter(std::uint32_t child);
  /// Enters the front of the trail. The child that is left does not go on it.
  void unwind();
  /// `list` holds each child at most once.
  void assign(const std::vector<std::uint32_t>& list, std::uint32_t previous);

 private:
  static constexpr Word nibble = 0xFU;
  static constexpr unsigned previous_shift = 60;
  static constexpr Word list_bits = (Word{1} << previous_shift) - 1;

  bool is_packed() const { return width_ <= sizeof(Word); }
  /// In the 64-bit form, however it is stored.
  Word packed() const;
  void set_packed(Word bits);
  std::uint16_t* wide() const { return static_cast<std::uint16_t*>(data_); }

  std::size_t width_;
  void* data_;
};

/// Whether `state` is its parent's previous child.
bool was_previous(const model::Machine& machine, Row row, StateIndex state);

}  // namespace stance::runtime
