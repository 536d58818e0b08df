// What can make a difference to a run: to a guard, a duration, a weight, a message, an invariant, a goal or a fault.
//
// Two worlds that agree in all that is relevant go on agreeing in it, take the same transitions and have the same
// faults. When in doubt, a thing is relevant.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "core/time.hpp"
#include "kit/verify/intervals.hpp"

namespace stance::verify {

struct StateRelevance {
  /// `time_in_state` is read in ways that cannot tell longer times from this one. `never` if there is no such time.
  core::Flicks horizon = 0;
  bool trail = false;       ///< `$previous` goes back along it.
  bool previous = false;    ///< `was()` asks for its previous child.
  bool resumable = false;   ///< It may be entered with its trail and last child kept.
  bool visited = false;     ///< Whether it has ever been active matters.
  bool keeps_time = false;  ///< It may go on with the timers that it had.
};

/// Something that a search cannot see through.
struct BlindSpot {
  core::Location where;
  std::string what;        ///< Such as "the registered function 'shoot'".
  bool is_action = false;  ///< Then the game can say that it is cosmetic.
};

struct Relevance {
  std::vector<bool> cells;
  std::vector<bool> senders;                        ///< By event.
  std::vector<std::vector<StateRelevance>> states;  ///< By machine.
  core::Flicks clock_horizon = 0;                   ///< As StateRelevance::horizon, for `now`.
  std::set<std::pair<const core::Source*, std::uint32_t>> idle_draws;
  std::optional<BlindSpot> blind_spot;
  bool calls_cpp = false;  ///< Then all fields are relevant, and objects may hold more than their fields.

  /// Whether the outcomes of chance in the expression at `where` change nothing that is relevant.
  bool is_idle(core::Location where) const { return idle_draws.contains({where.source, where.offset}); }
};

Relevance find_relevance(const model::Library& library, const Cells& cells, const Premises& premises);

}  // namespace stance::verify
