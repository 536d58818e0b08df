#include "runtime/lookahead.hpp"

#include <bit>
#include <span>
#include <utility>

namespace stance::runtime {

namespace {

constexpr std::size_t line_size = 64;
constexpr std::size_t step_effort = 24;  // A step costs about as much as so many lanes of it.
constexpr unsigned pace_shift = 12;

std::size_t lines_in(std::size_t bytes) { return (bytes + line_size - 1) / line_size; }

}  // namespace

Lookahead::Lookahead(const Chunk& next, const program::Program& code, std::size_t expected) : next_(next), code_(code) {
  for (const program::Column column : code.hot_columns) {
    lines_ += lines_in(column.width * next.size);
  }
  if (code.touches_objects) {
    column_ = next.memory + next.layout->objects;
    column_lines_ = lines_in(next.size * sizeof(void*));
    // Objects usually lie side by side, so that one fetch serves several small ones.
    lane_stride_ = std::max<std::size_t>(line_size / std::max<std::size_t>(next.pool->type->spec.size, 1), 1);
    lines_ += column_lines_ + next.size / lane_stride_;
  } else {
    open_column();
  }
  pace_ = expected > 0 ? (lines_ << pace_shift) / expected + 1 : 0;
}

void Lookahead::advance(std::size_t lanes) {
  effort_ += lanes + step_effort;
  const std::size_t goal = std::min(effort_ * pace_ >> pace_shift, lines_);
  std::size_t owed = goal - std::exchange(fetched_, goal);
  while (owed > 0 && column_lines_ > 0) {
    const std::size_t count = std::min(owed, column_lines_);
    const std::byte* const first = std::exchange(column_, column_ + count * line_size);
    for (std::size_t line = 0; line < count; ++line) {
      fetch(first + line * line_size);
    }
    owed -= count;
    column_lines_ -= count;
    if (column_lines_ == 0) {
      open_column();
    }
  }
  fetch_objects(owed);
}

void Lookahead::fetch_objects(std::size_t count) {
  // As numbers, since the pointer of an entity that is gone is null.
  const auto fetch_byte = [objects = next_.objects](std::size_t lane, std::size_t byte) {
    fetch(std::bit_cast<const void*>(std::bit_cast<std::uintptr_t>(objects[lane]) + byte));
  };
  const std::size_t first = code_.first_hot_byte;
  const std::size_t last = code_.last_hot_byte;
  const std::size_t stride = lane_stride_;
  const std::size_t end = lane_ + count * stride;
  for (std::size_t lane = std::exchange(lane_, end); lane < end; lane += stride) {
    fetch_byte(lane, first);
    if (last - first >= line_size / 2) {
      fetch_byte(lane, last);
    }
  }
}

void Lookahead::open_column() {
  if (columns_opened_ < code_.hot_columns.size()) {
    const program::Column column = code_.hot_columns[columns_opened_++];
    column_ = next_.memory + column.offset;
    column_lines_ = lines_in(column.width * next_.size);
  }
}

void fetch_due(Chunk& chunk, Lanes due, const Directory& directory, const Post& post) {
  constexpr std::size_t max_columns = 24;
  constexpr std::size_t max_followers = 6;
  const program::Layout& layout = *chunk.layout;
  const std::span columns(layout.columns.data(), std::min(layout.columns.size(), max_columns));
  for (const std::uint16_t lane : due) {
    fetch(&chunk.agenda->entries[lane]);
    for (const program::Column column : columns) {
      fetch(chunk.memory + column.offset + lane * column.width);
    }
  }
  for (const std::uint16_t lane : due) {
    fetch(chunk.objects != nullptr ? chunk.objects[lane] : nullptr);
    directory.fetch(Row{&chunk, lane}.slot());
    post.fetch_message(chunk.agenda->entries[lane].inbox);
  }
  // Taking a first message touches all its children. Each round fetches one more of them for every entity.
  std::array<std::uint32_t, max_lanes> followers;
  std::size_t count = 0;
  for (const std::uint16_t lane : due) {
    const Post::Message* const first = post.first({&chunk, lane});
    followers[count] = first != nullptr ? first->child : no_index;
    count += followers[count] != no_index ? 1 : 0;
  }
  for (std::size_t round = 0; round < max_followers && count > 0; ++round) {
    const std::span fetched(followers.data(), std::exchange(count, 0));
    for (const std::uint32_t message : fetched) {
      fetch(&post.all()[message]);
    }
    for (const std::uint32_t message : fetched) {
      followers[count] = post.all()[message].sibling;
      count += followers[count] != no_index ? 1 : 0;
    }
  }
}

void fetch_recipient(Row row) {
  fetch(&row.tag());
  fetch(&row.slot());
  if (const Agenda* agenda = row.chunk->agenda.get()) {
    fetch(&agenda->entries[row.lane]);
    fetch(&agenda->wakes[row.lane]);
    fetch(&agenda->group_wakes[row.lane / Agenda::group_size]);
  }
}

}  // namespace stance::runtime
