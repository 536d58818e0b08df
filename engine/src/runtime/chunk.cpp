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

/// Appends the numbers of those that are due. Which those are cannot be predicted, so it has no branch.
STANCE_INLINE void append_due(const Flicks* wakes, std::size_t first, std::size_t count, Flicks time,
                              std::uint16_t*& end) {
  for (std::size_t place = 0; place < count; ++place) {
    *end = static_cast<std::uint16_t>(first + place);
    end += wakes[first + place] <= time ? 1 : 0;
  }
}

STANCE_INLINE Flicks earliest_of(const Flicks* wakes, std::size_t first, std::size_t count) {
  Flicks earliest = core::never;
  for (std::size_t place = 0; place < count; ++place) {
    earliest = std::min(earliest, wakes[first + place]);
  }
  return earliest;
}

}  // namespace

/// Down the tree a level at a time, and up again to renew the minimums.
std::uint32_t take_due(Chunk& chunk, Flicks time, std::uint16_t* lanes) {
  if (chunk.wake > time) {
    return 0;
  }
  constexpr std::size_t children = Agenda::group_size;
  Flicks* const span_wakes = chunk.agenda->span_wakes.data();
  Flicks* const group_wakes = chunk.agenda->group_wakes.data();
  Flicks* const wakes = chunk.agenda->wakes.data();
  const std::size_t all_spans = Agenda::spans_for(chunk.size);
  std::array<std::uint16_t, max_lanes / Agenda::span_size> spans;
  std::array<std::uint16_t, max_lanes / Agenda::group_size> groups;
  std::uint16_t* spans_end = spans.data();
  std::uint16_t* groups_end = groups.data();
  std::uint16_t* lanes_end = lanes;

  append_due(span_wakes, 0, all_spans, time, spans_end);
  for (const std::uint16_t span : std::span(spans.data(), spans_end)) {
    append_due(group_wakes, span * children, children, time, groups_end);
  }
  for (const std::uint16_t group : std::span(groups.data(), groups_end)) {
    append_due(wakes, group * children, children, time, lanes_end);
  }

  for (const std::uint16_t lane : std::span(lanes, lanes_end)) {
    wakes[lane] = core::never;
  }
  for (const std::uint16_t group : std::span(groups.data(), groups_end)) {
    group_wakes[group] = earliest_of(wakes, group * children, children);
  }
  for (const std::uint16_t span : std::span(spans.data(), spans_end)) {
    span_wakes[span] = earliest_of(group_wakes, span * children, children);
  }
  chunk.wake = earliest_of(span_wakes, 0, all_spans);
  return static_cast<std::uint32_t>(lanes_end - lanes);
}

}  // namespace stance::runtime
