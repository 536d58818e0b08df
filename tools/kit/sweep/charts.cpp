#include "kit/sweep/charts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/unicode.hpp"
#include "kit/wording/markup.hpp"

namespace stance::sweep {
namespace {

using wording::xml_escaped;

// In the picture's own units, which are about pixels.
constexpr double chart_width = 520;
constexpr double chart_height = 270;
constexpr double plot_left = 62;
constexpr double plot_right = chart_width - 14;
constexpr double plot_top = 12;
constexpr double plot_bottom = chart_height - 46;
constexpr double letter_width = 6.8;

/// So that differences stay finite.
double drawable(double number) { return std::clamp(number, -1e300, 1e300); }

void widen(Interval& range, double number) {
  range = {std::min(range.low, drawable(number)), std::max(range.high, drawable(number))};
}

/// The upright axis, which ends at round numbers.
class Scale {
 public:
  Scale(Interval range, bool are_shares) : are_shares_(are_shares) {
    const double size = std::max(std::abs(range.low), std::abs(range.high));
    if (range.high - range.low <= std::max(size * 1e-9, 1e-290)) {
      const double room = size > 1e-290 ? size / 10 : 1;
      range = are_shares ? Interval{0, 1} : Interval{range.low - room, range.high + room};
    }
    constexpr double slack = 1e-6;  // Shares that add up to a hair above 1 need no further line.
    step_ = round_step(range.high - range.low - slack * (range.high - range.low), 5);
    first_ = std::floor(range.low / step_ + slack);
    steps_ = static_cast<int>(std::ceil(range.high / step_ - slack) - first_);
  }

  double y(double number) const {
    return plot_bottom - (drawable(number) / step_ - first_) / steps_ * (plot_bottom - plot_top);
  }

  std::string grid() const {
    std::string svg;
    for (int line = 0; line <= steps_; ++line) {
      const double number = (first_ + line) * step_ + 0.0;
      svg += fmt::format(R"(<path class="grid" d="M{} {:.1f}H{}"/><text x="{}" y="{:.1f}" text-anchor="end">{}</text>)",
                         plot_left, y(number), plot_right, plot_left - 6, y(number) + 4, text_of(number));
    }
    return svg;
  }

 private:
  std::string text_of(double number) const {
    if (are_shares_) {
      return fmt::format("{:.6g}%", number * 100);
    }
    const std::string plain = fmt::format("{:.11g}", number);
    const int digits = static_cast<int>(std::log10(std::abs(first_) + steps_)) + 2;
    return plain.size() <= 8 ? plain : fmt::format("{:.{}g}", number, digits);
  }

  bool are_shares_;
  double step_ = 1;
  double first_ = 0;  ///< In steps.
  int steps_ = 1;
};

std::string cut_to(const std::string& text, std::size_t letters) {
  std::size_t end = 0;
  for (std::size_t count = 0; count < letters && end < text.size(); ++count) {
    end += core::first_code_point(std::string_view(text).substr(end)).size;
  }
  return end + 1 < text.size() ? text.substr(0, end) + "\xE2\x80\xA6" : text;
}

std::vector<double> evenly_spaced(std::size_t count) {
  std::vector<double> xs;
  for (std::size_t place = 0; place < count; ++place) {
    xs.push_back(plot_left +
                 (static_cast<double>(place) + 0.5) * (plot_right - plot_left) / static_cast<double>(count));
  }
  return xs;
}

std::vector<double> spaced_to_scale(const std::vector<double>& numbers) {
  constexpr double margin = 28;
  const auto [least, most] = std::minmax_element(numbers.begin(), numbers.end());
  const double span = drawable(*most) - drawable(*least);
  std::vector<double> xs;
  for (const double number : numbers) {
    const double along = span > 0 ? (drawable(number) - drawable(*least)) / span : 0.5;
    xs.push_back(plot_left + margin + along * (plot_right - plot_left - 2 * margin));
  }
  return xs;
}

/// Leaves out the labels that there is no room for.
std::string axis_labels(const Axis& axis, const std::vector<double>& xs) {
  std::vector<std::size_t> order(xs.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return xs[a] < xs[b]; });
  const auto room = static_cast<std::size_t>((plot_right - plot_left) / static_cast<double>(xs.size()) / letter_width);
  std::string svg;
  double taken = 0;
  for (const std::size_t place : order) {
    const std::string label = cut_to(axis.labels[place], std::max<std::size_t>(room, 12) - 3);
    const double half = static_cast<double>(core::display_width(label)) * letter_width / 2;
    if (xs[place] - half >= taken) {
      taken = xs[place] + half + 6;
      svg += fmt::format(R"(<text x="{:.1f}" y="{}" text-anchor="middle">{}<title>{}</title></text>)", xs[place],
                         plot_bottom + 17, xml_escaped(label), xml_escaped(axis.labels[place]));
    }
  }
  return svg + fmt::format(R"(<text class="axis" x="{}" y="{}" text-anchor="middle">{}</text>)",
                           (plot_left + plot_right) / 2, chart_height - 8, xml_escaped(cut_to(axis.title, 60)));
}

std::string framed(const Axis& axis, const std::vector<Series>& all, const std::string& drawing) {
  std::string legend;
  for (std::size_t index = 0; index < all.size(); ++index) {
    if (!all[index].label.empty()) {
      legend += fmt::format(R"(<li><i class="c{}"></i>{}</li>)", index, xml_escaped(all[index].label));
    }
  }
  return fmt::format(R"(<svg viewBox="0 0 {} {}" role="img" aria-label="A chart by {}">{}</svg>)", chart_width,
                     chart_height, xml_escaped(axis.title), drawing) +
         (legend.empty() ? "" : R"(<ul class="legend">)" + legend + "</ul>");
}

std::string draw_series(Series series, const std::vector<double>& xs, double shift, const Scale& scale,
                        bool is_joined) {
  std::stable_sort(series.dots.begin(), series.dots.end(),
                   [&](const Dot& a, const Dot& b) { return xs[a.place] < xs[b.place]; });
  const double room = (plot_right - plot_left) / static_cast<double>(xs.size());
  std::string bands;
  std::string line;
  std::string marks;
  for (const Dot& dot : series.dots) {
    const double x = xs[dot.place] + shift;
    const auto stroke = [&](const char* style, Interval span, double width) {
      return fmt::format(R"(<path class="{}" stroke-width="{:.1f}" d="M{:.1f} {:.1f}V{:.1f}"/>)", style, width, x,
                         scale.y(span.low), scale.y(span.high));
    };
    bands += dot.band ? stroke("band", *dot.band, std::min(room, 14.0)) : "";
    marks += dot.whisker ? stroke("line", *dot.whisker, std::min(room / 2, 2.0)) : "";
    marks += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{:.1f}"><title>{}</title></circle>)", x,
                         scale.y(dot.height), std::clamp(room / 3, 1.0, 3.5), xml_escaped(dot.hint));
    line += fmt::format("{}{:.1f} {:.1f}", line.empty() ? 'M' : 'L', x, scale.y(dot.height));
  }
  return bands + (is_joined && !line.empty() ? R"(<path class="line" d=")" + line + R"("/>)" : "") + marks;
}

}  // namespace

double round_step(double span, int steps) {
  const double rough = span / steps;
  const double power = std::pow(10, std::floor(std::log10(rough)));
  return power * (rough <= power ? 1 : rough <= 2 * power ? 2 : rough <= 5 * power ? 5 : 10);
}

std::string dot_chart(const Axis& axis, const std::vector<Series>& all, bool are_shares) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  Interval range{infinity, -infinity};
  for (const Series& series : all) {
    for (const Dot& dot : series.dots) {
      widen(range, dot.height);
      for (const std::optional<Interval>& span : {dot.whisker, dot.band}) {
        widen(range, span ? span->low : dot.height);
        widen(range, span ? span->high : dot.height);
      }
    }
  }
  const Scale scale(are_shares || range.low > range.high ? Interval{0, 1} : range, are_shares);
  const bool are_numbers = !axis.numbers.empty();
  const std::vector<double> xs = are_numbers ? spaced_to_scale(axis.numbers) : evenly_spaced(axis.labels.size());
  // Series stand a little apart, so that their whiskers do not hide each other.
  const double apart =
      std::min(are_numbers ? 3.0 : 9.0, (plot_right - plot_left) / static_cast<double>(2 * xs.size() * all.size()));
  std::string drawing = scale.grid() + axis_labels(axis, xs);
  for (std::size_t index = 0; index < all.size(); ++index) {
    const double shift = apart * (static_cast<double>(index) - static_cast<double>(all.size() - 1) / 2);
    drawing += fmt::format(R"(<g class="c{}">{}</g>)", index, draw_series(all[index], xs, shift, scale, are_numbers));
  }
  return framed(axis, all, drawing);
}

std::string bar_chart(const Axis& axis, const std::vector<Series>& all) {
  std::vector<double> tops(axis.labels.size());
  for (const Series& series : all) {
    for (const Dot& dot : series.dots) {
      tops[dot.place] += dot.height;
    }
  }
  const Scale scale({0, *std::max_element(tops.begin(), tops.end())}, true);
  const std::vector<double> xs = evenly_spaced(tops.size());
  const double width = std::min(0.86 * (plot_right - plot_left) / static_cast<double>(tops.size()), 90.0);
  std::string drawing = scale.grid() + axis_labels(axis, xs);
  std::fill(tops.begin(), tops.end(), 0);
  for (std::size_t index = 0; index < all.size(); ++index) {
    for (const Dot& dot : all[index].dots) {
      const double foot = scale.y(tops[dot.place]);
      const double head = scale.y(tops[dot.place] += dot.height);
      drawing += fmt::format(
          R"(<rect class="c{}" x="{:.2f}" y="{:.2f}" width="{:.2f}" height="{:.2f}"><title>{}</title></rect>)", index,
          xs[dot.place] - width / 2, head, width, foot - head, xml_escaped(dot.hint));
    }
  }
  return framed(axis, all, drawing);
}

}  // namespace stance::sweep
