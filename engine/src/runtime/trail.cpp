#include "runtime/trail.hpp"

#include <algorithm>

namespace stance::runtime {
namespace {

constexpr std::size_t wide_previous = 0;
constexpr std::size_t wide_length = 1;
constexpr std::size_t wide_list = 2;

}  // namespace

std::uint32_t Trail::at(std::uint32_t place) const {
  if (packed_ != nullptr) {
    return static_cast<std::uint32_t>((*packed_ & list_bits) >> (4 * place) & nibble);
  }
  return place < wide_[wide_length] ? wide_[wide_list + place] : 0;
}

std::uint32_t Trail::previous() const {
  if (packed_ == nullptr) {
    return wide_[wide_previous];
  }
  const auto unwound = static_cast<std::uint32_t>(*packed_ >> previous_shift);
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
  if (packed_ != nullptr) {
    *packed_ = 0;
  } else {
    wide_[wide_previous] = wide_[wide_length] = 0;
  }
}

void Trail::enter(std::uint32_t child) {
  if (child == last()) {
    return;
  }
  if (packed_ != nullptr) {
    *packed_ = push_packed(*packed_, child);
  } else {
    wide_[wide_previous] = static_cast<std::uint16_t>(last());
    std::uint16_t* const first = wide_ + wide_list;
    std::uint16_t* const found = std::find(first, first + wide_[wide_length], child);
    if (found == first + wide_[wide_length]) {
      ++wide_[wide_length];
    }
    std::copy_backward(first, found, found + 1);
    *first = static_cast<std::uint16_t>(child);
  }
}

void Trail::unwind() {
  if (packed_ != nullptr) {
    *packed_ = (*packed_ & list_bits) >> 4U | Word{last()} << previous_shift;
  } else {
    wide_[wide_previous] = static_cast<std::uint16_t>(last());
    std::copy_n(wide_ + wide_list + 1, --wide_[wide_length], wide_ + wide_list);
  }
}

void Trail::assign(const std::vector<std::uint32_t>& list, std::uint32_t previous) {
  if (packed_ == nullptr) {
    wide_[wide_previous] = static_cast<std::uint16_t>(previous);
    wide_[wide_length] = static_cast<std::uint16_t>(list.size());
    std::transform(list.begin(), list.end(), wide_ + wide_list,
                   [](std::uint32_t child) { return static_cast<std::uint16_t>(child); });
    return;
  }
  *packed_ = 0;
  for (std::size_t place = 0; place < list.size(); ++place) {
    *packed_ |= Word{list[place]} << (4 * place);
  }
  // The last child is never the previous one, so its rank up there can stand for "none".
  if (previous != front()) {
    *packed_ |= Word{previous != 0 ? previous : last()} << previous_shift;
  }
}

bool was_previous(const model::Machine& machine, Row row, StateIndex state) {
  return state != model::root && !machine.is_region(state) &&
         Trail(row, machine.states[state].parent).previous() == row.layout().states[state].rank;
}

}  // namespace stance::runtime
