#include "kit/sweep/statistics.hpp"

#include <cmath>
#include <utility>

#include "kit/sweep/table.hpp"
#include "support/catch.hpp"

using namespace stance::sweep;

TEST_CASE("Student's t is as the tables have it") {
  const std::vector<std::pair<std::size_t, double>> known{
      {1, 12.70620}, {2, 4.30265},   {3, 3.18245},   {4, 2.77645},    {9, 2.26216},
      {30, 2.04227}, {100, 1.98397}, {120, 1.97993}, {1000, 1.96234}, {999'999, 1.95997}};
  for (const auto& row : known) {
    CAPTURE(row.first);
    CHECK(std::abs(student_t(row.first) - row.second) < 1e-5);
  }
}

TEST_CASE("a sample has its mean, interval, median and extremes") {
  const Spread spread = spread_of({9, 1, 2, 4});
  CHECK(spread.mean == 4);
  CHECK(spread.median == 3);
  CHECK(spread.least == 1);
  CHECK(spread.most == 9);
  const double margin = 3.182446 * std::sqrt(38.0 / 3 / 4);
  CHECK(std::abs(spread.interval->low - (4 - margin)) < 1e-5);
  CHECK(std::abs(spread.interval->high - (4 + margin)) < 1e-5);
  CHECK(spread_of({5, 1, 2}).median == 2);
  CHECK_FALSE(spread_of({5}).interval);
}

TEST_CASE("equal values have no spread, and huge ones do not overflow") {
  const Spread same = spread_of(std::vector<double>(1000, 0.1));
  CHECK(same.mean == 0.1);
  CHECK(same.interval->low == same.interval->high);
  const Spread huge = spread_of({1.5e308, 1.7e308});
  CHECK(std::abs(huge.mean / 1.6e308 - 1) < 1e-15);
  CHECK(std::isfinite(huge.median));
  CHECK(std::isfinite(huge.interval->high));
}

TEST_CASE("a share's interval is Wilson's") {
  CHECK(std::abs(interval_of_share(81, 263).low - 0.2553) < 1e-4);
  CHECK(std::abs(interval_of_share(81, 263).high - 0.3662) < 1e-4);
  CHECK(interval_of_share(0, 20).low == 0);
  CHECK(std::abs(interval_of_share(0, 20).high - 0.1611) < 1e-4);
  CHECK(interval_of_share(20, 20).high == 1);
}

TEST_CASE("a share is not rounded to all or none") {
  CHECK(percent_text(1) == "100.0%");
  CHECK(percent_text(0.999999) == ">99.9%");
  CHECK(percent_text(0.000001) == "<0.1%");
  CHECK(percent_text(0) == "0.0%");
}
