// Which runs a sweep plays: each seed with each combination of the varied values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "core/types.hpp"
#include "stance/result.hpp"

namespace stance::sweep {

inline constexpr std::size_t max_values = 1'000;  ///< Of one name.
inline constexpr std::size_t max_combinations = 10'000;
inline constexpr std::size_t max_runs = 1'000'000;

/// One --vary.
struct Variation {
  std::string name;
  std::vector<std::string> values;  ///< Each as --set takes it.
  core::Type type = {};             ///< These two are known once the machines have been loaded.
  bool is_constant = false;

  /// NAME=VALUE.
  std::string setting(std::size_t place) const { return name + "=" + values[place]; }
};

/// Combinations are numbered as nested loops would make them, with the last name innermost. Runs are numbered by
/// combination, and then by seed.
struct Plan {
  std::vector<Variation> variations;
  std::size_t seeds = 1;

  std::size_t combinations() const;
  std::size_t runs() const { return combinations() * seeds; }
  /// Which of that variation's values the combination has.
  std::size_t place(std::size_t combination, std::size_t variation) const;
  const std::string& value(std::size_t combination, std::size_t variation) const {
    return variations[variation].values[place(combination, variation)];
  }
  /// As --set takes them.
  std::vector<std::string> settings(std::size_t combination) const;
};

/// Each text is NAME=VALUES, which are values and ranges with commas between them: `1,2,5..20:5`.
Result<Plan> make_plan(const std::vector<std::string>& texts, std::uint64_t seeds);

/// An error of the call, such as "--vary speed: cause".
Error bad_option(const std::string& option, const std::string& subject, const std::string& cause,
                 const std::string& help = {});

}  // namespace stance::sweep
