#include "stance/cli.hpp"

#include <algorithm>
#include <exception>
#include <new>

#include "cli/command.hpp"
#include "cli/system.hpp"
#include "core/tables.hpp"
#include "core/text.hpp"
#include "kit/manifest/manifest.hpp"

namespace stance::cli {
namespace {

constexpr std::string_view program_footer = R"(Examples:
  stance run definitions/miner.json     Watch one entity for 20 ticks
  stance lint definitions               Check every file in a folder
  stance test definitions               Run every scenario in a folder
  stance run --help                     A subcommand's options and examples

Exit status: 0 all is well; 1 an error in a file, a fault, or a failed expect
or invariant; 2 a wrong call, or a file in the call that cannot be read.)";

/// Options may stand anywhere, also before the subcommand, so its name is moved to the front. Gives that name.
std::string lead_with_subcommand(std::vector<std::string>& arguments, const std::vector<Usage*>& usages) {
  const auto found = std::find_if(arguments.begin(), arguments.end(), [&](const std::string& argument) {
    return std::any_of(usages.begin(), usages.end(), [&](const Usage* usage) { return usage->name == argument; });
  });
  if (found == arguments.end() || (found != arguments.begin() && !arguments.front().starts_with('-'))) {
    return {};
  }
  std::rotate(arguments.begin(), found, found + 1);
  return arguments.front();
}

Error unknown_subcommand(const std::string& word, const std::vector<Usage*>& usages) {
  const auto names = core::names_in(usages, [](const Usage* usage) -> std::string_view { return usage->name; });
  return wrong_call(core::quote(word) + " is not a subcommand",
                    word.ends_with(".json") ? "to run it: stance run " + shell_argument(word)
                                            : core::suggest(word, names, "'stance --help' lists them"));
}

Status dispatch(const Registry& types, std::vector<std::string> arguments, Console& console) {
  const std::string called_as = arguments.empty() || arguments.front().empty() ? "stance" : arguments.front();
  arguments.erase(arguments.begin(), arguments.begin() + (arguments.empty() ? 0 : 1));
  const std::vector<std::unique_ptr<Command>> commands = make_commands();
  std::vector<Usage*> usages;
  for (const auto& command : commands) {
    usages.push_back(command.get());
    if (command->uses_types()) {
      command->options.text("--types", "FILE", command->manifest,
                            "Take the C++ types from this manifest: see 'stance types'");
    }
  }
  const std::string name = lead_with_subcommand(arguments, usages);
  if (name.empty() && !arguments.empty() && !arguments.front().starts_with('-')) {
    return report(console, unknown_subcommand(arguments.front(), usages));
  }

  const Usage program{
      "stance", "Runs and checks game state machines written in JSON.", std::string(program_footer), {}};
  const Parsed parsed = parse(program, "stance " STANCE_VERSION, usages, std::move(arguments));
  if (parsed.command != nullptr) {
    auto& command = static_cast<Command&>(*parsed.command);
    command.program = called_as;
    if (command.manifest.empty()) {
      return command.run(types, console);
    }
    const auto stand_ins = manifest::read_manifest_file(command.manifest);
    return stand_ins ? command.run(core::registry_of(*stand_ins), console) : report(console, stand_ins.error());
  }
  if (!parsed.mistake.empty()) {
    console.print_error(parsed.answer);
    const std::string help = "see 'stance " + (name.empty() ? "" : name + " ") + "--help'";
    return report(console, wrong_call(core::printable(parsed.mistake), parsed.answer.empty() ? help : ""));
  }
  console.print(parsed.answer);
  return Status::ok;
}

Status dispatch_safely(const Registry& types, std::vector<std::string> arguments) {
  Console console;
  try {
    const Status status = dispatch(types, std::move(arguments), console);
    return console.flush() ? status : report(console, wrong_call("the output could not be written"));
  } catch (const std::bad_alloc&) {
    console.print_error("error: out of memory\n");
  } catch (const std::exception& error) {
    console.print_error("error: " + core::printable(error.what()) + "\n");
  }
  return Status::failed;
}

}  // namespace
}  // namespace stance::cli

int stance::cli_main(const Registry& types, int argc, const char* const* argv) {
  return static_cast<int>(cli::dispatch_safely(types, cli::in_utf8({argv, argv + argc})));
}
