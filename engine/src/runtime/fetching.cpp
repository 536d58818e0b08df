#include "runtime/fetching.hpp"

#include <span>
#include <utility>

namespace stance::runtime {

void fetch_due(Chunk& chunk, Lanes due, const Directory& directory, const Post& post) {
  constexpr std::size_t max_columns = 24;
  constexpr std::size_t max_followers = 6;
  const program::Layout& layout = *chunk.layout;
  const std::span columns(layout.columns.data(), std::min(layout.columns.size(), max_columns));
  // Where many are due, the columns are read as good as straight through.
  if (due.size < chunk.size / 8) {
    for (const std::uint16_t lane : due) {
      for (const program::Column column : columns) {
        fetch(chunk.memory + column.offset + lane * column.width);
      }
    }
  }
  for (const std::uint16_t lane : due) {
    fetch(chunk.objects != nullptr ? chunk.objects[lane] : nullptr);
    fetch(&chunk.agenda->entries[lane]);
    directory.fetch(Row{&chunk, lane}.slot());
  }
  if (post.all().empty()) {
    return;
  }
  for (const std::uint16_t lane : due) {
    post.fetch_message(chunk.agenda->entries[lane].inbox);
  }
  // Taking a first message touches all its children. Each round fetches one more of them for every entity.
  std::array<std::uint32_t, max_lanes> followers;
  std::size_t count = 0;
  for (const std::uint16_t lane : due) {
    const Post::Message* const first = post.first({&chunk, lane});
    followers[count] = first != nullptr ? first->child : no_index;
    count += followers[count] != no_index ? 1 : 0;
  }
  for (std::size_t round = 0; round < max_followers && count > 0; ++round) {
    const std::span fetched(followers.data(), std::exchange(count, 0));
    for (const std::uint32_t message : fetched) {
      fetch(&post.all()[message]);
    }
    for (const std::uint32_t message : fetched) {
      followers[count] = post.all()[message].sibling;
      count += followers[count] != no_index ? 1 : 0;
    }
  }
}

void fetch_leavers(std::span<const Word> leavers, const Directory& directory) {
  if (leavers.size() > 2 * fetch_distance) {
    directory.fetch(leavers[2 * fetch_distance]);
  }
  if (const Row row = leavers.size() > fetch_distance ? directory.find(leavers[fetch_distance]) : Row{}) {
    fetch_bookkeeping(row);
    fetch(row.chunk->objects != nullptr ? row.chunk->objects + row.lane : nullptr);
    fetch(row.timers());
  }
}

void fetch_turns(std::span<const Scheduled> pools) {
  constexpr std::size_t distance = 8;  // pools
  if (pools.size() <= distance || pools[distance].only == nullptr) {
    return;
  }
  const Scheduled& pool = pools[distance];
  const auto* const columns = static_cast<const std::byte*>(static_cast<const void*>(pool.only + 1));
  fetch(pool.only);
  fetch(columns);
  fetch(columns + 64);
  fetch(pool.turn - program::first_address);
  for (std::uint32_t rest = pool.usual_nodes; rest != 0; rest &= rest - 1) {
    fetch(pool.turn + std::countr_zero(rest));
  }
}

void fetch_bookkeeping(Row row) {
  fetch(&row.tag());
  fetch(&row.slot());
  if (const Agenda* agenda = row.chunk->agenda.get()) {
    fetch(&agenda->entries[row.lane]);
    fetch(&agenda->wakes[row.lane]);
    fetch(&agenda->group_wakes[row.lane / Agenda::group_size]);
  }
}

}  // namespace stance::runtime
