// Plays a scenario many times. sweep.cpp loads and checks; playing.cpp runs.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "kit/scenario/overrides.hpp"
#include "kit/scenario/runner.hpp"
#include "kit/sweep/measure.hpp"
#include "kit/sweep/plan.hpp"
#include "kit/sweep/sharing.hpp"
#include "kit/sweep/state_times.hpp"

namespace stance::sweep {

struct Request {
  std::string path;
  std::uint64_t seeds = 1;
  std::vector<std::string> vary = {};
  std::vector<std::string> measures = {};
  scenario::RunOptions run = {};  ///< Its seed is ignored.
};

struct Progress {
  std::size_t runs = 0;  ///< That have ended.
  std::uint64_t ticks = 0;
};

struct PlayOptions {
  std::size_t threads = 1;
  ParallelFor parallel_for = {};  ///< For more than one thread.
  bool times_states = false;      ///< It costs a count of the entities in each tick.
  /// Called often, by one thread at a time.
  std::function<void(const Progress&)> on_progress = {};
  /// Called at the end of each run, on its thread.
  std::function<void(std::size_t run, const World&)> on_end = {};
};

struct Failure {
  std::size_t run = 0;
  std::string cause;  ///< One printable line.
};

/// The same on any number of threads.
struct Results {
  std::vector<std::uint8_t> passed;      ///< By run. Threads cannot share a vector<bool>.
  std::vector<std::vector<Cell>> cells;  ///< By measure, and then by run.
  std::vector<StateTimes> times;         ///< By combination.
  std::optional<Failure> first_failure;
  std::size_t cut_short = 0;  ///< Runs that --ticks ended before their last step.
};

class Sweep {
 public:
  /// Reads each file once, and gives all that is wrong with the names, values and measures. Nothing runs yet.
  static Result<std::unique_ptr<Sweep>> open(const Registry& types, Request request);

  const Request& request() const { return request_; }
  const Plan& plan() const { return plan_; }
  const std::vector<Measure>& measures() const { return measures_; }
  const Sharing& sharing() const { return sharing_; }
  /// What --set must be given to play that combination.
  std::vector<std::string> settings(std::size_t combination) const;

  Results play(const PlayOptions& options);

 private:
  class Player;

  /// The machines with one choice of the varied constants. The combinations that have those share them.
  struct Build {
    std::mutex mutex;
    std::optional<Result<model::Library>> library;
    std::atomic<std::size_t> batches_left = 0;
  };

  Sweep(Request request, Plan plan) : request_(std::move(request)), plan_(std::move(plan)) {}

  Result<> check_name(Variation& variation) const;
  Result<> check_values(std::size_t variation);
  Result<> check_options();
  void find_globals(const std::vector<std::string>& files);
  Result<scenario::Overrides> sorted(const std::vector<std::string>& settings) const;
  Result<model::Library> load(const std::vector<std::string>& settings) const;
  std::size_t build_of(std::size_t combination) const;
  /// Loads it the first time.
  Result<model::Library> library_of(std::size_t combination);

  Request request_;
  Plan plan_;
  std::vector<Measure> measures_;
  std::unique_ptr<scenario::Runner> original_;  ///< With nothing varied. It never starts.
  std::vector<Build> builds_;
  Sharing sharing_;
  std::vector<scenario::Assignment> globals_;  ///< As they were before any run.
};

}  // namespace stance::sweep
