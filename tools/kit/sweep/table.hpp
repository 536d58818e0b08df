// A finding in words and rounded numbers, for the terminal and the page.
#pragma once

#include <string>
#include <vector>

#include "kit/sweep/summary.hpp"

namespace stance::sweep {

/// All its text is printable.
struct Table {
  struct Column {
    std::string title;
    bool is_number = false;
  };

  std::vector<Column> columns;
  std::vector<std::vector<std::string>> rows;  ///< By combination.
  std::string note;                            ///< On the runs without a value.
};

Table table_of(const Plan& plan, const Finding& finding);

/// "3 combinations x 100 seeds = 300 runs".
std::string size_text(const Plan& plan);
/// To six digits, but a whole number in full.
std::string number_text(double number);
/// It reads 0.0% or 100.0% only if it is.
std::string percent_text(double share);
/// A user's value, printable, and in quotes if it is empty.
std::string label_text(const std::string& text);

}  // namespace stance::sweep
