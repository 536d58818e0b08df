// The instruction that goes on at the code of a state's active child.
#include <algorithm>
#include <cstddef>
#include <cstring>
#include <optional>
#include <span>
#include <utility>

#include "core/compiler.hpp"
#include "runtime/lane_lists.hpp"
#include "runtime/operation.hpp"

namespace stance::runtime {
namespace {

auto rank_of_child(const Node& op, const Frame& frame) {
  return [track = column_at<std::uint16_t>(frame, op.a), ranks = frame.layout().ranks.data()](std::size_t lane) {
    return ranks[track[lane]];
  };
}

const Node* switch_by_table(const Node* node, detail::Frame& frame, std::size_t lane, void* object) {
  const auto& running = static_cast<const Frame&>(frame);
  const Node* const to =
      running.code->at(running.code->program.tables[node->other + rank_of_child(*node, running)(lane)]);
  return to->run(to, frame, lane, object);
}

/// The table of a few children lies in the node itself, in place of `b` and `out`: how many bytes on each one's code
/// is.
using NearTable = std::array<std::int16_t, 8>;

/// A branch for each child, where an index would be shorter. But all that follows would wait for the indexed load, and
/// processors predict branches better than one jump with several targets.
template <std::size_t Rank = 1>
STANCE_INLINE const Node* go_to_child(std::size_t rank, const Node* node, detail::Frame& frame, std::size_t lane,
                                      void* object) {
  if constexpr (Rank < std::tuple_size_v<NearTable>) {
    if (core::keep_opaque(rank); rank != Rank) {
      return go_to_child<Rank + 1>(rank, node, frame, lane, object);
    }
  }
  const auto* const bytes = static_cast<const std::byte*>(static_cast<const void*>(node));
  std::int16_t distance = 0;
  std::memcpy(&distance, bytes + offsetof(Node, b) + (Rank - 1) * sizeof(distance), sizeof(distance));
  const auto* const to = static_cast<const Node*>(static_cast<const void*>(bytes + distance));
  return to->run(to, frame, lane, object);
}

/// Where all children are leaves, their ranks follow from their numbers.
template <bool AllLeaves>
const Node* switch_nearby(const Node* node, detail::Frame& frame, std::size_t lane, void* object) {
  const auto& running = static_cast<const Frame&>(frame);
  const std::size_t rank =
      AllLeaves ? column_at<std::uint16_t>(running, node->a)[lane] - node->fixed : rank_of_child(*node, running)(lane);
  return go_to_child(rank, node, frame, lane, object);
}

/// The first of the lanes, if together they are a stretch of the chunk without a gap.
std::optional<std::uint16_t> start_of_stretch(Lanes lanes, const Chunk& chunk) {
  if (lanes.size == chunk.size) {
    return 0;
  }
  std::int16_t first = max_lanes;  // Signed, as SSE2 has only that minimum.
  std::int16_t last = 0;
  for (const std::uint16_t lane : lanes) {
    first = std::min(first, static_cast<std::int16_t>(lane));
    last = std::max(last, static_cast<std::int16_t>(lane));
  }
  return std::cmp_equal(last - first + 1, lanes.size) ? std::optional<std::uint16_t>(first) : std::nullopt;
}

/// One pass for each child over `states`. `to_lanes` turns a list of places there into one of lanes.
template <class ToLanes>
void switch_by_scanning(const Node& op, Batch& batch, std::span<const std::uint16_t> states, const ToLanes& to_lanes) {
  Worker& worker = *batch.frame.worker;
  const Executable& code = *batch.frame.code;
  const std::vector<StateIndex>& children = code.machine->states[op.index].children;
  for (std::size_t child = children.size(); child > 0; --child) {
    Lanes found = worker.take_list();
    found.size = worker.list_maker.equal(states.data(), static_cast<std::uint32_t>(states.size()),
                                         static_cast<std::uint16_t>(children[child - 1]), found.items);
    to_lanes(found);
    batch.divert(code.at(code.program.tables[op.other + child]), found);
  }
}

void switch_among_few(const Node& op, Batch& batch, Lanes lanes) {
  const std::uint16_t* const track = column_at<std::uint16_t>(batch.frame, op.a);
  if (const auto first = start_of_stretch(lanes, *batch.frame.chunk)) {
    switch_by_scanning(op, batch, {track + *first, lanes.size}, [start = *first](Lanes places) {
      for (std::uint16_t& place : start != 0 ? places : Lanes{}) {
        place += start;
      }
    });
    return;
  }
  const Lanes states = batch.frame.worker->take_list();
  std::transform(lanes.begin(), lanes.end(), states.items, [track](std::uint16_t lane) { return track[lane]; });
  switch_by_scanning(op, batch, {states.items, lanes.size}, [lanes](Lanes places) {
    for (std::uint16_t& place : places) {
      place = lanes.items[place];
    }
  });
  batch.frame.worker->give_back(states);
}

void switch_many(const Node& op, Batch& batch) {
  constexpr std::size_t max_buckets = 32;
  Worker& worker = *batch.frame.worker;
  const Executable& code = *batch.frame.code;
  const Address* const table = &code.program.tables[op.other];
  const std::vector<StateIndex>& children = code.machine->states[op.index].children;
  const auto rank = rank_of_child(op, batch.frame);
  const Lanes lanes = batch.current;
  batch.current.size = 0;
  if (children.size() <= worker.list_maker.max_scanned_values) {
    switch_among_few(op, batch, lanes);
  } else if (children.size() < max_buckets) {
    std::array<std::uint16_t*, max_buckets> starts;
    std::array<std::uint16_t*, max_buckets> ends;
    for (std::size_t child = 1; child <= children.size(); ++child) {
      starts[child] = ends[child] = worker.take_list().items;
    }
    for (const std::uint16_t lane : lanes) {
      *ends[rank(lane)]++ = lane;
    }
    for (std::size_t child = children.size(); child > 0; --child) {
      batch.divert(code.at(table[child]), {starts[child], static_cast<std::size_t>(ends[child] - starts[child])});
    }
  } else {
    for (const std::uint16_t lane : lanes) {
      batch.divert_one(code.at(table[rank(lane)]), lane);
    }
  }
}

}  // namespace

template <>
Handlers bind<program::Opcode::switch_child>(const Binding& binding) {
  const model::State& parent = binding.code.machine->states[binding.instruction.index];
  NearTable distances{};
  for (std::size_t child = 0; child < parent.children.size(); ++child) {
    const Node* const to = binding.code.at(binding.code.program.tables[binding.instruction.other + child + 1]);
    const std::ptrdiff_t distance = (to - &binding.op) * static_cast<std::ptrdiff_t>(sizeof(Node));
    if (child == distances.size() || !std::in_range<std::int16_t>(distance)) {
      return {switch_by_table, switch_many};
    }
    distances[child] = static_cast<std::int16_t>(distance);
  }
  const auto halves = std::bit_cast<std::array<detail::Operand, 2>>(distances);
  static_assert(offsetof(Node, out) == offsetof(Node, b) + sizeof(detail::Operand));
  binding.op.b = halves[0];
  binding.op.out = halves[1];
  binding.op.fixed = binding.instruction.index;
  const bool all_leaves = parent.end - binding.instruction.index - 1 == parent.children.size();
  return {all_leaves ? switch_nearby<true> : switch_nearby<false>, switch_many};
}

}  // namespace stance::runtime
