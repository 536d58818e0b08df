// A sweep's results as one HTML page, which has no script and fetches nothing.
#pragma once

#include <string>

#include "kit/sweep/summary.hpp"

namespace stance::sweep {

/// `failing_command` plays the first failing run, if there is one.
std::string to_page(const Sweep& sweep, const Results& results, const Summary& summary,
                    const std::string& failing_command);

}  // namespace stance::sweep
