// The entities of a machine, about a thousand at a time. program/layout.hpp says what their columns hold.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/compiler.hpp"
#include "program/layout.hpp"
#include "runtime/event_queue.hpp"
#include "runtime/intervals.hpp"

namespace stance::runtime {

using core::Flicks;
using model::StateIndex;
using model::TransitionIndex;
using program::max_lanes;

struct Pool;

/// Asks for the cache line of an address, which need not be valid.
inline void fetch([[maybe_unused]] const void* address) {
#ifdef STANCE_GNU
  __builtin_prefetch(address);
  asm volatile("");  // Or g++ drops a function that only prefetches, as one without effect.
#endif
}

/// How many items ahead of its work a loop fetches.
inline constexpr std::size_t fetch_distance = 6;

/// The low bits of an entity's tag. The rest is the N of its name, MACHINE#N.
namespace flag {
inline constexpr Word gone = 1U << 0U;  ///< Its row waits to be squeezed out.
inline constexpr Word unstarted = 1U << 1U;
inline constexpr Word finished = 1U << 2U;
inline constexpr Word leaving = 1U << 3U;  ///< It has despawned itself.
inline constexpr Word halted = 1U << 4U;   ///< It ran away in this tick.
inline constexpr Word frozen = 1U << 5U;   ///< It or its machine is paused.
inline constexpr Word paused = 1U << 6U;   ///< It is paused itself.
inline constexpr Word owned = 1U << 7U;    ///< The world owns its object.
inline constexpr Word named = 1U << 8U;
inline constexpr Word watched = 1U << 9U;   ///< An observer follows this one entity.
inline constexpr Word clocked = 1U << 10U;  ///< It has an OwnClock.
inline constexpr Word scaled = 1U << 11U;   ///< Its clock and the world's differ in the tick that is running.
inline constexpr Word unheard = 1U << 13U;  ///< Observers have not heard of its coming yet, or have of its going.
inline constexpr Word spaced = 1U << 14U;   ///< It has an interval. See runtime/intervals.hpp.

inline constexpr Word cannot_settle = gone | finished | halted;
inline constexpr Word stopped = cannot_settle | leaving;
inline constexpr Word inactive = stopped | unstarted | frozen;
inline constexpr unsigned bits = 16;
}  // namespace flag

/// Of an entity whose `time_scale` has been changed. See runtime/own_time.hpp.
struct OwnClock {
  double scale = 1;
  double last_scale = 1;  ///< That of the tick that is running, or of the last.
  Flicks lead = 0;        ///< How far it has run ahead of the world's, and so is nearer the limit.
};

/// What a chunk's entities wait for. A chunk gets one with its first timer, message, deferred event or pause.
///
/// Wake times form a shallow tree of minimums (chunk, span, group, lane). Walking it finds what is due in entity order,
/// with no sorting, at a cost that follows how much is due.
struct Agenda {
  static constexpr std::uint32_t group_size = 8;
  static constexpr std::uint32_t span_size = group_size * group_size;
  static constexpr std::uint32_t spans_for(std::uint32_t lanes) { return (lanes + span_size - 1) / span_size; }

  struct Entry {
    std::uint32_t inbox = no_index;  ///< Its first message, in the Post.
    std::uint64_t firings = 0;       ///< The last tick in which a timer fired, times 2^16, plus how many did.
  };

  Agenda(std::uint32_t lanes, Memory source)
      : group_wakes(std::size_t{spans_for(lanes)} * group_size, core::never, source),
        wakes(std::size_t{(lanes + group_size - 1) / group_size} * group_size, core::never, source),
        entries(lanes, source) {
    span_wakes.fill(core::never);
  }

  /// For a caller that goes on to replace the wake time of each lane.
  void clear_minimums() {
    span_wakes.fill(core::never);
    std::fill(group_wakes.begin(), group_wakes.end(), core::never);
  }

  std::array<Flicks, max_lanes / span_size> span_wakes{};
  List<Flicks> group_wakes;
  List<Flicks> wakes;  ///< Nothing is due before this; there may be nothing then either.
  List<Entry> entries;
  List<DeferredEvents> deferred{memory_of(entries)};  ///< Empty until an event is deferred.
  List<Flicks> frozen_at{memory_of(entries)};         ///< Empty until an entity is paused.
  List<OwnClock> clocks{memory_of(entries)};          ///< Empty until an entity has one.
  Owned<Intervals> intervals;                         ///< Null until an entity has one.
};

/// Its columns follow it in the same block of memory. What a turn reads comes first.
struct Chunk {
  std::byte* memory = nullptr;
  void** objects = nullptr;
  std::uint32_t size = 0;     ///< Lanes in use, those of entities that are gone included.
  std::uint16_t watched = 0;  ///< These two count the entities with that flag, which take their turns alone.
  std::uint16_t scaled = 0;
  LaneSet awake{};  ///< The entities that need their turn.
  Flicks wake = core::never;
  Word* tags = nullptr;
  const program::Layout* layout = nullptr;
  Pool* pool = nullptr;
  Owned<Agenda> agenda;
  std::uint32_t id = 0;        ///< In the Directory.
  std::uint32_t position = 0;  ///< In its pool.
  std::uint32_t gone = 0;      ///< Rows that wait to be squeezed out.

  /// Its columns are all zeros.
  static Owned<Chunk> make(Pool& owner);

  template <class T>
  T* column(std::size_t offset) const {
    return static_cast<T*>(static_cast<void*>(memory + offset));
  }

  STANCE_COLD Agenda& open_agenda();
  void wake_sooner(Flicks time);
  bool has_loners() const { return (watched | scaled) != 0; }
};

/// One entity's data. It is valid until the world's outermost call ends, when rows may move.
struct Row {
  Chunk* chunk = nullptr;
  std::uint32_t lane = 0;

  explicit operator bool() const { return chunk != nullptr; }
  friend bool operator==(Row, Row) = default;

  const program::Layout& layout() const { return *chunk->layout; }
  Pool& pool() const { return *chunk->pool; }

  template <class T>
  T& at(std::size_t column) const {
    return chunk->column<T>(column)[lane];
  }

  Word& tag() const { return chunk->tags[lane]; }
  bool has(Word flags) const { return (tag() & flags) != 0; }
  void set(Word flags, bool on = true) const { tag() = on ? tag() | flags : tag() & ~flags; }
  std::uint64_t ordinal() const { return tag() >> flag::bits; }
  std::uint32_t& slot() const { return at<std::uint32_t>(layout().slots); }
  Word& stream() const { return at<Word>(layout().streams); }
  /// As Layout::vars says. For a var of any type, see runtime/vars.hpp.
  Word& var(std::size_t index) const { return at<Word>(layout().vars[index]); }

  /// What is active on the track of `state`, which is not the root: it, a state that excludes it, or 0.
  std::uint16_t& track(StateIndex state) const {
    return at<std::uint16_t>(layout().tracks[layout().states[state].track].state);
  }
  bool in(StateIndex state) const { return state == model::root || track(state) == state; }
  /// Of an active state that has `states`; 0 in the midst of a step.
  StateIndex active_child(StateIndex state) const { return track(state + 1); }
  Flicks& entered(StateIndex state) const { return at<Flicks>(layout().tracks[layout().states[state].track].entered); }

  program::Timer* timers() const {
    return chunk->column<program::Timer>(layout().timers) + std::size_t{lane} * layout().timer_slots;
  }
  std::span<program::TaskSlot> tasks() const {
    return {chunk->column<program::TaskSlot>(layout().tasks) + std::size_t{lane} * layout().task_slots,
            layout().task_slots};
  }
  /// Of a state that has a task; or that owns.
  program::TaskSlot& task(StateIndex state) const { return tasks()[layout().states[state].task]; }
  program::Estate& estate(StateIndex state) const { return at<program::Estate>(layout().states[state].estate); }

  OwnClock own_clock() const { return has(flag::clocked) ? chunk->agenda->clocks[lane] : OwnClock{}; }
  void set_own_clock(const OwnClock& clock) const;
  /// Those of its chunk.
  Intervals& intervals() const;

  /// Only where the layout `remembers`.
  program::Visit& visit(StateIndex state) const { return at<program::Visit>(layout().states[state].visit); }
  program::KeptTimer* kept_timers(StateIndex state) const {
    const program::StateLayout& placed = layout().states[state];
    return chunk->column<program::KeptTimer>(placed.kept_timers) + lane * placed.timers.size();
  }

  /// The latest message of that event which it may yet cancel, plus 1 so that 0 is none. Null if it cancels no such.
  std::uint32_t* sent(model::EventIndex event) const {
    const auto& cancelled = layout().cancelled;
    const auto found = std::lower_bound(cancelled.begin(), cancelled.end(), event);
    return found != cancelled.end() && *found == event
               ? chunk->column<std::uint32_t>(layout().sent) + lane * cancelled.size() + (found - cancelled.begin())
               : nullptr;
  }

  bool is_awake() const { return (chunk->awake[lane / 64] >> (lane % 64) & 1U) != 0; }
  void set_awake(bool awake) const {
    std::uint64_t& word = chunk->awake[lane / 64];
    word = (word & ~(std::uint64_t{1} << (lane % 64))) | std::uint64_t{awake ? 1U : 0U} << (lane % 64);
  }

  Agenda& agenda() const { return chunk->agenda ? *chunk->agenda : chunk->open_agenda(); }
  Agenda::Entry& entry() const { return agenda().entries[lane]; }
  /// Null if no entity of the chunk has ever deferred an event.
  DeferredEvents* deferred() const {
    return chunk->agenda && !chunk->agenda->deferred.empty() ? &chunk->agenda->deferred[lane] : nullptr;
  }
  DeferredEvents& open_deferred() const {
    if (agenda().deferred.empty()) {
      agenda().deferred.resize(layout().lanes, DeferredEvents(memory_of(agenda().deferred)));
    }
    return agenda().deferred[lane];
  }

  /// When it was paused.
  Flicks& frozen_at() const {
    agenda().frozen_at.resize(layout().lanes);
    return agenda().frozen_at[lane];
  }

  /// Sees to it that the entity is visited once `time` is due.
  void wake_by(Flicks time) const {
    Agenda& waiting = agenda();
    waiting.wakes[lane] = std::min(waiting.wakes[lane], time);
    Flicks& group = waiting.group_wakes[lane / Agenda::group_size];
    group = std::min(group, time);
    Flicks& span = waiting.span_wakes[lane / Agenda::span_size];
    span = std::min(span, time);
    if (time < chunk->wake) {
      chunk->wake_sooner(time);
    }
  }
};

/// Calls `visit` on `state`, which is active, and on its active descendants, in tree order.
template <class Visit>
void for_each_active(const model::Machine& machine, Row row, StateIndex state, const Visit& visit) {
  visit(state);
  const model::State& parent = machine.states[state];
  if (parent.has_regions) {
    for (const StateIndex region : parent.children) {
      if (row.in(region)) {
        for_each_active(machine, row, region, visit);
      }
    }
  } else if (!parent.children.empty() && row.active_child(state) != 0) {
    for_each_active(machine, row, row.active_child(state), visit);
  }
}

/// Takes the lanes whose wake time is at most `time` off the agenda, and writes them to `lanes` in order.
std::uint32_t take_due(Chunk& chunk, Flicks time, std::uint16_t* lanes);

}  // namespace stance::runtime
