// stance sweep
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <thread>

#include "cli/command.hpp"
#include "cli/sweep_report.hpp"
#include "cli/thread_pool.hpp"
#include "core/atomic_file.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "kit/sweep/csv.hpp"
#include "kit/sweep/page.hpp"

namespace stance::cli {
namespace {

/// A line that is redrawn on a terminal. In a log, a new one now and then.
class SweepProgress {
 public:
  SweepProgress(Console& console, std::size_t runs) : console_(&console), runs_(runs) {}

  void operator()(const sweep::Progress& progress) {
    if (console_->progress_due()) {
      console_->show_progress(text_of(progress));
    } else if (!console_->shows_progress() && seconds() >= next_line_) {
      console_->print_error(text_of(progress) + "\n");
      next_line_ = seconds() + std::min(seconds(), longest_silence);
    }
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr double longest_silence = 30;  // seconds

  double seconds() const { return std::chrono::duration<double>(Clock::now() - began_).count(); }

  std::string text_of(const sweep::Progress& progress) const {
    const std::string done = std::to_string(progress.runs) + " of " + counted(runs_, "run") + " (" +
                             std::to_string(progress.runs * 100 / runs_) + "%), ";
    if (progress.runs == 0) {
      return done + counted(progress.ticks, "tick");
    }
    const auto left = static_cast<std::uint64_t>(seconds() * static_cast<double>(runs_ - progress.runs) /
                                                 static_cast<double>(progress.runs));
    return done + "about " + (left < 120 ? std::to_string(left + 1) + " s" : std::to_string(left / 60) + " min") +
           " left";
  }

  Console* console_;
  std::size_t runs_;
  Clock::time_point began_ = Clock::now();
  double next_line_ = 2;
};

/// So that a slip in a path does not cost a long sweep.
Result<> check_folder_of(const std::string& option, const std::string& path) {
  std::error_code ignored;
  const std::filesystem::path native = core::to_native(path);
  if (std::filesystem::is_directory(native, ignored)) {
    return wrong_call(option + ": " + core::quote(path) + " is a folder");
  }
  if (native.has_parent_path() && !std::filesystem::is_directory(native.parent_path(), ignored)) {
    return wrong_call(option + ": there is no folder " + core::quote(core::from_native(native.parent_path())));
  }
  return {};
}

/// It may be a pipe, which core::replace_file refuses.
Result<> write_sweep_output(const std::string& path, const std::string& bytes) {
  const core::File file = core::open_to_write(path, false);
  const bool is_written =
      file && std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() && std::fflush(file.get()) == 0;
  return is_written ? Result<>() : core::unwritable(path);
}

class SweepCommand final : public Command {
 public:
  SweepCommand()
      : Command("sweep", "Play a scenario with many seeds and values, for balancing",
                "  stance sweep definitions/duel/fight.json --seeds 1000 --measure 'boss.in(dead)'\n"
                "  stance sweep definitions/duel/fight.json --vary low_health=10,20,30 --measure hero.health\n"
                "  stance sweep definitions/duel/fight.json --vary boss.health=80..160:20 --html fight.html\n"
                "  stance sweep definitions/miner.json --ticks 100 --vary thirst_level=3..8 --measure money_in_bank") {
    options.argument("FILE", file_, "A scenario or a definition");
    options.whole("--seeds", seeds_, "Play each combination with the seeds from 0 to N - 1 (100)", 1, sweep::max_runs);
    options.texts("--vary", "NAME=VALUES", vary_, "What --set takes, as a list or a range: 1,2,5 or 1..9 or 0..1:0.25");
    options.texts("--measure", "EXPR", measures_, "An expression to read at the end of each run, or ENTITY.state");
    options.output("--csv", scenario::OutputKind::sweep_rows, csv_, "Write a row for each run");
    options.output("--html", scenario::OutputKind::sweep_page, html_, "Write a page with plots");
    options.flag("--json", json_, "One JSON object a line");
    settings_.declare_unseeded(options);
    options.whole("--threads", threads_, "How many runs to play at once (one for each core)", 1, most_threads);
  }

  Status run(const Registry& types, Console& console) override {
    if (const Result<> free = check_outputs(); !free) {
      return report(console, free.error());
    }
    const auto opened = sweep::Sweep::open(types, {file_, *seeds_, vary_, measures_, settings_.run_options(manifest)});
    if (!opened) {
      return report(console, opened.error());
    }
    sweep::Sweep& swept = **opened;
    const std::size_t threads = choose_threads(swept, console);
    const sweep::Results results =
        swept.play({threads, make_thread_pool(threads), !html_.empty(), SweepProgress(console, swept.plan().runs())});
    const sweep::Summary findings = summarise(swept, results);
    const SweepReport found{swept, results, findings,
                            results.first_failure ? command_for_run(program, swept, results.first_failure->run) : ""};
    // The files come first, as a reader of the tables may leave early.
    const Result<> rows = csv_.empty() ? Result<>() : write_sweep_output(csv_, to_csv(swept, results));
    const Result<> page = html_.empty()
                              ? Result<>()
                              : write_sweep_output(html_, to_page(swept, results, findings, found.failing_command));
    (json_ ? print_sweep_json : print_sweep_tables)(found, console);
    if (results.cut_short > 0) {
      console.print_error("--ticks ended " + counted(results.cut_short, "run") + " with steps unfinished.\n");
    }
    const Status written =
        std::max(rows ? Status::ok : report(console, rows.error()), page ? Status::ok : report(console, page.error()));
    return std::max(written, results.first_failure ? Status::failed : Status::ok);
  }

 private:
  Result<> check_outputs() const {
    if (!csv_.empty() && !html_.empty() && core::same_file(csv_, html_)) {
      return wrong_call("--csv and --html name the same file");
    }
    const Result<> rows = check_folder_of("--csv", csv_);
    return rows ? check_folder_of("--html", html_) : rows;
  }

  std::size_t choose_threads(const sweep::Sweep& swept, Console& console) const {
    const std::uint64_t cores = std::max(std::thread::hardware_concurrency(), 1U);
    const auto wanted =
        static_cast<std::size_t>(std::min<std::uint64_t>(threads_.value_or(cores), swept.plan().runs()));
    const sweep::Sharing& sharing = swept.sharing();
    if (wanted > 1 && !sharing.globals.empty()) {
      console.print_error("Playing on one thread, as all runs share the game's property " +
                          core::quote(sharing.globals.front()) + ".\n");
      return 1;
    }
    if (wanted > 1 && !threads_ && !sharing.not_local.empty()) {
      console.print_error("Playing on one thread, as the game's " + core::quote(sharing.not_local) +
                          " is not registered as local. If runs share nothing through it, pass --threads N.\n");
      return 1;
    }
    return wanted;
  }

  std::string file_;
  std::optional<std::uint64_t> seeds_ = 100;
  std::vector<std::string> vary_;
  std::vector<std::string> measures_;
  std::string csv_;
  std::string html_;
  bool json_ = false;
  std::optional<std::uint64_t> threads_;
  RunSettings settings_;
};

}  // namespace

std::unique_ptr<Command> make_sweep_command() { return std::make_unique<SweepCommand>(); }

}  // namespace stance::cli
