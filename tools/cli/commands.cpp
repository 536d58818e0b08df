#include <algorithm>
#include <utility>

#include "cli/command.hpp"
#include "cli/thread_pool.hpp"
#include "core/source.hpp"
#include "kit/scenario/scenario.hpp"
#include "kit/schema/schema.hpp"
#include "record/manifest_writer.hpp"

namespace stance::cli {
namespace {

/// Takes no options, and prints one text.
struct PrintCommand final : Command {
  using Write = Result<std::string> (*)(const Registry& types);
  Write write;

  PrintCommand(const char* word, const char* purpose, const char* examples, Write writer)
      : Command(word, purpose, examples), write(writer) {}
  bool uses_types() const override { return false; }

  Status run(const Registry& types, Console& console) override {
    const Result<std::string> text = write(types);
    if (!text) {
      return report(console, text.error());
    }
    console.print(*text);
    return Status::ok;
  }
};

}  // namespace

std::unique_ptr<Command> make_run_command();
std::unique_ptr<Command> make_replay_command();
std::unique_ptr<Command> make_lint_command();
std::unique_ptr<Command> make_graph_command();
std::unique_ptr<Command> make_inspect_command();
std::unique_ptr<Command> make_test_command();
std::unique_ptr<Command> make_sweep_command();
std::unique_ptr<Command> make_verify_command();
std::unique_ptr<Command> make_explain_command();
std::unique_ptr<Command> make_edit_command();
std::unique_ptr<Command> make_rename_command();
std::unique_ptr<Command> make_lsp_command();

std::vector<std::unique_ptr<Command>> make_commands() {
  std::vector<std::unique_ptr<Command>> commands;
  for (const auto make : {make_run_command, make_replay_command, make_lint_command, make_graph_command,
                          make_inspect_command, make_edit_command, make_test_command, make_sweep_command,
                          make_verify_command, make_explain_command, make_rename_command, make_lsp_command}) {
    commands.push_back(make());
  }
  commands.push_back(std::make_unique<PrintCommand>(
      "types", "Print this program's C++ types as a manifest, for --types",
      "  my_game types > types.json\n"
      "  stance lint --types types.json definitions\n"
      "  stance run --types types.json definitions/guard.json --set sees_player=true",
      [](const Registry& types) { return record::write_manifest(core::freeze(types)); }));
  commands.push_back(std::make_unique<PrintCommand>(
      "schema", "Print the JSON Schema by which editors complete and explain files",
      "  stance schema > stance.schema.json\n"
      "  Then begin each file with \"$schema\": \"stance.schema.json\"",
      [](const Registry& /*types*/) { return Result<std::string>(schema::write_schema()); }));
  return commands;
}

Error wrong_call(std::string message, std::string help) {
  return core::refusal(scenario::wrong_call_code, std::move(message), std::move(help));
}

Status status_of(const Error& error) {
  const auto is_the_calls = [](const Diagnostic& diagnostic) {
    // A file that another file names is reported at that line, and is that file's error.
    const bool unreadable = diagnostic.code == "missing-file" || diagnostic.code == "unreadable-file" ||
                            diagnostic.code == "unwritable-file";
    return diagnostic.code == scenario::wrong_call_code || (unreadable && diagnostic.line == 0);
  };
  return std::any_of(error.diagnostics.begin(), error.diagnostics.end(), is_the_calls) ? Status::wrong_call
                                                                                       : Status::failed;
}

Status report(Console& console, const Error& error) {
  for (const Diagnostic& diagnostic : error.diagnostics) {
    console.complain(diagnostic);
  }
  return status_of(error);
}

void RunSettings::declare_scenario(Options& options) {
  declare_unseeded(options);
  options.whole("--seed", run_.seed, "The seed of the random streams (0, or as the scenario says)");
}

void RunSettings::declare_unseeded(Options& options) {
  options.whole("--ticks", run_.ticks, "How many ticks to run (a definition: 20; a scenario: as its steps say)", 0,
                scenario::endless - 1);
  options.seconds("--dt", run_.dt, "The length of a tick (1/60, or as the scenario says)");
  options.whole("--count", run_.count, "How many entities of a definition (1)", 0, scenario::max_entities);
  options.texts("--set", "NAME=VALUE", run_.overrides, "Sets a constant, var or field; ENTITY.NAME sets one entity's");
}

void RunSettings::declare_engine(Options& options) {
  options.choice("--driver", {"automatic", "in-order", "batched"}, driver_, "How entities take turns");
  options.whole("--threads", threads_, "Threads for machines that run in batches (1)", 1, most_threads);
}

scenario::RunOptions RunSettings::run_options(const std::string& manifest) const {
  scenario::RunOptions run = run_;
  run.manifest = manifest;
  run.world.driver = driver_ == "in-order"  ? Driver::in_order
                     : driver_ == "batched" ? Driver::batched
                                            : Driver::automatic;
  if (threads_ > 1U) {
    run.world.parallel_for = make_thread_pool(static_cast<std::size_t>(*threads_));
  }
  return run;
}

}  // namespace stance::cli
