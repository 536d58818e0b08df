// stance verify
#include <algorithm>
#include <filesystem>

#include "cli/command.hpp"
#include "cli/verify_report.hpp"
#include "core/atomic_file.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "kit/verify/verify.hpp"

namespace stance::cli {
namespace {

class VerifyCommand final : public Command {
 public:
  VerifyCommand()
      : Command("verify", "Prove invariants and the absence of dead ends, or find the shortest run that fails",
                "  stance verify definitions/star_game/rules.json\n"
                "  stance verify definitions/miner_debt.json\n"
                "  stance verify definitions/star_game/rules.json --dt 0.1 --situations 20000000") {
    options.argument("FILE", file_, "A scenario or a definition");
    options.seconds("--dt", dt_, "The length of a tick (1/60, or as the scenario says)");
    options.whole("--situations", situations_, "Give up after this many situations (5000000)", 1);
    options.whole("--memory", mebibytes_, "Give up before the situations take this many MiB (1536)", 4, 1U << 19U);
    options.seconds("--time", seconds_, "Give up after this long (30, unless one of the two above is given)");
    options.text("-o,--out", "FOLDER", folder_,
                 "Where to write counterexamples (counterexamples; with --json, nowhere)");
    options.flag("--json", json_, "Print one JSON object a line");
  }

  Status run(const Registry& types, Console& console) override {
    folder_ = folder_.empty() && !json_ ? "counterexamples" : folder_;
    const Result<verify::Findings> findings = verify::verify(types, file_, search_options(console));
    console.clear_progress();
    if (!findings) {
      return report(console, findings.error());
    }
    Error unwritten;
    const SaveRun save = [&](const verify::Counterexample& run) {
      return folder_.empty() ? "" : write_run(run, unwritten);
    };
    (json_ ? print_findings_as_json : print_findings)(*findings, save, console);
    report(console, unwritten);

    const auto is_proved = [](const auto& result) { return result.verdict == verify::Verdict::proved; };
    const bool all_proved =
        std::all_of(findings->invariants.begin(), findings->invariants.end(), is_proved) &&
        std::all_of(findings->always_reachable.begin(), findings->always_reachable.end(), is_proved);
    return all_proved && findings->faults.empty() && findings->is_exhaustive() ? Status::ok : Status::failed;
  }

 private:
  verify::Options search_options(Console& console) const {
    verify::Options search;
    search.dt = dt_;
    search.manifest = manifest;
    search.folder = folder_.empty() ? "." : folder_;
    search.budget.situations = situations_.value_or(search.budget.situations);
    search.budget.bytes = mebibytes_ ? *mebibytes_ << 20U : search.budget.bytes;
    search.budget.seconds = seconds_ || situations_ || mebibytes_ ? seconds_ : search.budget.seconds;
    search.on_progress = [&console](const verify::Progress& progress) {
      if (console.progress_due()) {
        console.show_progress(counted(progress.situations, "situation") + ", " + counted(progress.depth, "tick") +
                              " deep, " + std::to_string(progress.bytes >> 20U) + " MiB");
      }
    };
    return search;
  }

  Result<> write_file(const std::filesystem::path& native, const std::string& text) const {
    const std::string path = core::from_native(native);
    if (core::same_file(path, file_)) {  // It can be a counterexample itself.
      return core::file_error(path, "unwritable-file", "this is the file that was verified, so it is not replaced");
    }
    std::error_code ignored;
    std::filesystem::create_directories(native.parent_path(), ignored);
    const Result<> is_free = scenario::check_output(path, scenario::OutputKind::counterexample);
    return is_free ? core::replace_file(path, text) : is_free;
  }

  /// Returns the scenario's path, or nothing if it could not be written.
  std::string write_run(const verify::Counterexample& run, Error& errors) const {
    for (const verify::ScenarioFile& each : run.files) {
      if (const Result<> written = write_file(core::to_native(folder_) / core::to_native(each.path), each.text);
          !written) {
        errors.diagnostics.push_back(written.error().diagnostics.front());
        return {};
      }
    }
    return core::from_native(core::to_native(folder_) / core::to_native(run.files.front().path));
  }

  std::string file_;
  std::string folder_;
  std::optional<double> dt_;
  std::optional<double> seconds_;
  std::optional<std::uint64_t> situations_;
  std::optional<std::uint64_t> mebibytes_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_verify_command() { return std::make_unique<VerifyCommand>(); }

}  // namespace stance::cli
