#include "kit/verify/dead_ends.hpp"

#include <algorithm>

namespace stance::verify {

DeadEnds::DeadEnds(const Subject& subject) : subject_(subject) {
  const std::vector<Subject::Goal>& goals = subject.goals();
  for (std::size_t first = 0, end = 0; first < goals.size() && !subject.relevance().blind_spot; first = end) {
    const model::MachineIndex machine = goals[first].machine;
    while (end < goals.size() && goals[end].machine == machine) {
      ++end;
    }
    const runtime::Pool* pool = machine != model::no_index ? subject.host().engine.pools[machine].get() : nullptr;
    owners_.push_back({pool, first, ReachGraph(end - first)});
    owners_.back().graph.add_situation();
  }
}

void DeadEnds::depart(std::uint32_t situation) {
  from_ = situation;
  for (Owner& owner : owners_) {
    owner.departed.clear();
    if (owner.pool != nullptr) {
      owner.pool->for_each(
          [&](runtime::Row row) { owner.departed.push_back(row.pool().engine->directory.ref_of(row)); });
    }
  }
}

void DeadEnds::arrive(std::uint32_t situation, bool is_new) {
  for (Owner& owner : owners_) {
    if (is_new) {
      add_situation(owner);
    }
    if (from_ == 0) {  // It has no places, as no goal is asked before the start.
      continue;
    }
    if (owner.pool != nullptr) {
      link_entities(owner, situation);
    } else {
      owner.graph.link({from_}, {situation});
    }
  }
}

void DeadEnds::add_situation(Owner& owner) {
  const auto add_place = [&](runtime::Row row) {
    owner.graph.add_place(
        [&](std::size_t goal) { return subject_.is_met(subject_.goals()[owner.first_goal + goal], row); });
  };
  owner.graph.add_situation();
  if (owner.pool != nullptr) {
    owner.pool->for_each(add_place);
  } else {
    add_place({});
  }
}

void DeadEnds::link_entities(Owner& owner, std::uint32_t situation) {
  const runtime::Directory& directory = subject_.host().engine.directory;
  places_.resize(directory.size());
  std::uint32_t count = 0;
  owner.pool->for_each([&](runtime::Row row) { places_[row.slot()] = count++; });
  for (std::uint32_t place = 0; place < owner.departed.size(); ++place) {
    if (const runtime::Row row = directory.find(owner.departed[place]); row && &row.pool() == owner.pool) {
      owner.graph.link({from_, place}, {situation, places_[row.slot()]});
    }
  }
}

ReachGraph::Survey DeadEnds::survey(std::size_t goal, std::uint64_t expanded) const {
  const auto is_reached = [&](const Owner& owner) { return owner.first_goal <= goal; };
  const Owner& owner = *(std::partition_point(owners_.begin(), owners_.end(), is_reached) - 1);
  return owner.graph.survey(goal - owner.first_goal, expanded);
}

std::uint64_t DeadEnds::bytes() const {
  std::uint64_t sum = 0;
  for (const Owner& owner : owners_) {
    sum += owner.graph.bytes();
  }
  return sum;
}

bool DeadEnds::is_full() const {
  return std::any_of(owners_.begin(), owners_.end(), [](const Owner& owner) { return owner.graph.is_full(); });
}

}  // namespace stance::verify
