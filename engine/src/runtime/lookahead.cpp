#include "runtime/lookahead.hpp"

#include <span>

namespace stance::runtime {

Lookahead::Lookahead(const Chunk& next, const program::Program& code, std::size_t expected) : next_(next), code_(code) {
  for (const program::Column column : code.hot_columns) {
    lines_ += (column.width * next.size + cache_line - 1) / cache_line;
  }
  if (code.touches_objects) {
    column_ = next.memory + next.layout->objects;
    column_end_ = column_ + next.size * sizeof(void*);
    // The game's objects usually lie side by side. The world's own are mixed up as they come and go.
    const std::size_t size = std::max<std::size_t>(next.pool->type->spec.size, 1);
    lane_stride_ = next.pool->objects.has_reused() ? 1 : std::max<std::size_t>(cache_line / size, 1);
    lines_ += (next.size * sizeof(void*) + cache_line - 1) / cache_line + next.size / lane_stride_;
  } else {
    open_column();
  }
  pace_ = expected > 0 ? (lines_ << pace_shift) / expected + 1 : 0;
}

void Lookahead::open_column() {
  column_ = nullptr;
  if (columns_opened_ < code_.hot_columns.size()) {
    const program::Column column = code_.hot_columns[columns_opened_++];
    column_ = next_.memory + column.offset;
    column_end_ = column_ + column.width * next_.size;
  }
}

void fetch_due(const Chunk& chunk, Lanes due, const Post& post) {
  constexpr std::size_t max_columns = 24;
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
    post.fetch_message(chunk.agenda->entries[lane].inbox);
  }
  for (const std::uint16_t lane : due) {
    post.fetch_follower(chunk.agenda->entries[lane].inbox);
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
