#include "runtime/trail.hpp"

#include <algorithm>
#include <bit>

namespace stance::runtime {
namespace {

constexpr Word nibble = 0xFU;
constexpr unsigned previous_shift = 60;
constexpr Word list_bits = (Word{1} << previous_shift) - 1;
constexpr Word half_list_bits = 0x0FFF'FFFFU;
constexpr std::size_t wide_previous = 0;
constexpr std::size_t wide_length = 1;
constexpr std::size_t wide_list = 2;

Word pushed(Word bits, std::uint32_t child) { return (bits & Trail::kept_by<Word>(child)) | Trail::crosses[child].row; }

/// A packed list with a nibble for each child, the last child in the lowest.
Word in_order(Word bits) {
  Word list = 0;
  bits &= list_bits;
  for (Word child = 1, rest = bits; rest != 0; ++child) {
    const Trail::Cross cross = Trail::crosses[child];
    const Word ahead = (~bits & cross.row) | (bits & cross.column);
    list |= ((bits & cross.row) != 0 ? child : 0) << (4 * std::popcount(ahead));
    rest &= ~cross.row;
  }
  return list;
}

Word as_triangle(Word list) {
  return list == 0 ? 0 : pushed(as_triangle(list >> 4U), static_cast<std::uint32_t>(list & nibble));
}

std::uint32_t previous_of(Word bits, Word list) {
  const Word unwound = bits >> previous_shift;
  return static_cast<std::uint32_t>(unwound == 0 ? list >> 4U & nibble : unwound == (list & nibble) ? 0 : unwound);
}

}  // namespace

Word Trail::packed() const {
  if (width_ == sizeof(Word)) {
    return *static_cast<const Word*>(data_);
  }
  const Word half = *static_cast<const std::uint32_t*>(data_);
  return (half & half_list_bits) | (half & ~half_list_bits) << 32U;
}

void Trail::set_packed(Word bits) {
  if (width_ == sizeof(Word)) {
    *static_cast<Word*>(data_) = bits;
  } else {
    *static_cast<std::uint32_t*>(data_) = static_cast<std::uint32_t>(bits | bits >> 32U);
  }
}

std::uint32_t Trail::at(std::uint32_t place) const {
  if (is_packed()) {
    return static_cast<std::uint32_t>(in_order(packed()) >> (4 * place) & nibble);
  }
  return place < wide()[wide_length] ? wide()[wide_list + place] : 0;
}

std::uint32_t Trail::previous() const {
  return is_packed() ? previous_of(packed(), in_order(packed())) : wide()[wide_previous];
}

std::uint32_t Trail::copy_to(std::vector<std::uint32_t>& list) const {
  if (!is_packed()) {
    list.insert(list.end(), wide() + wide_list, wide() + wide_list + wide()[wide_length]);
    return previous();
  }
  const Word children = in_order(packed());
  for (Word rest = children; rest != 0; rest >>= 4U) {
    list.push_back(static_cast<std::uint32_t>(rest & nibble));
  }
  return previous_of(packed(), children);
}

void Trail::clear() {
  if (is_packed()) {
    set_packed(0);
  } else {
    wide()[wide_previous] = wide()[wide_length] = 0;
  }
}

void Trail::enter(std::uint32_t child) {
  if (is_packed()) {
    if (const Word bits = pushed(packed(), child); bits != (packed() & list_bits)) {
      set_packed(bits);
    }
  } else if (child != last()) {
    wide()[wide_previous] = static_cast<std::uint16_t>(last());
    std::uint16_t* const first = wide() + wide_list;
    std::uint16_t* const found = std::find(first, first + wide()[wide_length], child);
    if (found == first + wide()[wide_length]) {
      ++wide()[wide_length];
    }
    std::copy_backward(first, found, found + 1);
    *first = static_cast<std::uint16_t>(child);
  }
}

void Trail::unwind() {
  if (is_packed()) {
    const Word list = in_order(packed());
    set_packed(as_triangle(list >> 4U) | list << previous_shift);
  } else {
    wide()[wide_previous] = static_cast<std::uint16_t>(last());
    std::copy_n(wide() + wide_list + 1, --wide()[wide_length], wide() + wide_list);
  }
}

void Trail::assign(const std::vector<std::uint32_t>& list, std::uint32_t previous) {
  if (!is_packed()) {
    wide()[wide_previous] = static_cast<std::uint16_t>(previous);
    wide()[wide_length] = static_cast<std::uint16_t>(list.size());
    std::transform(list.begin(), list.end(), wide() + wide_list,
                   [](std::uint32_t child) { return static_cast<std::uint16_t>(child); });
    return;
  }
  Word bits = 0;
  for (auto child = list.rbegin(); child != list.rend(); ++child) {
    bits = pushed(bits, *child);
  }
  // The last child is never the previous one, so its rank up there can stand for "none".
  if (previous != (list.size() > 1 ? list[1] : 0)) {
    bits |= Word{previous != 0 ? previous : list.front()} << previous_shift;
  }
  set_packed(bits);
}

bool was_previous(const model::Machine& machine, Row row, StateIndex state) {
  return state != model::root && !machine.is_region(state) &&
         Trail(row, machine.states[state].parent).previous() == row.layout().states[state].rank;
}

}  // namespace stance::runtime
