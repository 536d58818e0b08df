// What a subcommand is. To add one, write a file that defines make_NAME_command, and list it in commands.cpp.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/console.hpp"
#include "cli/options.hpp"
#include "kit/scenario/runner.hpp"
#include "stance/registry.hpp"

namespace stance::cli {

inline constexpr std::uint64_t most_threads = 256;

/// The exit status.
enum class Status : std::uint8_t {
  ok = 0,
  failed = 1,      ///< An error in a file, a fault, or a failed expect or invariant.
  wrong_call = 2,  ///< Also for a file in the call that cannot be read.
};

/// Its constructor binds `options` to its own members, which are filled before `run`.
class Command : public Usage {
 public:
  /// `examples` is whole lines, each indented by two spaces.
  Command(const char* word, const char* purpose, const std::string& examples)
      : Usage{word, purpose, "Examples:\n" + examples, {}} {}
  virtual ~Command() = default;

  /// If so, it takes --types.
  virtual bool uses_types() const { return true; }
  virtual Status run(const Registry& types, Console& console) = 0;

  std::string manifest;  ///< What --types gave: the file that `types` is from.
  std::string program;   ///< As it was called. A game's own is not `stance`.
};

/// In the order in which --help lists them.
std::vector<std::unique_ptr<Command>> make_commands();

/// An error that is the call's and not a file's. `report` gives it the status wrong_call.
Error wrong_call(std::string message, std::string help = {});

/// Prints the error for people, and gives the status that it calls for.
Status report(Console& console, const Error& error);
Status status_of(const Error& error);

/// The options of every subcommand that plays a scenario or a definition.
class RunSettings {
 public:
  /// --ticks, --dt, --count, --seed and --set.
  void declare_scenario(Options& options);
  /// The same without --seed.
  void declare_unseeded(Options& options);
  /// --driver and --threads.
  void declare_engine(Options& options);

  scenario::RunOptions run_options(const std::string& manifest) const;

 private:
  scenario::RunOptions run_;
  std::string driver_;
  std::optional<std::uint64_t> threads_;
};

}  // namespace stance::cli
