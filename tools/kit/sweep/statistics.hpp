// What a sample says about all the runs that there could be. Intervals are at 95% confidence.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

namespace stance::sweep {

struct Interval {
  double low = 0;
  double high = 0;
};

struct Spread {
  double mean = 0;
  std::optional<Interval> interval;  ///< Of the mean. One value has none.
  double median = 0;
  double least = 0;
  double most = 0;
};

/// Of at least one number, all finite. The interval is Student's.
Spread spread_of(std::vector<double> sample);

/// Wilson's score interval, which stays between 0 and 1, and has a width also when all or none are hits.
Interval interval_of_share(std::size_t hits, std::size_t count);

/// The t that Student's distribution stays within, on both sides, 95% of the time.
double student_t(std::size_t degrees_of_freedom);

}  // namespace stance::sweep
