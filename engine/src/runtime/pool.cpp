#include "runtime/pool.hpp"

#include <cstring>
#include <span>
#include <utility>

namespace stance::runtime {
namespace {

/// A width that is known at compile time makes each copy one move. 0 stands for any other.
template <std::size_t Width>
void gather(std::byte* to, const std::byte* from, std::span<const std::uint16_t> lanes, std::size_t width) {
  const std::size_t size = Width != 0 ? Width : width;
  for (const std::uint16_t lane : lanes) {
    std::memmove(to, from + lane * size, size);
    to += size;
  }
}

void move_columns(Chunk& from, std::span<const std::uint16_t> lanes, Row to, std::uint32_t left) {
  const program::Column* into = to.layout().columns.data();
  for (const program::Column column : from.layout->columns) {
    const auto copy = column.width == 8   ? gather<8>
                      : column.width == 4 ? gather<4>
                      : column.width == 2 ? gather<2>
                                          : gather<0>;
    copy(to.chunk->memory + into++->offset + to.lane * column.width, from.memory + column.offset, lanes, column.width);
    std::memset(from.memory + column.offset + left * column.width, 0, (from.size - left) * column.width);
  }
}

/// The rows' columns must have moved already.
void move_agenda(Chunk& from, std::span<const std::uint16_t> lanes, Row to) {
  Agenda& agenda = *from.agenda;
  from.wake = core::never;
  agenda.clear_minimums();
  for (const std::uint16_t lane : lanes) {
    const Agenda::Entry entry = std::exchange(agenda.entries[lane], {});
    to.entry() = entry;
    to.wake_by(std::exchange(agenda.wakes[lane], core::never));
    if (!agenda.deferred.empty() && !agenda.deferred[lane].empty() && to != Row{&from, lane}) {
      std::swap(to.open_deferred(), agenda.deferred[lane]);
    }
    if (to.has(flag::clocked)) {
      to.set_own_clock(OwnClock(agenda.clocks[lane]));
    }
    if (to.has(flag::spaced)) {
      const Pace pace = agenda.intervals->pace_of(lane);
      agenda.intervals->remove(lane);
      to.intervals().add(to.lane, pace);
    }
    if (to.has(flag::frozen)) {
      to.frozen_at() = agenda.frozen_at[lane];
    }
    ++to.lane;
  }
}

/// Moves the rows of `from` that are not gone to the end of `into`, or if that is the same chunk, to its front.
void pour(Chunk& from, Chunk& into, Directory& directory) {
  std::array<std::uint16_t, max_lanes> kept;
  std::uint32_t count = 0;
  for (std::uint32_t lane = 0; lane < from.size; ++lane) {
    kept[count] = static_cast<std::uint16_t>(lane);
    count += (from.tags[lane] & flag::gone) == 0 ? 1 : 0;
  }
  const std::span lanes(kept.data(), count);
  const bool stays = &from == &into;
  Row to{&into, stays ? 0 : into.size};
  move_columns(from, lanes, to, stays ? count : 0);
  if (from.agenda) {
    move_agenda(from, lanes, to);
  }
  const LaneSet awake = std::exchange(from.awake, {});
  for (const std::uint16_t lane : lanes) {
    into.awake[to.lane / 64] |= (awake[lane / 64] >> (lane % 64) & 1U) << (to.lane % 64);
    directory.moved_to(to);
    ++to.lane;
  }
  const std::uint16_t watched = std::exchange(from.watched, 0);
  from.size = from.gone = 0;
  into.size = to.lane;
  into.watched += watched;
}

}  // namespace

Chunk& Pool::add_chunk(Directory& directory) {
  if (spare_chunks.empty()) {
    spare_chunks.push_back(Chunk::make(*this));
  }
  directory.add(*spare_chunks.back());
  spare_chunks.back()->position = static_cast<std::uint32_t>(chunks.size());
  chunks.push_back(std::move(spare_chunks.back()));
  spare_chunks.pop_back();
  note_new_chunks();
  if (chunks.size() == 2 && on_outgrown) {
    std::exchange(on_outgrown, nullptr)();
  }
  return *chunks.back();
}

void Pool::lay_out_anew(program::Layout larger, Directory& directory) {
  const auto smaller = std::exchange(layout, std::make_unique<const program::Layout>(std::move(larger)));
  spare_chunks.clear();
  for (const Owned<Chunk>& chunk : std::exchange(chunks, {})) {
    if (chunk->size > chunk->gone) {
      const bool fits = !chunks.empty() && chunks.back()->size + chunk->size <= layout->lanes;
      pour(*chunk, fits ? *chunks.back() : add_chunk(directory), directory);
    }
    directory.remove(*chunk);
  }
  newly_gone = 0;
}

Row Pool::append(Directory& directory) {
  if (chunks.empty() || chunks.back()->size == layout->lanes) {
    add_chunk(directory);
  }
  const Row row{chunks.back().get(), chunks.back()->size++};
  std::fill_n(row.timers(), layout->timer_slots, program::Timer{});
  return row;
}

void Pool::squeeze(Directory& directory) {
  std::uint32_t kept = 0;
  for (Owned<Chunk>& chunk : chunks) {
    if (kept > 0 && chunks[kept - 1]->size + chunk->size - chunk->gone <= layout->lanes) {
      pour(*chunk, *chunks[kept - 1], directory);
    } else if (chunk->gone * 2 >= chunk->size) {
      pour(*chunk, *chunk, directory);
    }
    if (chunk->size == 0) {
      directory.remove(*chunk);
      spare_chunks.push_back(std::move(chunk));
    } else {
      chunk->position = kept;
      chunks[kept++].swap(chunk);
    }
  }
  chunks.resize(kept);
  note_new_chunks();
  // Enough for the rows that come before others are squeezed out, so that steady turnover allocates nothing.
  spare_chunks.resize(std::min(spare_chunks.size(), chunks.size() / 2 + 2));
  newly_gone = 0;
}

}  // namespace stance::runtime
