#include "kit/verify/reach_graph.hpp"

#include <algorithm>

namespace stance::verify {

void ReachGraph::link(Spot from, Spot to) {
  const Node first_of_source = first_nodes_[from.situation];
  const Node source = first_of_source + from.place;
  const Node target = first_nodes_[to.situation] + to.place;
  std::uint32_t& last = last_edges_[target];
  bool is_needless = source == target;
  // Many moves lead to the same place. An edge that this situation has added before is at the head of the list.
  for (std::uint32_t edge = last; !is_needless && edge != no_edge && edges_[edge].from >= first_of_source;) {
    is_needless = edges_[edge].from == source;
    edge = edges_[edge].earlier;
  }
  if (!is_needless) {
    edges_.push_back({source, last});
    last = static_cast<std::uint32_t>(edges_.size() - 1);
  }
}

std::optional<ReachGraph::Spot> ReachGraph::mark_backwards(std::vector<bool>& marked) const {
  std::deque<Node> waiting;
  for (Node node = 0; node < marked.size(); ++node) {
    if (marked[node]) {
      waiting.push_back(node);
    }
  }
  for (; !waiting.empty(); waiting.pop_front()) {
    for (std::uint32_t edge = last_edges_[waiting.front()]; edge != no_edge; edge = edges_[edge].earlier) {
      if (const Node from = edges_[edge].from; !marked[from]) {
        marked[from] = true;
        waiting.push_back(from);
      }
    }
  }
  const auto left = static_cast<Node>(std::find(marked.begin(), marked.end(), false) - marked.begin());
  if (left == marked.size()) {
    return std::nullopt;
  }
  const auto owner = std::upper_bound(first_nodes_.begin(), first_nodes_.end(), left) - 1;
  return Spot{static_cast<std::uint32_t>(owner - first_nodes_.begin()), left - *owner};
}

ReachGraph::Survey ReachGraph::survey(std::size_t goal, std::uint64_t expanded) const {
  std::vector<bool> has_hope = is_met_[goal];
  Survey found{mark_backwards(has_hope), {}};
  found.dead_end = found.doubt;
  if (found.doubt && expanded < first_nodes_.size()) {
    std::fill(has_hope.begin() + first_nodes_[expanded], has_hope.end(), true);
    found.dead_end = mark_backwards(has_hope);
  }
  return found;
}

std::uint64_t ReachGraph::bytes() const {
  const std::uint64_t nodes = last_edges_.size();
  const std::uint64_t bits = nodes * (2 * is_met_.size() + 1);  // A vector may have room for twice its size.
  return (first_nodes_.size() + 2 * nodes) * sizeof(Node) + edges_.size() * sizeof(Edge) + bits / 8;
}

bool ReachGraph::is_full() const {
  constexpr std::size_t most = 0xF000'0000;
  return std::max({first_nodes_.size(), last_edges_.size(), edges_.size()}) > most;
}

}  // namespace stance::verify
