// What the runs of each combination come to.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "kit/sweep/statistics.hpp"
#include "kit/sweep/sweep.hpp"

namespace stance::sweep {

enum class Form : std::uint8_t {
  share,   ///< How often a bool is true.
  number,  ///< Also each component of a vector.
  counts,  ///< How often each text comes.
  times,   ///< The seconds in each state of a Layer.
};

struct Part {
  std::string label;
  double amount = 0;
};

/// One finding for one combination.
struct Entry {
  std::size_t count = 0;    ///< Runs that gave a value. The rest of this is about those.
  std::size_t missing = 0;  ///< Runs that gave none.
  std::string cause;        ///< Of the first of those.
  std::size_t hits = 0;     ///< share
  Spread spread;            ///< number; of a share, its mean and interval.
  std::vector<Part> parts;  ///< counts and times: the largest first.
  double whole = 0;         ///< What the parts are shares of.
};

struct Finding {
  std::string title;
  Form form = Form::number;
  std::vector<Entry> entries = {};  ///< By combination.
  std::vector<double> sample = {};  ///< A number's values, if there is just one combination.
};

struct Summary {
  Finding passed;
  std::vector<Finding> measures;
  std::vector<Finding> states;
};

/// Equal amounts are in the order of their labels.
std::vector<Part> largest_first(const std::map<std::string, double>& amounts);

Summary summarise(const Sweep& sweep, const Results& results);

}  // namespace stance::sweep
