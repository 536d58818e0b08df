// The children that a state has had. Children are known here by their rank, from 1; 0 is none.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "runtime/chunk.hpp"

namespace stance::runtime {

/// A list of the last child and then the trail, latest first, and beside it the previous child.
///
/// A short list is packed into 32 or 64 bits as a triangle. Each child has a row, with a bit for every child of a lower
/// rank that it is ahead of, and a last bit that says it is on the list. So a child goes to the front by setting its
/// row and clearing its column. The previous child is the front of the trail, except after `$previous`, when the
/// highest nibble holds it. A long list is an array of 16-bit numbers: the previous child, the list's length, and the
/// list.
class Trail {
 public:
  /// The bits of one child of a packed list.
  struct Cross {
    Word row;
    Word column;
  };
  static constexpr auto crosses = [] {
    std::array<Cross, program::max_packed_children + 1> all{};
    Word bit = 1;
    for (std::size_t child = 1; child < all.size(); ++child) {
      for (std::size_t other = 1; other <= child; ++other, bit <<= 1U) {
        all[child].row |= bit;
        all[other].column |= other < child ? bit : 0;
      }
    }
    return all;
  }();

  /// What stays of a packed list as `child`, which is not the last child, goes to its front. Its row is then set.
  template <class Packed>
  static Packed kept_by(std::size_t child) {
    return static_cast<Packed>(~crosses[child].column) & (~Packed{0} >> 4U);
  }

  Trail(Row row, StateIndex state) : width_(row.layout().states[state].trail.width) {
    data_ = row.chunk->memory + row.layout().states[state].trail.offset + row.lane * width_;
  }

  std::uint32_t last() const { return at(0); }
  std::uint32_t front() const { return at(1); }
  std::uint32_t previous() const;
  /// Appends the last child and then the trail, and returns the previous child.
  std::uint32_t copy_to(std::vector<std::uint32_t>& list) const;

  void clear();
  void enter(std::uint32_t child);
  /// Enters the front of the trail. The child that is left does not go on it.
  void unwind();
  /// `list` holds each child at most once.
  void assign(const std::vector<std::uint32_t>& list, std::uint32_t previous);

 private:
  bool is_packed() const { return width_ <= sizeof(Word); }
  /// 0 past the list's end.
  std::uint32_t at(std::uint32_t place) const;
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
