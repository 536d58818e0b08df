// What `stance sweep` prints.
#pragma once

#include <string>

#include "cli/console.hpp"
#include "kit/sweep/summary.hpp"

namespace stance::cli {

struct SweepReport {
  const sweep::Sweep& swept;
  const sweep::Results& results;
  const sweep::Summary& summary;
  std::string failing_command;  ///< Empty if every run passed.
};

void print_sweep_tables(const SweepReport& report, Console& console);
void print_sweep_json(const SweepReport& report, Console& console);

/// The `run` that is that run of the sweep, for this system's shell.
std::string command_for_run(const std::string& program, const sweep::Sweep& swept, std::size_t run);

}  // namespace stance::cli
