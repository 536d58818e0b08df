#include "runtime/chunk.hpp"

#include <cstring>
#include <new>

#include "runtime/pool.hpp"

namespace stance::runtime {

Owned<Chunk> Chunk::make(Pool& owner) {
  auto* const block = static_cast<std::byte*>(memory_of(owner.chunks).take_marked(sizeof(Chunk) + owner.layout->bytes));
  Owned<Chunk> chunk(::new (block) Chunk());
  chunk->pool = &owner;
  chunk->layout = owner.layout.get();
  chunk->memory = block + sizeof(Chunk);
  std::memset(chunk->memory, 0, owner.layout->bytes);
  chunk->tags = chunk->column<Word>(owner.layout->tags);
  chunk->objects = owner.type != nullptr ? chunk->column<void*>(owner.layout->objects) : nullptr;
  return chunk;
}

void Chunk::wake_sooner(Flicks time) {
  wake = time;
  if (pool->scheduled != nullptr) {
    pool->scheduled->wake.store(0, std::memory_order_relaxed);  // A minimum could be lost between threads.
    pool->world_wake->store(0, std::memory_order_relaxed);
  }
}

Agenda& Chunk::open_agenda() {
  agenda = make_owned<Agenda>(memory_of(pool->chunks), layout->lanes, memory_of(pool->chunks));
  return *agenda;
}

namespace {

/// Appends the children of `parent` that are due, and takes them off the agenda. Returns the earliest of the others.
/// Which are due cannot be predicted, so it has no branch.
STANCE_INLINE Flicks take_children(Flicks* wakes, std::uint32_t parent, Flicks time, std::uint16_t*& end) {
  Flicks least = core::never;
  for (std::uint32_t place = 0; place < Agenda::group_size; ++place) {
    const std::uint32_t child = parent * Agenda::group_size + place;
    const Flicks due = wakes[child] <= time ? 1 : 0;
    *end = static_cast<std::uint16_t>(child);
    end += due;
    wakes[child] |= -due & core::never;
    least = std::min(least, wakes[child]);
  }
  return least;
}

}  // namespace

std::uint32_t take_due(Chunk& chunk, Flicks time, std::uint16_t* lanes) {
  if (chunk.wake > time) {
    return 0;
  }
  Agenda& agenda = *chunk.agenda;
  const std::span span_wakes = std::span(agenda.span_wakes).first(Agenda::spans_for(chunk.size));
  std::array<std::uint16_t, max_lanes / Agenda::span_size> spans;
  std::uint16_t* last_span = spans.data();
  for (std::size_t span = 0; span < span_wakes.size(); ++span) {
    *last_span = static_cast<std::uint16_t>(span);
    last_span += span_wakes[span] <= time ? 1 : 0;
  }
  std::array<std::uint16_t, max_lanes / Agenda::group_size> groups;
  std::uint16_t* last_group = groups.data();
  for (const std::uint16_t span : std::span(spans.data(), last_span)) {
    span_wakes[span] = take_children(agenda.group_wakes.data(), span, time, last_group);
  }
  std::uint16_t* last_lane = lanes;
  for (const std::uint16_t group : std::span(groups.data(), last_group)) {
    const Flicks least = agenda.group_wakes[group] = take_children(agenda.wakes.data(), group, time, last_lane);
    Flicks& span_wake = span_wakes[group / Agenda::group_size];
    span_wake = std::min(span_wake, least);
  }
  Flicks earliest = core::never;
  for (const Flicks wake : span_wakes) {
    earliest = std::min(earliest, wake);
  }
  chunk.wake = earliest;
  return static_cast<std::uint32_t>(last_lane - lanes);
}

}  // namespace stance::runtime
