// Entities that take a turn only in every nth tick.
//
// Those of a chunk that have their turns in the same ticks are a *cohort*, which has one mask and one time for all, so
// a tick reads nothing of an entity that it skips. One that has just joined, is paused or is scaled has a time of its
// own.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "runtime/lane_set.hpp"
#include "runtime/memory.hpp"

namespace stance::runtime {

using core::Flicks;

class Engine;
struct Chunk;
struct Pool;
struct Row;

inline constexpr std::uint32_t max_interval = 1000;

struct Pace {
  std::uint32_t interval = 1;
  std::uint32_t phase = 0;      ///< It takes its turn when the tick's number, divided by the interval, leaves this.
  std::uint64_t last_turn = 0;  ///< A tick's number.
  Flicks since = 0;             ///< The end of that tick, which moves as its timers do.

  /// Between set_interval() and the next tick, its `phase` is its `interval`.
  bool awaits_phase() const { return phase == interval; }
};

/// How many entities of a world have each interval and phase.
class TurnLoads {
 public:
  using Shares = std::array<std::uint32_t, max_interval>;

  void add(const Pace& pace) { ++load_of(pace); }
  void remove(const Pace& pace, std::uint32_t entities) { load_of(pace) -= entities; }
  bool any_await_phases() const { return awaiting_ > 0; }
  /// How many newcomers each phase is to get, if each takes the first from that tick on of those that have the fewest.
  void share_out(std::uint32_t interval, std::uint32_t newcomers, std::uint64_t from, Shares& shares);

 private:
  std::uint32_t& load_of(const Pace& pace);

  std::map<std::uint32_t, std::vector<std::uint32_t>> loads_;
  std::uint32_t awaiting_ = 0;
};

/// Entities whose turn has the same `dt`. Some may be asleep.
struct TurnGroup {
  Flicks dt = 0;
  LaneSet lanes{};
};

/// Those of one chunk. They are its *members*, and have flag::spaced.
class Intervals {
 public:
  Intervals(TurnLoads& loads, std::uint32_t lanes, Memory memory)
      : loads_(&loads), cohorts_(memory), members_(lanes, memory), groups_(memory) {}
  ~Intervals() { clear(); }
  Intervals(const Intervals&) = delete;
  Intervals& operator=(const Intervals&) = delete;

  Pace pace_of(std::uint32_t lane) const;
  void add(std::uint32_t lane, const Pace& pace);
  void remove(std::uint32_t lane);
  void clear();
  /// From now until its next turn, its time does not follow its cohort's.
  Flicks& own_since(std::uint32_t lane);

  /// An interval with which some await their phase, or 0; and those who have that one.
  std::uint32_t awaited_interval() const;
  LaneSet awaiting(std::uint32_t interval) const;

  /// Finds whose turn it is in the tick that begins. False if it has no members.
  bool begin_tick(const Engine& engine, Chunk& chunk);

  // Of the tick that is running.

  /// All who have a turn, members or not. Empty if it has no members, or if none has one.
  const List<TurnGroup>& groups() const { return groups_; }
  /// The same as one set, which is full if it has no members.
  const LaneSet& due() const { return due_; }
  /// The members among those.
  const LaneSet& gathering() const { return gathering_; }
  bool skips_or_gathers() const { return skips_or_gathers_; }

 private:
  struct Cohort {
    std::uint32_t size = 0;  ///< One that is empty is used again.
    Pace pace;
    LaneSet lanes{};
  };
  struct Member {
    std::uint32_t cohort = 0;
    std::uint64_t last_turn = 0;  ///< These two count only while it is in `apart_`.
    Flicks since = 0;
  };

  LaneSet& group_with(Flicks dt);
  void begin_turn_apart(const Engine& engine, Row row);

  TurnLoads* loads_;
  List<Cohort> cohorts_;
  List<Member> members_;  ///< By lane.
  std::uint32_t size_ = 0;
  LaneSet spaced_{};
  LaneSet apart_{};
  List<TurnGroup> groups_;
  LaneSet due_ = all_but({});
  LaneSet gathering_{};
  bool skips_or_gathers_ = false;
};

/// One without an interval has just had its turn.
Pace pace_of(Row row);
void set_pace(Row row, const Pace& pace);
/// Between ticks. What it has gathered is kept for its next turn.
void set_interval(Row row, std::uint32_t interval);
/// As a tick begins, for those that await one. Neighbours get the same, so that a turn reads little memory and makes
/// few batches. Each machine is spread by itself, as the turns of one may cost more than those of another.
void give_phases(Pool& pool);
/// For an entity that starts, or is removed.
void forget_gathered(Row row);
void drop_interval(Row row);

// Its pace as saves have it. They are set in this order.

core::Word interval_of(Row row);
void restore_interval(Row row, core::Word interval);
core::Word phase_of(Row row);
void restore_phase(Row row, core::Word phase);
/// Ticks, and the entity's own flicks, since its last turn.
core::Word skipped_by(Row row);
void restore_skipped(Row row, core::Word ticks);
core::Word gathered_by(Row row);
void restore_gathered(Row row, core::Word flicks);

}  // namespace stance::runtime
