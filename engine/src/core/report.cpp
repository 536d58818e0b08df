#include "core/report.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace stance::core {
namespace {

// Repeats cost time too, though they are not kept.
constexpr std::size_t most_errors_weighed = 10 * Report::max_errors;

}  // namespace

void Report::error(Location where, std::string code, std::string message, std::string help) {
  if (overflowed_) {
    ++count_;
    return;
  }
  add(diagnose(where, std::move(code), std::move(message), std::move(help)));
}

void Report::add(Diagnostic diagnostic) {
  overflowed_ = ++count_ > most_errors_weighed || overflowed_ || diagnostic.code == "too-many-errors";
  if (overflowed_ || !seen_.emplace(diagnostic.file, diagnostic.line, diagnostic.column, diagnostic.message).second) {
    return;
  }
  overflowed_ = kept_.size() == max_errors;
  if (!overflowed_) {
    kept_.push_back(std::move(diagnostic));
  }
}

void Report::add(const std::vector<Diagnostic>& diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics) {
    add(diagnostic);
  }
}

Error Report::finish() const {
  std::map<std::string, std::size_t> file_order;
  for (const Diagnostic& diagnostic : kept_) {
    file_order.emplace(diagnostic.file, file_order.size());
  }
  Error sorted{kept_};
  std::stable_sort(sorted.diagnostics.begin(), sorted.diagnostics.end(), [&](const auto& left, const auto& right) {
    return std::tie(file_order.at(left.file), left.line, left.column) <
           std::tie(file_order.at(right.file), right.line, right.column);
  });
  if (overflowed_) {
    const Error last = file_error(kept_.empty() ? "" : sorted.diagnostics.back().file, "too-many-errors",
                                  "there are more errors than these " + std::to_string(kept_.size()));
    sorted.diagnostics.push_back(last.diagnostics.front());
  }
  return sorted;
}

}  // namespace stance::core
