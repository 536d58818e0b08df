// Sweep::play: hands out the runs to threads, each of which starts one world over and over.
#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "kit/sweep/sweep.hpp"
#include "stance/detail/repeated_faults.hpp"

namespace stance::sweep {
namespace {

/// Some seeds of one combination. How runs fall into batches does not depend on the threads, so neither do the sums.
struct Batch {
  std::size_t combination = 0;
  std::size_t first_seed = 0;
  std::size_t end_seed = 0;
  StateTimes times = {};
  std::optional<Failure> first_failure = {};
  std::size_t cut_short = 0;
};

std::vector<Batch> make_batches(const Plan& plan) {
  constexpr std::size_t enough_to_share = 512;
  const std::size_t size = std::max<std::size_t>(plan.runs() / enough_to_share, 1);
  std::vector<Batch> batches;
  for (std::size_t combination = 0; combination < plan.combinations(); ++combination) {
    for (std::size_t seed = 0; seed < plan.seeds; seed += size) {
      batches.push_back({combination, seed, std::min(seed + size, plan.seeds)});
    }
  }
  return batches;
}

std::string one_line(const Error& error) {
  const Diagnostic& first = error.diagnostics.front();
  const std::string line = first.line > 0 ? ":" + std::to_string(first.line) : "";
  return core::printable((first.file.empty() ? "" : first.file + line + ": ") + first.message);
}

}  // namespace

class ProgressMeter {
 public:
  explicit ProgressMeter(const PlayOptions& options) : tell_(options.on_progress) {}

  void add(std::size_t runs, std::uint64_t ticks) {
    if (!tell_) {
      return;
    }
    runs_ += runs;
    ticks_ += ticks;
    if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) {
      tell_({runs_, ticks_});
    }
  }

 private:
  const std::function<void(const Progress&)>& tell_;
  std::atomic<std::size_t> runs_ = 0;
  std::atomic<std::uint64_t> ticks_ = 0;
  std::mutex mutex_;
};

/// One thread's world.
class Sweep::Player final : public Observer {
 public:
  Player(Sweep& sweep, const PlayOptions& options, Results& results, ProgressMeter& meter)
      : sweep_(sweep), options_(options), results_(results), meter_(meter) {}
  Player(const Player&) = delete;
  Player& operator=(const Player&) = delete;
  ~Player() override { drop_runner(); }

  void play(Batch& batch) {
    const std::vector<scenario::Override> overrides = sweep_.sorted(sweep_.settings(batch.combination))->others;
    for (std::size_t seed = batch.first_seed; seed < batch.end_seed; ++seed) {
      const std::size_t run = batch.combination * sweep_.plan_.seeds + seed;
      Result<> outcome = prepare(batch.combination);
      outcome = outcome ? runner_->reset(seed, overrides, sweep_.globals_) : outcome;
      first_fault_.clear();
      if (outcome) {
        outcome = play_to_end();
        read_measures(run);
        batch.cut_short += outcome && runner_->steps_left() > 0 ? 1 : 0;
      } else {
        for (std::vector<Cell>& cells : results_.cells) {
          cells[run] = NoValue{"the run could not start"};
        }
      }
      if (outcome && runner_->world().fault_count() == 0) {
        results_.passed[run] = 1;
      } else if (!batch.first_failure) {
        batch.first_failure = {run, first_fault_.empty() && !outcome ? one_line(outcome.error()) : first_fault_};
      }
      meter_.add(1, std::exchange(untold_ticks_, 0));
    }
    batch.times = clock_.take();
  }

  void on_fault(const Fault& fault) override {
    if (first_fault_.empty()) {
      first_fault_ = detail::describe(fault) + " (a fault of " + core::printable(runner_->world().name(fault.entity)) +
                     " at tick " + std::to_string(fault.tick) + ")";
    }
  }

 private:
  void drop_runner() {
    gauges_.clear();
    if (runner_) {
      runner_->world().unobserve(*this);
    }
    runner_ = nullptr;
  }

  Result<> prepare(std::size_t combination) {
    const std::size_t build = sweep_.build_of(combination);
    if (runner_ && build == build_ && runner_->can_reset()) {
      return {};
    }
    drop_runner();
    Result<model::Library> library = sweep_.library_of(combination);
    if (library) {
      build_ = build;
      runner_ = sweep_.original_->fork(std::move(*library));
      runner_->world().observe(*this, {.logs = LogLevel::off, .states = false});
    }
    return library.error();
  }

  Result<> play_to_end() {
    constexpr std::uint64_t ticks_between_reports = 1024;
    Result<> outcome;
    while (!runner_->done()) {
      if (const std::optional<double> dt = options_.times_states ? runner_->next_dt() : std::nullopt) {
        clock_.count(runner_->world(), *dt);
      }
      const std::uint64_t before = runner_->ticks_taken();
      outcome = runner_->advance();
      untold_ticks_ += runner_->ticks_taken() - before;
      if (untold_ticks_ == ticks_between_reports) {
        meter_.add(0, std::exchange(untold_ticks_, 0));
      }
    }
    return outcome;
  }

  void read_measures(std::size_t run) {
    if (options_.on_end) {
      options_.on_end(run, runner_->world());
    }
    if (!runner_->can_reset()) {
      gauges_.clear();
    }
    for (std::size_t index = 0; index < sweep_.measures_.size(); ++index) {
      if (index == gauges_.size()) {
        gauges_.emplace_back(sweep_.measures_[index], *runner_);
      }
      results_.cells[index][run] = gauges_[index].read();
    }
  }

  Sweep& sweep_;
  const PlayOptions& options_;
  Results& results_;
  ProgressMeter& meter_;
  std::unique_ptr<scenario::Runner> runner_;
  std::size_t build_ = 0;
  std::vector<Gauge> gauges_;
  StateClock clock_;
  std::string first_fault_;
  std::uint64_t untold_ticks_ = 0;
};

Results Sweep::play(const PlayOptions& options) {
  Results results;
  results.passed.resize(plan_.runs());
  results.cells.resize(measures_.size());
  for (std::vector<Cell>& cells : results.cells) {
    cells.resize(plan_.runs());
  }
  std::vector<Batch> batches = make_batches(plan_);
  // Those that share their machines come together, so that these are compiled once a thread, and freed soon.
  std::vector<std::pair<std::size_t, Batch*>> queue;
  for (Batch& batch : batches) {
    ++builds_[queue.emplace_back(build_of(batch.combination), &batch).first].batches_left;
  }
  std::sort(queue.begin(), queue.end());

  ProgressMeter meter(options);
  std::atomic<std::size_t> next = 0;
  const auto work = [&](std::size_t /*thread*/) {
    Player player(*this, options, results, meter);
    for (std::size_t place = next++; place < queue.size(); place = next++) {
      player.play(*queue[place].second);
      if (Build& build = builds_[queue[place].first]; --build.batches_left == 0) {
        build.library.reset();
      }
    }
  };
  if (options.threads > 1 && sharing_.globals.empty()) {
    options.parallel_for(options.threads, work);
  } else {
    work(0);
  }

  results.times.resize(plan_.combinations());
  for (Batch& batch : batches) {
    add_to(results.times[batch.combination], std::exchange(batch.times, {}));
    results.cut_short += batch.cut_short;
    if (!results.first_failure) {
      results.first_failure = std::move(batch.first_failure);
    }
  }
  return results;
}

}  // namespace stance::sweep
