#include "model/state_lookup.hpp"

#include <algorithm>
#include <numeric>
#include <span>

#include "core/text.hpp"
#include "model/definition.hpp"
#include "model/library.hpp"

namespace stance::model {
namespace {

using Path = std::span<const std::string_view>;

constexpr std::size_t most_matches_listed = 8;

StateIndex follow_path(const Machine& machine, StateIndex from, Path path) {
  for (std::size_t step = 0; step < path.size() && from != no_index; ++step) {
    from = find_child(machine, from, path[step]);
  }
  return from;
}

/// Zero if the state's path ends with `path`; otherwise on which side of those states it sorts.
int compare_suffix(const Machine& machine, StateIndex state, Path path) {
  for (std::size_t left = path.size(); left-- > 0; state = machine.states[state].parent) {
    const int order = state == root ? -1 : machine.states[state].name.compare(path[left]);
    if (order != 0) {
      return order;
    }
  }
  return 0;
}

StateMatches match_suffix(const Machine& machine, Path path) {
  const auto& sorted = machine.by_suffix;
  const auto begin = std::partition_point(sorted.begin(), sorted.end(),
                                          [&](StateIndex state) { return compare_suffix(machine, state, path) < 0; });
  const auto end = std::partition_point(begin, sorted.end(),
                                        [&](StateIndex state) { return compare_suffix(machine, state, path) == 0; });
  const auto count = static_cast<std::size_t>(end - begin);
  return {{begin, begin + static_cast<std::ptrdiff_t>(std::min(count, most_matches_listed))}, count};
}

/// Mends each name of the path that no state has.
std::string suggest_state(const Machine& machine, std::string_view reference) {
  std::vector<std::string_view> names;
  for (const StateIndex state : machine.by_suffix) {
    if (names.empty() || names.back() != machine.states[state].name) {
      names.push_back(machine.states[state].name);
    }
  }
  std::vector<std::string_view> path = split_path(reference);
  const auto wrong = std::find_if(path.begin(), path.end(), [&](std::string_view name) {
    return name != "global" && !std::binary_search(names.begin(), names.end(), name);
  });
  if (path.size() == 1 && core::nearest(reference, {"$previous"}) == "$previous") {
    return "did you mean '$previous'?";
  }
  if (wrong != path.end()) {
    *wrong = core::nearest(*wrong, names);
  }
  StateMatches near = match_suffix(machine, path);
  if (near.count == 0) {
    near = match_suffix(machine, Path(path).last(1));
  }
  if (near.count == 0) {
    return {};
  }
  return "did you mean " + core::quote(path.size() == 1 ? std::string(path[0]) : path_of(machine, near.first[0])) + "?";
}

}  // namespace

void index_states(Machine& machine) {
  const std::vector<State>& states = machine.states;
  machine.by_parent.resize(states.size() - 1);
  std::iota(machine.by_parent.begin(), machine.by_parent.end(), root + 1);
  machine.by_suffix = machine.by_parent;
  std::stable_sort(machine.by_parent.begin(), machine.by_parent.end(), [&](StateIndex left, StateIndex right) {
    const bool siblings = states[left].parent == states[right].parent;
    return siblings ? states[left].name < states[right].name : states[left].parent < states[right].parent;
  });
  std::stable_sort(machine.by_suffix.begin(), machine.by_suffix.end(), [&](StateIndex left, StateIndex right) {
    for (; left != root && right != root; left = states[left].parent, right = states[right].parent) {
      if (const int order = states[left].name.compare(states[right].name); order != 0) {
        return order < 0;
      }
    }
    return right != root;
  });
}

StateIndex find_child(const Machine& machine, StateIndex parent, std::string_view name) {
  const auto found = std::partition_point(machine.by_parent.begin(), machine.by_parent.end(), [&](StateIndex index) {
    const State& state = machine.states[index];
    return state.parent != parent ? state.parent < parent : state.name < name;
  });
  const bool matches = found != machine.by_parent.end() && machine.states[*found].parent == parent &&
                       machine.states[*found].name == name;
  return matches ? *found : no_index;
}

std::vector<std::string_view> split_path(std::string_view reference) {
  std::vector<std::string_view> names;
  for (std::size_t begin = 0; begin <= reference.size() && names.size() <= max_state_depth + 1;) {
    const std::size_t end = std::min(reference.find('.', begin), reference.size());
    names.push_back(reference.substr(begin, end - begin));
    begin = end + 1;
  }
  return names;
}

StateMatches match_state(const Machine& machine, StateIndex from, std::string_view reference) {
  const std::vector<std::string_view> names = split_path(reference);
  const bool from_root = names.size() > 1 && names.front() == "global";
  const Path path = Path(names).subspan(from_root ? 1 : 0);
  StateMatches matches;
  for (StateIndex outer = from_root ? root : from; outer != no_index; outer = machine.states[outer].parent) {
    if (const StateIndex found = follow_path(machine, outer, path); found != no_index) {
      matches.first.push_back(found);
      ++matches.count;
    }
  }
  return matches.count > 0 || from_root ? matches : match_suffix(machine, path);
}

Diagnostic explain_matches(const Machine& machine, std::string_view reference, const StateMatches& matches,
                           Location where) {
  if (matches.count > 1) {
    std::vector<std::string> paths;
    for (const StateIndex state : matches.first) {
      paths.push_back("'global." + core::printable(path_of(machine, state).substr(0, 200)) + "'");
    }
    paths.resize(matches.count);
    return core::diagnose(where, "ambiguous-state",
                          core::quote(reference) + " could be " + core::join_words(paths, "or"),
                          "write the path of the one that you mean");
  }
  if (reference == "global") {
    return core::diagnose(where, "unknown-state", "the global state is always active, so it cannot be named here",
                          "name one of its children");
  }
  return core::diagnose(where, "unknown-state",
                        core::quote(reference) + " is not a state of " + core::quote(machine.name),
                        suggest_state(machine, reference));
}

Result<StateIndex> find_state(const Machine& machine, std::string_view reference) {
  const StateMatches matches = match_state(machine, root, reference);
  if (matches.count != 1) {
    return Error{{explain_matches(machine, reference, matches, {})}};
  }
  return matches.first.front();
}

}  // namespace stance::model
