// A row for each run, as RFC 4180 has it.
#pragma once

#include <string>

#include "kit/sweep/sweep.hpp"

namespace stance::sweep {

/// The columns are the varied names, `seed`, `passed` and the measures.
std::string to_csv(const Sweep& sweep, const Results& results);

}  // namespace stance::sweep
