// Follows a search, to tell where the conditions of `always_reachable`, its goals, can never be true again.
//
// A machine's goal is each of its entities' own. A situation knows entities only by their order, which shifts as some
// are removed, so each is followed through each tick.
#pragma once

#include <cstdint>
#include <vector>

#include "kit/verify/reach_graph.hpp"
#include "kit/verify/subject.hpp"

namespace stance::verify {

class DeadEnds {
 public:
  /// The search's first situation, in which nothing has started, counts as seen.
  explicit DeadEnds(const Subject& subject);

  /// False without goals. Also with a blind spot, which may hide a way out as well as a way in.
  bool is_on() const { return !owners_.empty(); }

  /// The world has been put into the situation with this number.
  void depart(std::uint32_t situation);
  /// A move has led from there to this one.
  void arrive(std::uint32_t situation, bool is_new);

  /// A spot's place is that of the entity in its pool. See ReachGraph::survey.
  ReachGraph::Survey survey(std::size_t goal, std::uint64_t expanded) const;
  std::uint64_t bytes() const;
  bool is_full() const;

 private:
  /// A machine that has goals, or the scenario.
  struct Owner {
    const runtime::Pool* pool = nullptr;  ///< Null for the scenario.
    std::size_t first_goal = 0;
    ReachGraph graph;
    std::vector<core::Word> departed = {};  ///< Its entities before the move.
  };

  void add_situation(Owner& owner);
  void link_entities(Owner& owner, std::uint32_t situation);

  const Subject& subject_;
  std::vector<Owner> owners_;
  std::uint32_t from_ = 0;
  std::vector<std::uint32_t> places_;  ///< By slot.
};

}  // namespace stance::verify
