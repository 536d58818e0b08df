// stance run
#include <algorithm>
#include <chrono>
#include <csignal>
#include <thread>
#include <utility>

#include "cli/command.hpp"
#include "cli/trace.hpp"
#include "core/text.hpp"
#include "kit/scenario/watch.hpp"
#include "stance/recorder.hpp"

namespace stance::cli {
namespace {

// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): a signal handler can reach nothing else
volatile std::sig_atomic_t interrupted = 0;

void note_interrupt(int signal) {
  interrupted = 1;
  static_cast<void>(std::signal(signal, SIG_DFL));  // A second one ends a tick that takes too long.
}

/// Plays a scenario at the game's own pace, for `run --realtime` and `run --watch`.
class RealTime {
 public:
  /// With `watches`, definitions are reloaded as they are saved, and Ctrl-C ends the run in good order.
  RealTime(scenario::Runner& runner, Console& console, bool watches) : runner_(runner), console_(console) {
    interrupted = 0;
    if (watches) {
      watcher_.emplace(runner.world(), runner.scenario());
      earlier_handler_ = std::signal(SIGINT, note_interrupt);
      console_.print_error("Watching the definitions. Ctrl-C ends the run.\n");
    }
  }

  ~RealTime() {
    if (watcher_) {
      static_cast<void>(std::signal(SIGINT, earlier_handler_));
    }
  }

  RealTime(const RealTime&) = delete;
  RealTime& operator=(const RealTime&) = delete;

  /// Holds the next tick back until the wall clock has caught up with it. False once the run has been interrupted.
  bool wait() {
    const std::optional<double> dt = runner_.next_dt();
    if (!dt) {
      return interrupted == 0;
    }
    // After a stall, such as a suspended process, it goes on from now and does not race to catch up.
    due_ = std::max(due_, Clock::now() - std::chrono::milliseconds(250));
    due_ += std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(*dt));
    do {
      watch();
      console_.flush();
      std::this_thread::sleep_until(std::min(due_, Clock::now() + std::chrono::milliseconds(25)));
    } while (interrupted == 0 && Clock::now() < due_);
    return interrupted == 0;
  }

 private:
  using Clock = std::chrono::steady_clock;

  void watch() {
    const bool was_broken = watcher_ && !watcher_->error().diagnostics.empty();
    const auto news = watcher_ ? watcher_->poll() : std::nullopt;
    if (!news) {
      return;
    }
    const std::string& keys = watcher_->not_taken();
    if (std::exchange(not_taken_, keys) != keys && !keys.empty()) {
      console_.print_error(core::printable(runner_.scenario().path) + ": the edit of " + keys +
                           " needs a new run. This one reloads only the definitions in use.\n");
    }
    if (!*news) {
      report(console_, news->error());
      console_.print_error("The last good version runs on.\n");
      return;
    }
    if (was_broken) {
      console_.print_error("The definitions are sound again.\n");
    }
    if (const Result<> refreshed = runner_.refresh(); !refreshed) {
      report(console_, refreshed.error());
    }
  }

  scenario::Runner& runner_;
  Console& console_;
  std::optional<scenario::ScenarioWatch> watcher_;
  std::string not_taken_;  ///< As last told.
  void (*earlier_handler_)(int) = nullptr;
  Clock::time_point due_ = Clock::now();
};

class RunCommand final : public Command {
 public:
  RunCommand()
      : Command("run", "Run a scenario, or entities of one definition",
                "  stance run definitions/miner.json --set thirst_level=3 --set fatigue=7\n"
                "  stance run definitions/miner.json --count 100000 --ticks 600 --quiet\n"
                "  stance run definitions/miner.json --why --ticks 5\n"
                "  stance run definitions/miner.json --watch --dt 1\n"
                "  stance run definitions/star_game/power_ups.json --realtime") {
    options.argument("FILE", file_, "A scenario or a definition");
    settings_.declare_scenario(options);
    tracing_.declare(options);
    options.flag("--realtime", realtime_, "Take as long as the game would");
    options.flag("--watch", watch_, "Run in real time until interrupted, and reload definitions as they are saved");
    options.output("--record", scenario::OutputKind::recording, record_, "Write a recording, for stance replay");
    settings_.declare_engine(options);
  }

  Status run(const Registry& types, Console& console) override {
    scenario::RunOptions plan = settings_.run_options(manifest);
    if (watch_ && !plan.ticks) {
      plan.ticks = scenario::endless;
    }
    const auto opened = scenario::Runner::open(types, file_, plan);
    if (!opened) {
      return report(console, opened.error());
    }
    World& world = (*opened)->world();
    if (!tracing_.only.empty() && !world.find(tracing_.only)) {
      return report(console, wrong_call("--only: no entity is named " + core::quote(tracing_.only) + " at the start"));
    }
    if (const Result<> known = tracing_.check_state(world); !known) {
      return report(console, known.error());
    }
    std::optional<Recorder> recorder;
    if (!record_.empty()) {
      Result<Recorder> started = Recorder::start(world, record_);
      if (!started) {
        return report(console, started.error());
      }
      recorder.emplace(std::move(*started));
    }
    Tracing tracing(tracing_, world, console);
    const Result<> result = play(**opened, console);
    tracing.finish(result);
    const Status status = conclude(**opened, result, console);
    const Result<> recorded = recorder ? recorder->finish() : Result<>();
    return recorded ? status : report(console, recorded.error());
  }

 private:
  Result<> play(scenario::Runner& runner, Console& console) const {
    std::optional<RealTime> real_time;
    if (realtime_ || watch_) {
      real_time.emplace(runner, console, watch_);
    }
    Result<> result;
    while (!runner.done() && !console.has_failed() && (!real_time || real_time->wait())) {
      result = runner.advance();
      if (tracing_.quiet && !watch_ && console.progress_due()) {
        console.show_progress("tick " + std::to_string(runner.ticks_taken()) + " of " +
                              std::to_string(runner.ticks_planned()));
      }
    }
    return result;
  }

  static Status conclude(scenario::Runner& runner, const Result<>& result, Console& console) {
    const std::uint64_t faults = runner.world().fault_count();
    if (faults > 0) {
      console.print_error("The run had " + counted(faults, "fault") + ".\n");
    }
    if (!result) {
      report(console, result.error());
    } else if (runner.steps_left() > 0) {
      console.print_error((runner.done() ? "--ticks ended the run with " : "The run was interrupted with ") +
                          counted(runner.steps_left(), "step") + " unfinished.\n");
    }
    return result && faults == 0 ? Status::ok : Status::failed;
  }

  std::string file_;
  RunSettings settings_;
  TraceSettings tracing_;
  bool realtime_ = false;
  bool watch_ = false;
  std::string record_;
};

}  // namespace

std::unique_ptr<Command> make_run_command() { return std::make_unique<RunCommand>(); }

}  // namespace stance::cli
