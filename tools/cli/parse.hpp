#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/options.hpp"

namespace stance::cli {

/// What parse.cpp knows of a subcommand, or of the program.
struct Usage {
  std::string name;
  std::string summary;
  std::string footer;
  Options options;
};

struct Parsed {
  std::optional<std::size_t> command = {};  ///< The subcommand to run, whose options have been filled in.
  std::string answer = {};                  ///< For --help and --version.
  std::string mistake = {};                 ///< What is wrong with the call. It may come with the help as an answer.
};

Parsed parse(const Usage& program, std::string_view version, const std::vector<Usage>& commands,
             std::vector<std::string> arguments);

}  // namespace stance::cli
