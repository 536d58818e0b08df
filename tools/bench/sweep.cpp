// A sweep of 1,000 short runs, against as many ticks in one run, and against loading the files for each run.
#include <fmt/core.h>

#include <cstdint>
#include <ctime>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "kit/sweep/summary.hpp"

namespace {

using stance::scenario::Runner;
using stance::scenario::RunOptions;

constexpr std::uint64_t runs = 1000;
constexpr const char* fight = STANCE_SOURCE_DIR "/definitions/duel/fight.json";

/// Nobody dies, so that every tick of the long run has the same work as those of the short ones.
RunOptions fight_for(std::uint64_t ticks) { return {.ticks = ticks, .overrides = {"health=1000000000"}}; }

/// Gives the `until` enough time for the long run.
stance::Result<std::string> read_endless_fight(const std::string& path) {
  stance::Result<std::string> text = stance::scenario::read_from_disk(path);
  if (const std::size_t limit = text->find(R"("within": 30)"); limit != std::string::npos) {
    text->insert(limit + std::string_view(R"("within": 30)").size(), "0000");
  }
  return text;
}

std::int64_t health_after(RunOptions options) {
  options.world.loader = read_endless_fight;
  const auto runner = *Runner::open({}, fight, options);
  if (const stance::Result<> result = runner->run(); !result || runner->ticks_taken() != options.ticks) {
    throw std::runtime_error("the run ended early\n" + to_string(result.error()));
  }
  return runner->world().get(runner->world().find("hero"), "health")->as_int();
}

std::int64_t sum_by_loading(std::uint64_t ticks) {
  std::int64_t sum = 0;
  RunOptions options = fight_for(ticks);
  for (options.seed = 0; *options.seed < runs; ++*options.seed) {
    sum += health_after(options);
  }
  return sum;
}

/// On one thread, from reading the files to the statistics.
std::int64_t sum_by_sweeping(std::uint64_t ticks) {
  const auto sweep = *stance::sweep::Sweep::open({}, {fight, runs, {}, {"hero.health"}, fight_for(ticks)});
  const stance::sweep::Results results = sweep->play({});
  if (summarise(*sweep, results).passed.entries.front().hits != runs) {
    throw std::runtime_error("a run failed");
  }
  std::int64_t sum = 0;
  for (const stance::sweep::Cell& cell : results.cells.front()) {
    sum += std::get<std::int64_t>(cell);
  }
  return sum;
}

/// The median of each job's milliseconds of processor time. They take turns, so that all see the same machine.
std::vector<double> time_each(const std::vector<std::function<void()>>& jobs) {
  constexpr std::size_t rounds = 7;
  std::vector<std::vector<double>> times(jobs.size());
  for (std::size_t round = 0; round < rounds; ++round) {
    for (std::size_t index = 0; index < jobs.size(); ++index) {
      const std::clock_t began = std::clock();
      jobs[index]();
      times[index].push_back(static_cast<double>(std::clock() - began) * 1000 / CLOCKS_PER_SEC);
    }
  }
  std::vector<double> medians;
  for (const std::vector<double>& each : times) {
    medians.push_back(stance::sweep::spread_of(each).median);
  }
  return medians;
}

}  // namespace

int main() {
  for (const std::uint64_t ticks : {60U, 600U}) {
    std::int64_t swept = 0;
    std::int64_t loaded = 0;
    const std::vector<double> times =
        time_each({[&] { health_after(fight_for(runs * ticks)); }, [&] { swept = sum_by_sweeping(ticks); },
                   [&] { loaded = sum_by_loading(ticks); }});
    if (swept != loaded) {
      throw std::runtime_error("the sweep's results differ from those of single runs");
    }
    fmt::print("{} runs of {} ticks\n", runs, ticks);
    fmt::print("  the same ticks in one run: {:7.1f} ms\n", times[0]);
    fmt::print("  a sweep:                   {:7.1f} ms, {:.2f} times as long\n", times[1], times[1] / times[0]);
    fmt::print("  a load for each run:       {:7.1f} ms, {:.2f} times as long\n", times[2], times[2] / times[0]);
  }
}
