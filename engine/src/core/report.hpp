// Collects the errors of one load, so that all are told in one go.
#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "core/source.hpp"
#include "stance/result.hpp"

namespace stance::core {

class Report {
 public:
  static constexpr std::size_t max_errors = 200;

  /// The same message at the same place is kept once, as when a file with an error is included twice.
  void error(Location where, std::string code, std::string message, std::string help = {});
  void add(Diagnostic diagnostic);
  void add(const std::vector<Diagnostic>& diagnostics);

  bool empty() const { return count_ == 0; }
  /// How many errors have been given, kept or not: compare two readings to learn whether a part had any.
  std::size_t count() const { return count_; }
  /// No more will be kept, so a reader may stop, and should not look for suggestions.
  bool full() const { return overflowed_; }

  /// Each file's errors by their places; then, if some were left out, one that says so.
  Error finish() const;

 private:
  std::vector<Diagnostic> kept_;
  std::set<std::tuple<std::string, std::uint32_t, std::uint32_t, std::string>> seen_;
  std::size_t count_ = 0;
  bool overflowed_ = false;
};

}  // namespace stance::core
