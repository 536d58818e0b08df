// stance run
#include <algorithm>
#include <chrono>
#include <thread>

#include "cli/command.hpp"
#include "cli/run_settings.hpp"
#include "cli/trace.hpp"
#include "core/text.hpp"

namespace stance::cli {
namespace {

/// Holds each tick back until the wall clock has caught up with it.
class Pacer {
 public:
  void wait(double dt) {
    // After a stall, such as a suspended process, it goes on from now and does not race to catch up.
    due_ = std::max(due_, Clock::now() - std::chrono::milliseconds(250));
    due_ += std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(dt));
    std::this_thread::sleep_until(due_);
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point due_ = Clock::now();
};

/// Passes on rejections alone, so that one entity can be asked why while all are traced.
class WhyRelay final : public Observer {
 public:
  explicit WhyRelay(Observer& trace) : trace_(trace) {}
  void on_rejection(const Rejection& rejection) override { trace_.on_rejection(rejection); }

 private:
  Observer& trace_;
};

Entity first_entity(const World& world) {
  for (const Machine machine : world.machines()) {
    if (world.count(machine) > 0) {
      return world.entities(machine).front();
    }
  }
  return {};
}

class RunCommand final : public Command {
 public:
  Help help() const override {
    return {"run", "Run a scenario, or entities of one definition",
            "  stance run definitions/miner.json --set thirst_level=3 --set fatigue=7\n"
            "  stance run definitions/miner.json --count 100000 --ticks 600 --quiet\n"
            "  stance run definitions/miner.json --why --ticks 5\n"
            "  stance run definitions/star_game/power_ups.json --realtime"};
  }

  void declare(Options& options) override {
    options.argument("FILE", file_, "A scenario or a definition");
    settings_.declare_scenario(options);
    options.flag("--json", json_, "Print one JSON object a line");
    options.flag("-q,--quiet", quiet_, "Print only faults and the final states");
    options.choice("--log-level", {log_level_names.begin(), log_level_names.end()}, log_level_,
                   "The lowest level of log to print");
    options.text("--only", "ENTITY", only_, "Trace this entity alone");
    options.flag("--why", why_, "Show each transition tried and not taken, for the first entity or --only's");
    options.flag("--realtime", realtime_, "Take as long as the game would");
    settings_.declare_engine(options);
  }

  Status run(const Registry& types, Console& console) override {
    const auto opened = scenario::Runner::open(types, file_, settings_.run_options());
    if (!opened) {
      return report(console, opened.error());
    }
    World& world = (*opened)->world();
    const Entity only = only_.empty() ? Entity() : world.find(only_);
    if (!only_.empty() && !only) {
      return report(console, wrong_call("--only: no entity is named " + core::quote(only_) + " at the start"));
    }

    const std::unique_ptr<Trace> trace = json_ ? make_json_trace(world, console) : make_text_trace(world, console);
    WhyRelay relay(*trace);
    world.observe(*trace, {.logs = lowest_level(), .states = !quiet_, .only = only});
    if (why_) {
      world.observe(relay,
                    {.logs = LogLevel::off, .states = false, .why = true, .only = only ? only : first_entity(world)});
    }
    const Result<> result = play(**opened, console);
    world.unobserve(relay);
    world.unobserve(*trace);

    for (const Diagnostic& cause : result.error().diagnostics) {
      trace->fail(cause);
    }
    trace->finish(only);
    return conclude(**opened, result, console);
  }

 private:
  LogLevel lowest_level() const {
    const auto named = std::find(log_level_names.begin(), log_level_names.end(), log_level_);
    return quiet_ ? LogLevel::off : static_cast<LogLevel>(named - log_level_names.begin());
  }

  Result<> play(scenario::Runner& runner, Console& console) const {
    Pacer pacer;
    Result<> result;
    while (!runner.done()) {
      if (const std::optional<double> dt = realtime_ ? runner.next_dt() : std::nullopt) {
        console.flush();
        pacer.wait(*dt);
      }
      result = runner.advance();
      if (quiet_ && console.progress_due()) {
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
      console.print_error("--ticks ended the run with " + counted(runner.steps_left(), "step") + " unfinished.\n");
    }
    return result && faults == 0 ? Status::ok : Status::failed;
  }

  std::string file_;
  RunSettings settings_;
  std::string log_level_ = "trace";
  std::string only_;
  bool json_ = false;
  bool quiet_ = false;
  bool why_ = false;
  bool realtime_ = false;
};

}  // namespace

std::unique_ptr<Command> make_run_command() { return std::make_unique<RunCommand>(); }

}  // namespace stance::cli
