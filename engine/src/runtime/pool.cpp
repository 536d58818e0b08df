#include "runtime/pool.hpp"

#include <cstring>
#include <span>
#include <utility>

namespace stance::runtime {
namespace {

std::unique_ptr<Chunk> make_chunk(Pool& pool) {
  auto chunk = std::make_unique<Chunk>();
  chunk->pool = &pool;
  chunk->layout = pool.layout.get();
  chunk->storage.resize(pool.layout->bytes / sizeof(Word));
  chunk->memory = static_cast<std::byte*>(static_cast<void*>(chunk->storage.data()));
  chunk->tags = chunk->column<Word>(pool.layout->tags);
  chunk->objects = pool.type != nullptr ? chunk->column<void*>(pool.layout->objects) : nullptr;
  return chunk;
}

/// A width that is known at compile time makes each copy one move. 0 stands for any other.
template <std::size_t Width>
void gather(std::byte* to, const std::byte* from, std::span<const std::uint16_t> lanes, std::size_t width) {
  const std::size_t size = Width != 0 ? Width : width;
  for (const std::uint16_t lane : lanes) {
    std::memmove(to, from + lane * size, size);
    to += size;
  }
}

void move_columns(const Chunk& from, std::span<const std::uint16_t> lanes, Row to) {
  for (const program::Column column : from.layout->columns) {
    const auto copy = column.width == 8   ? gather<8>
                      : column.width == 4 ? gather<4>
                      : column.width == 2 ? gather<2>
                                          : gather<0>;
    copy(to.chunk->memory + column.offset + to.lane * column.width, from.memory + column.offset, lanes, column.width);
  }
}

/// Moves what a row has outside its columns. `from` is left with nothing.
void move_rest(Row from, Row to) {
  const bool awake = from.is_awake();
  from.set_awake(false);
  to.set_awake(awake);
  if (to.has(flag::watched)) {
    --from.chunk->watched;
    ++to.chunk->watched;
  }
  if (!from.chunk->agenda) {
    return;
  }
  Agenda& agenda = *from.chunk->agenda;
  const Agenda::Entry entry = std::exchange(agenda.entries[from.lane], {});
  to.entry() = entry;
  to.wake_by(std::exchange(agenda.wakes[from.lane], core::never));
  if (from.deferred() != nullptr && !from.deferred()->empty()) {
    std::swap(to.open_deferred(), *from.deferred());
  }
}

void clear_tail(Chunk& chunk, std::uint32_t size) {
  for (const program::Column column : chunk.layout->columns) {
    std::memset(chunk.memory + column.offset + size * column.width, 0, (chunk.size - size) * column.width);
  }
  chunk.size = size;
}

}  // namespace

Row Pool::append(Directory& directory) {
  if (chunks.empty() || chunks.back()->size == layout->lanes) {
    if (spare_chunks.empty()) {
      spare_chunks.push_back(make_chunk(*this));
    }
    directory.add(*spare_chunks.back());
    spare_chunks.back()->position = static_cast<std::uint32_t>(chunks.size());
    chunks.push_back(std::move(spare_chunks.back()));
    spare_chunks.pop_back();
  }
  const Row row{chunks.back().get(), chunks.back()->size++};
  std::fill_n(row.timers(), layout->timer_slots, program::Timer{});
  return row;
}

void Pool::squeeze(Directory& directory) {
  const std::uint32_t lanes = layout->lanes;
  std::array<std::uint16_t, max_lanes> kept{};
  std::size_t filled = 0;
  for (const auto& chunk : chunks) {
    std::size_t count = 0;
    for (std::uint32_t lane = 0; lane < chunk->size; ++lane) {
      kept[count] = static_cast<std::uint16_t>(lane);
      count += (chunk->tags[lane] & flag::gone) == 0 ? 1 : 0;
    }
    if (count == chunk->size && filled == std::size_t{chunk->position} * lanes) {
      filled += count;
      continue;
    }
    for (std::span<const std::uint16_t> rest(kept.data(), count); !rest.empty();) {
      Row to{chunks[filled / lanes].get(), static_cast<std::uint32_t>(filled % lanes)};
      const auto part = rest.first(std::min<std::size_t>(rest.size(), lanes - to.lane));
      move_columns(*chunk, part, to);
      for (const std::uint16_t lane : part) {
        move_rest({chunk.get(), lane}, to);
        directory.moved_to(to);
        ++to.lane;
      }
      filled += part.size();
      rest = rest.subspan(part.size());
    }
  }
  while (!chunks.empty() && (chunks.size() - 1) * lanes >= filled) {
    clear_tail(*chunks.back(), 0);
    directory.remove(*chunks.back());
    spare_chunks.push_back(std::move(chunks.back()));
    chunks.pop_back();
  }
  if (!chunks.empty()) {
    clear_tail(*chunks.back(), static_cast<std::uint32_t>(filled - (chunks.size() - 1) * lanes));
  }
  // Enough to take the rows that come before the next squeeze, so that steady turnover allocates nothing.
  spare_chunks.resize(std::min(spare_chunks.size(), chunks.size() / 2 + 2));
  gone = 0;
}

}  // namespace stance::runtime
