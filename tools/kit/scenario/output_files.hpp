// Keeps what the tools write from replacing what they did not write. Definitions, scenarios and manifests are of no
// kind that is listed here, so no output can replace one.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "stance/result.hpp"

namespace stance::scenario {

enum class OutputKind : std::uint8_t { recording, save, test_report, picture, counterexample, sweep_rows, sweep_page };

/// How the `note` of a counterexample begins, which is its first key.
inline constexpr std::string_view counterexample_note = "A run that ";

/// Refuses a path that holds a file of another kind. An empty file, a device or a pipe has nothing to lose.
Result<> check_output(const std::string& path, OutputKind kind);

}  // namespace stance::scenario
