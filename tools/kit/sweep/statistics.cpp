#include "kit/sweep/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "stance/math.hpp"

namespace stance::sweep {
namespace {

/// The same for the normal distribution.
constexpr double normal_z = 1.959963984540054;

/// The chance that |t| < sqrt(degrees) * tan(angle), which for whole degrees of freedom is a finite series.
double chance_within(double angle, std::size_t degrees) {
  const double cosine = math::cos(angle);
  const bool is_odd = degrees % 2 == 1;
  double sum = 0;
  double term = is_odd ? cosine : 1;
  for (std::size_t power = degrees % 2; power + 2 <= degrees; power += 2) {
    sum += term;
    term *= cosine * cosine * static_cast<double>(power + 1) / static_cast<double>(power + 2);
  }
  return is_odd ? (angle + math::sin(angle) * sum) * 2 / math::pi : math::sin(angle) * sum;
}

}  // namespace

double student_t(std::size_t degrees_of_freedom) {
  const auto degrees = static_cast<double>(degrees_of_freedom);
  if (degrees_of_freedom > 100) {
    // The Cornish-Fisher expansion is good to seven digits from here on.
    constexpr double square = normal_z * normal_z;
    constexpr double first = (square + 1) / 4;
    constexpr double second = ((5 * square + 16) * square + 3) / 96;
    constexpr double third = (((3 * square + 19) * square + 17) * square - 15) / 384;
    return normal_z * (1 + (first + (second + third / degrees) / degrees) / degrees);
  }
  Interval angle{0, math::pi / 2};
  for (int halving = 0; halving < std::numeric_limits<double>::digits; ++halving) {
    const double middle = std::midpoint(angle.low, angle.high);
    (chance_within(middle, degrees_of_freedom) < 0.95 ? angle.low : angle.high) = middle;
  }
  return std::sqrt(degrees) * math::tan(angle.high);
}

Spread spread_of(std::vector<double> sample) {
  std::sort(sample.begin(), sample.end());
  const std::size_t size = sample.size();
  Spread spread{0, {}, std::midpoint(sample[(size - 1) / 2], sample[size / 2]), sample.front(), sample.back()};
  // Scaling by a power of two is exact, and keeps the sums in range.
  int exponent = 0;
  std::frexp(std::max(std::abs(spread.least), std::abs(spread.most)), &exponent);
  for (double& number : sample) {
    number = std::ldexp(number, -exponent);
  }
  const auto count = static_cast<double>(size);
  const double mean =
      std::clamp(std::accumulate(sample.begin(), sample.end(), 0.0) / count, sample.front(), sample.back());
  spread.mean = std::ldexp(mean, exponent);
  if (size > 1) {
    double squares = 0;
    for (const double number : sample) {
      squares += (number - mean) * (number - mean);
    }
    const double margin = student_t(size - 1) * std::sqrt(squares / (count - 1) / count);
    constexpr double largest = std::numeric_limits<double>::max();
    spread.interval = {std::max(std::ldexp(mean - margin, exponent), -largest),
                       std::min(std::ldexp(mean + margin, exponent), largest)};
  }
  return spread;
}

Interval interval_of_share(std::size_t hits, std::size_t count) {
  const auto yes = static_cast<double>(hits);
  const auto all = static_cast<double>(count);
  constexpr double square = normal_z * normal_z;
  const double middle = (yes + square / 2) / (all + square);
  const double margin = normal_z * std::sqrt(yes * (all - yes) / all + square / 4) / (all + square);
  return {hits == 0 ? 0 : middle - margin, hits == count ? 1 : middle + margin};
}

}  // namespace stance::sweep
