// stance lint
#include <algorithm>
#include <set>
#include <tuple>

#include "cli/command.hpp"
#include "cli/survey.hpp"
#include "cli/trace.hpp"
#include "core/types.hpp"
#include "host/scenario/scenario.hpp"

namespace stance::cli {
namespace {

class LintCommand final : public Command {
 public:
  Help help() const override {
    return {"lint", "Check definitions and scenarios without running them",
            "  stance lint definitions/miner.json\n"
            "  stance lint --strict --json definitions"};
  }

  void declare(Options& options) override {
    options.arguments("PATH", paths_, "Files, or folders whose machines are checked together");
    options.flag("--json", json_, "Print one JSON object a line");
    options.flag("--strict", strict_, "Exit with 1 for warnings too");
  }

  Status run(const Registry& types, Console& console) override {
    const model::Library empty = model::empty_library(core::freeze(types));
    const Survey found = survey(paths_);
    for (const Error& error : found.errors) {
      add(error);
    }
    for (const std::vector<std::string>& world : found.definitions) {
      check_definitions(empty, world);
    }
    for (const std::string& path : found.scenarios) {
      check_scenario(empty, path);
    }
    if (found.errors.empty() && found.definitions.empty() && found.scenarios.empty()) {
      return report(console, wrong_call("there is no definition or scenario to check"));
    }
    return print(console);
  }

 private:
  /// A machine that several scenarios load is still reported once.
  void add(const Error& error) {
    for (const Diagnostic& one : error.diagnostics) {
      if (seen_.emplace(one.file, one.line, one.column, one.code, one.message).second) {
        findings_.diagnostics.push_back(one);
      }
    }
  }

  /// Called for each set of machines that has loaded without an error.
  void examine(const model::Library& /*library*/) {}

  void check_definitions(const model::Library& empty, const std::vector<std::string>& paths) {
    std::vector<model::Origin> origins;
    origins.reserve(paths.size());
    for (const std::string& path : paths) {
      origins.push_back({.path = path});
    }
    const Result<model::Loaded> loaded = model::load(empty, origins, scenario::read_from_disk);
    add(loaded.error());
    if (loaded) {
      examine(loaded->library);
    }
  }

  void check_scenario(const model::Library& empty, const std::string& path) {
    const Result<scenario::Scenario> read = scenario::read_file(path);
    if (!read || !read->machines_sound) {
      add(read ? scenario::all_errors(*read) : read.error());
      return;
    }
    const Result<model::Loaded> loaded = model::load(empty, read->machines, scenario::read_from_disk);
    if (!loaded) {
      add(scenario::all_errors(*read, loaded.error()));
      return;
    }
    add(scenario::check(*read, loaded->library, scenario::read_from_disk).error());
    examine(loaded->library);
  }

  Status print(Console& console) const {
    std::uint64_t errors = 0;
    for (const Diagnostic& finding : findings_.diagnostics) {
      errors += finding.severity == Severity::error ? 1 : 0;
      json_ ? console.print(to_json_line(finding)) : console.print(finding);
    }
    const std::uint64_t warnings = findings_.diagnostics.size() - errors;
    if (!json_ && errors + warnings > 0) {
      console.print(counted(errors, "error") + ", " + counted(warnings, "warning") + "\n");
    }
    return errors > 0 || (strict_ && warnings > 0) ? status_of(findings_) : Status::ok;
  }

  std::vector<std::string> paths_;
  bool json_ = false;
  bool strict_ = false;
  Error findings_;
  std::set<std::tuple<std::string, std::uint32_t, std::uint32_t, std::string, std::string>> seen_;
};

}  // namespace

std::unique_ptr<Command> make_lint_command() { return std::make_unique<LintCommand>(); }

}  // namespace stance::cli
