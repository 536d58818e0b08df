// Places in files, and the diagnostics that point at them.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "stance/result.hpp"

namespace stance::core {

/// One file's text, as UTF-8, with the way by which it was included.
class Source;

/// Whoever holds a Location also holds its Source, or holds something that does.
struct Location {
  const Source* source = nullptr;
  std::uint32_t offset = 0;  ///< Bytes into the text.
  std::uint32_t length = 0;
};

struct Position {
  std::string_view file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

/// Empty for a Location without a source.
Position position_of(Location where);

Diagnostic diagnose(Location where, std::string code, std::string message, std::string help = {},
                    Severity severity = Severity::error);

/// An error of a call, which has no place in a file.
Error refusal(std::string code, std::string message, std::string help = {});

}  // namespace stance::core
