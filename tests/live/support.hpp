#pragma once

#include <filesystem>
#include <fstream>
#include <random>
#include <string>

#include "core/files.hpp"
#include "runtime/step.hpp"
#include "runtime/trail.hpp"
#include "support/catch.hpp"
#include "support/seeds.hpp"
#include "world/host.hpp"

namespace live_support {

/// A folder that goes with the test.
class Scratch {
 public:
  Scratch() { std::filesystem::create_directories(folder_); }
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  std::string operator/(const std::string& name) const { return stance::core::from_native(folder_ / name); }
  std::ptrdiff_t files() const { return std::distance(std::filesystem::directory_iterator(folder_), {}); }

 private:
  std::filesystem::path folder_ =
      std::filesystem::temp_directory_path() / ("stance-test-" + std::to_string(std::random_device()()));
};

using support::seeds;

inline std::string fixture(const std::string& name) { return std::string(STANCE_LIVE_FIXTURES "/") + name; }

template <class T>
std::string code_of(const stance::Result<T>& result) {
  return result ? "" : result.error().diagnostics.front().code;
}

/// Comparing with this, where `empty()` would do, makes a failed check show the text.
inline const std::string no_errors;

/// Empty if there is no error.
template <class T>
std::string errors_of(const stance::Result<T>& result) {
  return to_string(result.error());
}

/// Looks at the rows themselves, and so does not depend on the code that saves them.
inline bool is_consistent(stance::runtime::Row row) {
  namespace runtime = stance::runtime;
  const stance::model::Machine& machine = *row.pool().machine;
  const bool has_started = !row.has(runtime::flag::unstarted);
  for (stance::model::StateIndex index = 0; index < machine.states.size(); ++index) {
    const stance::model::State& state = machine.states[index];
    const bool is_active = has_started && row.in(index);
    std::size_t active = 0;
    for (const auto child : state.children) {
      active += row.in(child) ? 1 : 0;
    }
    const bool has_one = !state.has_regions && !state.children.empty();
    if (active != (!is_active ? 0
                   : has_one  ? 1
                              : state.children.size()) ||
        (is_active && has_one && state.children.at(runtime::Trail(row, index).last() - 1) != row.active_child(index))) {
      return false;
    }
  }
  for (std::size_t slot = 0; slot < row.layout().timer_slots; ++slot) {
    const auto& timer = row.timers()[slot];
    if (timer.due != stance::core::never && !row.in(machine.transitions.at(timer.transition).source)) {
      return false;
    }
  }
  return row.has(runtime::flag::finished) == runtime::is_complete(machine, row, stance::model::root);
}

inline bool is_consistent(const stance::World& world) {
  bool all = true;
  for (const auto& pool : stance::host::Host::of(world).engine.pools) {
    pool->for_each([&](stance::runtime::Row row) { all = all && is_consistent(row); });
  }
  return all;
}

}  // namespace live_support
