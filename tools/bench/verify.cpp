// The search must take time and memory in proportion to the situations that it finds.
#include "kit/verify/verify.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

/// Three dials, each turned by an input, with a timer's lamp and a score that nothing reads.
std::string dials_scenario(int first_dial, bool seeks_dead_ends) {
  return std::string(seeks_dead_ends ? R"({"always_reachable": ["safe.x + safe.y + safe.z == 0"], )" : "{") +
         R"("dt": 0.5, "entities": [{"machine": "safe", "name": "safe"}],
    "inputs": [{"send": "a", "to": "safe"}, {"send": "b", "to": "safe"}, {"send": "c", "to": "safe"}],
    "machines": [{
      "name": "safe", "vars": {"x": 0, "y": 0, "z": 0, "score": 0}, "events": {"a": {}, "b": {}, "c": {}},
      "invariants": ["x + y + z >= 0"],
      "global": {"update": "score += x", "transitions": [
        {"on": "a", "do": "x = (x + 1) % )" +
         std::to_string(first_dial) + R"("},
        {"on": "b", "do": "y = (y + 1) % 50"}, {"on": "c", "do": "z = (z + 1) % 50"}]},
      "initial": "dark",
      "states": {"dark": {"transitions": [{"after": 1, "to": "lit"}]},
                 "lit": {"transitions": [{"after": 1, "to": "dark"}]}}}]})";
}

struct Measure {
  double seconds = 0;
  stance::verify::Progress reached;
};

Measure measure(int situations, bool seeks_dead_ends) {
  constexpr int for_each_step_of_the_first_dial = 50 * 50 * 4;
  constexpr int before_the_first_tick = 2;
  const std::string text = dials_scenario(situations / for_each_step_of_the_first_dial, seeks_dead_ends);
  stance::verify::Options options;
  options.budget.seconds.reset();
  options.loader = [&text](const std::string& /*path*/) -> stance::Result<std::string> { return text; };
  const auto began = std::chrono::steady_clock::now();
  const stance::verify::Findings findings = *stance::verify::verify({}, "dials.json", options);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - began;
  if (findings.invariants.front().verdict != stance::verify::Verdict::proved ||
      (seeks_dead_ends && findings.always_reachable.at(0).verdict != stance::verify::Verdict::proved) ||
      findings.reached.situations != static_cast<std::uint64_t>(situations) + before_the_first_tick) {
    throw std::runtime_error(
        fmt::format("expected a proof in {} situations, and got {}", situations, findings.reached.situations));
  }
  return {taken.count(), findings.reached};
}

Measure median(std::vector<Measure> all) {
  std::sort(all.begin(), all.end(), [](const Measure& a, const Measure& b) { return a.seconds < b.seconds; });
  return all[all.size() / 2];
}

void print(const Measure& one) {
  const auto situations = static_cast<double>(one.reached.situations);
  fmt::print("{:9} situations: {:9.0f} a second, {:9.0f} ticks a second, {:5.1f} bytes each\n", one.reached.situations,
             situations / one.seconds, static_cast<double>(one.reached.ticks) / one.seconds,
             static_cast<double>(one.reached.bytes) / situations);
}

void compare_sizes(bool seeks_dead_ends) {
  std::vector<Measure> smalls;
  std::vector<Measure> larges;
  for (int round = 0; round < 3; ++round) {
    smalls.push_back(measure(100'000, seeks_dead_ends));
    larges.push_back(measure(1'000'000, seeks_dead_ends));
  }
  const Measure small = median(smalls);
  const Measure large = median(larges);
  print(small);
  print(large);
  fmt::print("ten times the situations: {:.1f} times the time, {:.1f} times the memory\n",
             large.seconds / small.seconds,
             static_cast<double>(large.reached.bytes) / static_cast<double>(small.reached.bytes));
}

}  // namespace

int main() {
  fmt::print("An invariant:\n");
  compare_sizes(false);
  fmt::print("With a condition that is always reachable:\n");
  compare_sizes(true);
}
