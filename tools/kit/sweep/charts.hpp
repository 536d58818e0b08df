// Charts as SVG, for a page that has the styles. They know nothing of sweeps, and escape all text.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "kit/sweep/statistics.hpp"

namespace stance::sweep {

/// The page has the colours c0 to c9, of which the last is grey.
inline constexpr std::size_t chart_colours = 10;

struct Axis {
  std::string title;
  std::vector<std::string> labels = {};
  std::vector<double> numbers = {};  ///< For each label, if they are numbers. Dots then stand to scale, and are joined.
};

struct Dot {
  std::size_t place = 0;  ///< On the axis.
  double height = 0;
  std::optional<Interval> whisker;
  std::optional<Interval> band;
  std::string hint;  ///< Shown under the pointer.
};

struct Series {
  std::string label;
  std::vector<Dot> dots = {};
};

/// With `are_shares`, heights are from 0 to 1, and are shown as percentages.
std::string dot_chart(const Axis& axis, const std::vector<Series>& all, bool are_shares);

/// Stacks each series' dots, which are shares, as a bar at each place.
std::string bar_chart(const Axis& axis, const std::vector<Series>& all);

/// A round number, such as 0.2, 50 or 1000, that divides the span into at most about so many steps.
double round_step(double span, int steps);

}  // namespace stance::sweep
