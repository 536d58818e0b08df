// What a subcommand is. To add one, write a file that defines make_NAME_command, and list it in commands.cpp.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "cli/console.hpp"
#include "cli/options.hpp"
#include "stance/registry.hpp"

namespace stance::cli {

/// The exit status.
enum class Status : std::uint8_t {
  ok = 0,
  failed = 1,      ///< An error in a file, a fault, or a failed expect or invariant.
  wrong_call = 2,  ///< Also for a file in the call that cannot be read.
};

struct Help {
  std::string_view name;
  std::string_view summary;
  std::string_view examples;  ///< Whole lines, each indented by two spaces.
};

class Command {
 public:
  virtual ~Command() = default;

  virtual Help help() const = 0;
  /// Binds options to the command's own members, which are filled before `run`.
  virtual void declare(Options& options) = 0;
  /// If so, it takes --types.
  virtual bool uses_types() const { return true; }
  virtual Status run(const Registry& types, Console& console) = 0;
};

/// In the order in which --help lists them.
std::vector<std::unique_ptr<Command>> make_commands();

/// An error that is the call's and not a file's. `report` gives it the status wrong_call.
Error wrong_call(std::string message, std::string help = {});

/// Prints the error for people, and gives the status that it calls for.
Status report(Console& console, const Error& error);
Status status_of(const Error& error);

}  // namespace stance::cli
