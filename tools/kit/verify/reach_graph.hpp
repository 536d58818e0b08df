// Which places of a search lead to which, and so from where a goal can still be reached.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

namespace stance::verify {

/// Each situation has any number of places: one for each entity that is followed, or one for the whole world.
class ReachGraph {
 public:
  struct Spot {
    std::uint32_t situation = 0;  ///< They count from 0, in the order added.
    std::uint32_t place = 0;
  };
  /// Each is the first of its kind.
  struct Survey {
    std::optional<Spot> doubt;     ///< No way is known from it to the goal.
    std::optional<Spot> dead_end;  ///< All ways from it are known, and none leads to the goal.
  };

  explicit ReachGraph(std::size_t goals) : is_met_(goals) {}

  void add_situation() { first_nodes_.push_back(static_cast<Node>(last_edges_.size())); }
  /// To the last situation. `is_met(goal)` is asked once for each goal.
  template <class IsMet>
  void add_place(const IsMet& is_met) {
    last_edges_.push_back(no_edge);
    for (std::size_t goal = 0; goal < is_met_.size(); ++goal) {
      is_met_[goal].push_back(is_met(goal));
    }
  }
  /// All links from one situation come before any from the next.
  void link(Spot from, Spot to);

  /// Only the first `expanded` situations have all their links.
  Survey survey(std::size_t goal, std::uint64_t expanded) const;

  /// With what a survey needs while it runs.
  std::uint64_t bytes() const;
  /// Whether its numbers would soon not fit their 32 bits.
  bool is_full() const;

 private:
  using Node = std::uint32_t;
  static constexpr std::uint32_t no_edge = 0xFFFF'FFFF;

  /// The edges that lead into one node form a list, from the last that was added.
  struct Edge {
    Node from = 0;
    std::uint32_t earlier = no_edge;
  };

  /// Marks every node that leads to a marked one. Returns the first that is left.
  std::optional<Spot> mark_backwards(std::vector<bool>& marked) const;

  // Deques, since a vector takes three times its memory as it grows.
  std::deque<Node> first_nodes_;          ///< By situation.
  std::deque<std::uint32_t> last_edges_;  ///< By node.
  std::deque<Edge> edges_;
  std::vector<std::vector<bool>> is_met_;  ///< By goal and node.
};

}  // namespace stance::verify
