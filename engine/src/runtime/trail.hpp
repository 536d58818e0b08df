// The children that a state has had. Children are known here by their rank, from 1; 0 is none.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/chunk.hpp"

namespace stance::runtime {

/// A list of the last child and then the trail, latest first, and beside it the previous child.
///
/// Up to 15 children are packed into a word, the last child in the lowest nibble. The previous child is the front of
/// the trail, except after `$previous`, when the highest nibble holds it. A longer one is an array of 16-bit numbers:
/// the previous child, the list's length, and the list.
class Trail {
 public:
  Trail(Row row, StateIndex state) {
    const program::Column column = row.layout().states[state].trail;
    packed_ = column.width == sizeof(Word) ? &row.at<Word>(column.offset) : nullptr;
    wide_ = row.chunk->column<std::uint16_t>(column.offset + row.lane * column.width);
  }

  /// Moves `child`, which is not the last child, to the front of a packed list, without a branch.
  static Word push_packed(Word list, Word child) {
    constexpr Word ones = 0x1111'1111'1111'1111U;
    list &= list_bits;
    const Word others = list ^ (child * ones);
    const Word found = (others - ones) & ~others & (ones << 3U);
    const Word moved = found ^ (found - 1);  // Its nibble and all below; every nibble if it is not there.
    return list ^ ((list ^ (list << 4U | child)) & moved);
  }

  std::uint32_t last() const { return at(0); }
  std::uint32_t front() const { return at(1); }
  std::uint32_t previous() const;
  /// The last child and then the trail.
  std::vector<std::uint32_t> list() const;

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

  std::uint32_t at(std::uint32_t place) const;

  Word* packed_;
  std::uint16_t* wide_;
};

/// Whether `state` is its parent's previous child.
bool was_previous(const model::Machine& machine, Row row, StateIndex state);

}  // namespace stance::runtime
