#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>

namespace support {

/// How many seeds a property test tries. STANCE_SEEDS=5000 makes a longer search.
inline std::uint64_t seeds(std::uint64_t usual) {
  const char* const given = std::getenv("STANCE_SEEDS");  // NOLINT(concurrency-mt-unsafe)
  return given != nullptr ? std::stoull(given) : usual;
}

}  // namespace support
