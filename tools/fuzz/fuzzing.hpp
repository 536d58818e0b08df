// What the fuzz targets share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

#include "stance/result.hpp"

namespace fuzzing {

inline std::string text_of(const std::uint8_t* data, std::size_t size) { return {data, data + size}; }

inline void require(bool holds, std::string_view rule, const std::string& detail = {}) {
  if (!holds) {
    std::fprintf(stderr, "broken: %s\n%s\n", std::string(rule).c_str(), detail.c_str());
    std::abort();
  }
}

/// Whatever the input, an error has a code and a file, and prints as short, harmless text.
inline void check_error(const stance::Error& error) {
  require(!error.diagnostics.empty(), "a failure has a diagnostic");
  for (const stance::Diagnostic& diagnostic : error.diagnostics) {
    const std::string text = to_string(diagnostic);
    require(!diagnostic.code.empty() && !diagnostic.file.empty(), "an error has a code and a file", text);
    require(text.find_first_of("\x1b\r") == std::string::npos, "an error prints no control character", text);
    require(text.size() < 16'384, "an error is short", text);
  }
}

}  // namespace fuzzing
