#include "runtime/trail.hpp"

#include <algorithm>

namespace stance::runtime {
namespace {

constexpr Word half_list_bits = 0x0FFF'FFFFU;
constexpr std::size_t wide_previous = 0;
constexpr std::size_t wide_length = 1;
constexpr std::size_t wide_list = 2;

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
    return static_cast<std::uint32_t>((packed() & list_bits) >> (4 * place) & nibble);
  }
  return place < wide()[wide_length] ? wide()[wide_list + place] : 0;
}

std::uint32_t Trail::previous() const {
  if (!is_packed()) {
    return wide()[wide_previous];
  }
  const auto unwound = static_cast<std::uint32_t>(packed() >> previous_shift);
  return unwound == 0 ? front() : unwound == last() ? 0 : unwound;
}

std::vector<std::uint32_t> Trail::list() const {
  std::vector<std::uint32_t> children;
  for (std::uint32_t place = 0; at(place) != 0; ++place) {
    children.push_back(at(place));
  }
  return children;
}

void Trail::clear() {
  if (is_packed()) {
    set_packed(0);
  } else {
    wide()[wide_previous] = wide()[wide_length] = 0;
  }
}

void Trail::enter(std::uint32_t child) {
  if (child == last()) {
    return;
  }
  if (is_packed()) {
    set_packed(push_packed<Word>(packed(), child));
  } else {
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
    set_packed((packed() & list_bits) >> 4U | Word{last()} << previous_shift);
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
  set_packed(0);
  for (std::size_t place = 0; place < list.size(); ++place) {
    set_packed(packed() | Word{list[place]} << (4 * place));
  }
  // The last child is never the previous one, so its rank up there can stand for "none".
  if (previous != front()) {
    set_packed(packed() | Word{previous != 0 ? previous : last()} << previous_shift);
  }
}

bool was_previous(const model::Machine& machine, Row row, StateIndex state) {
  return state != model::root && !machine.is_region(state) &&
         Trail(row, machine.states[state].parent).previous() == row.layout().states[state].rank;
}

}  // namespace stance::runtime
