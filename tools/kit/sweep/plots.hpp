// Which charts show a finding best, by how many names were varied.
#pragma once

#include <string>
#include <vector>

#include "kit/sweep/summary.hpp"

namespace stance::sweep {

struct Plot {
  std::string chart;    ///< HTML.
  std::string caption;  ///< Plain text.
};

/// One for each name that has several values. Without such a name, one of how the values are spread.
std::vector<Plot> plots_of(const Plan& plan, const Finding& finding);

}  // namespace stance::sweep
