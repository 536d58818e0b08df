// The `stance` command as a library: link stance::cli.
#pragma once

#include "stance/registry.hpp"

namespace stance {

/// Runs `run`, `lint` and the rest over the game's own types, and returns the exit status:
///
///     int main(int argc, char** argv) { return stance::cli_main(my_types(), argc, argv); }
int cli_main(const Registry& types, int argc, const char* const* argv);

}  // namespace stance
