#include "kit/sweep/plots.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/text.hpp"
#include "kit/scenario/typed_value.hpp"
#include "kit/sweep/charts.hpp"
#include "kit/sweep/table.hpp"

namespace stance::sweep {
namespace {

Axis axis_of(const Variation& variation) {
  Axis axis{core::printable(variation.name)};
  for (const std::string& value : variation.values) {
    axis.labels.push_back(label_text(value));
    if (const auto number = scenario::parse_number(value); number && core::is_number(variation.type.kind)) {
      axis.numbers.push_back(number->as_float());
    }
  }
  axis.numbers.resize(axis.numbers.size() == axis.labels.size() ? axis.numbers.size() : 0);
  return axis;
}

std::string amount_text(Form form, double number) {
  return form == Form::share ? percent_text(number) : number_text(number);
}

const char* whole_of(Form form) { return form == Form::times ? "the time" : "the runs"; }

/// The largest labels, with their amounts; and last, if there are more than `most`, all others as one.
std::vector<Part> largest_parts(const Finding& finding, std::size_t most) {
  std::map<std::string, double> totals;
  for (const Entry& entry : finding.entries) {
    for (const Part& part : entry.parts) {
      totals[part.label] += part.amount;
    }
  }
  std::vector<Part> parts = largest_first(totals);
  if (parts.size() > most) {
    Part others{"(" + std::to_string(parts.size() - most + 1) + " others)"};
    for (; parts.size() >= most; parts.pop_back()) {
      others.amount += parts.back().amount;
    }
    parts.push_back(others);
  }
  return parts;
}

Plot bars_of_parts(const std::vector<Part>& parts, double whole, const std::string& title, Form form) {
  Axis axis{title};
  Series bars;
  for (const Part& part : parts) {
    const double share = part.amount / whole;
    bars.dots.push_back({axis.labels.size(), share, {}, {}, label_text(part.label) + ": " + percent_text(share)});
    axis.labels.push_back(label_text(part.label));
  }
  return {bar_chart(axis, {bars}), std::string("Each bar is a share of ") + whole_of(form) + "."};
}

Plot histogram_of(const Finding& finding) {
  const Spread& spread = finding.entries.front().spread;
  const double span = spread.most - spread.least;
  const auto count = static_cast<double>(finding.sample.size());
  const std::string title = core::printable(finding.title);
  if (!std::isnormal(span / 1e6) || span <= std::abs(spread.most) * 1e-9) {
    const std::string from = span == 0 ? "" : number_text(spread.least) + " to ";
    return bars_of_parts({{from + number_text(spread.most), count}}, count, title, finding.form);
  }
  const bool are_whole = std::all_of(finding.sample.begin(), finding.sample.end(),
                                     [](double number) { return std::floor(number) == number; });
  const double width = std::max(round_step(span, 24), are_whole ? 1.0 : 0.0);
  const auto bin_of = [&](double number) { return std::floor(number / width + 1e-9); };
  const double first = bin_of(spread.least);
  std::vector<Part> bins(static_cast<std::size_t>(bin_of(spread.most) - first) + 1);
  for (std::size_t index = 0; index < bins.size(); ++index) {
    bins[index].label = number_text((first + static_cast<double>(index)) * width);
  }
  for (const double number : finding.sample) {
    ++bins[static_cast<std::size_t>(bin_of(number) - first)].amount;
  }
  Plot plot = bars_of_parts(bins, count, title, finding.form);
  if (!are_whole || width > 1) {
    plot.caption += " It covers a span of " + number_text(width) + ", from its number up.";
  }
  return plot;
}

Plot plot_alone(const Finding& finding) {
  const Entry& entry = finding.entries.front();
  const auto hits = static_cast<double>(entry.hits);
  const auto count = static_cast<double>(entry.count);
  const std::string title = core::printable(finding.title);
  switch (finding.form) {
    case Form::share: return bars_of_parts({{"true", hits}, {"false", count - hits}}, count, title, finding.form);
    case Form::number: return histogram_of(finding);
    case Form::counts:
    case Form::times: break;
  }
  // Names are long, so they go in a legend too.
  Axis axis{title};
  std::vector<Series> all;
  for (const Part& part : largest_parts(finding, chart_colours)) {
    const double share = part.amount / entry.whole;
    const std::string label = label_text(part.label) + ": " + percent_text(share);
    axis.labels.push_back(label_text(part.label));
    all.push_back({label, {{all.size(), share, {}, {}, label}}});
  }
  return {bar_chart(axis, all), std::string("Each bar is a share of ") + whole_of(finding.form) + "."};
}

/// A series for each value of `other`, if there is one.
Plot dots_with_intervals(const Plan& plan, const Finding& finding, std::size_t along,
                         std::optional<std::size_t> other) {
  std::vector<Series> all(other ? plan.variations[*other].values.size() : 1);
  const bool has_bands = !other && finding.form == Form::number;
  for (std::size_t combination = 0; combination < finding.entries.size(); ++combination) {
    Series& series = all[other ? plan.place(combination, *other) : 0];
    series.label = other ? core::printable(plan.variations[*other].setting(plan.place(combination, *other))) : "";
    if (const Entry& entry = finding.entries[combination]; entry.count > 0) {
      const Spread& spread = entry.spread;
      const std::size_t place = plan.place(combination, along);
      series.dots.push_back({place, spread.mean, spread.interval,
                             has_bands ? std::optional(Interval{spread.least, spread.most}) : std::nullopt,
                             core::printable(plan.variations[along].setting(place)) + (other ? ", " : "") +
                                 series.label + ": " + amount_text(finding.form, spread.mean)});
    }
  }
  return {dot_chart(axis_of(plan.variations[along]), all, finding.form == Form::share),
          std::string(finding.form == Form::share ? "The share of runs" : "The mean") + ", with its 95% interval." +
              (has_bands ? " Pale bars reach from the least value to the greatest." : "")};
}

/// Combinations share their seeds, so their runs are no independent sample, and there is no interval to show.
Plot dots_over_others(const Plan& plan, const Finding& finding, std::size_t along) {
  const Variation& variation = plan.variations[along];
  std::vector<std::vector<double>> means(variation.values.size());
  for (std::size_t combination = 0; combination < finding.entries.size(); ++combination) {
    if (const Entry& entry = finding.entries[combination]; entry.count > 0) {
      means[plan.place(combination, along)].push_back(entry.spread.mean);
    }
  }
  Series series;
  for (std::size_t place = 0; place < means.size(); ++place) {
    if (!means[place].empty()) {
      const Spread spread = spread_of(means[place]);
      series.dots.push_back(
          {place, spread.mean, std::nullopt, Interval{spread.least, spread.most},
           core::printable(variation.setting(place)) + ": " + amount_text(finding.form, spread.mean)});
    }
  }
  return {dot_chart(axis_of(variation), {series}, finding.form == Form::share),
          "The average over all else that was varied. Pale bars reach from the lowest combination to the highest."};
}

Plot stacks_of_parts(const Plan& plan, const Finding& finding, std::size_t along, bool has_others) {
  const Variation& variation = plan.variations[along];
  const std::vector<Part> shown = largest_parts(finding, chart_colours);
  std::vector<double> wholes(variation.values.size());
  std::vector<std::vector<double>> amounts(shown.size(), wholes);
  for (std::size_t combination = 0; combination < finding.entries.size(); ++combination) {
    const std::size_t place = plan.place(combination, along);
    wholes[place] += finding.entries[combination].whole;
    for (const Part& part : finding.entries[combination].parts) {
      const auto found =
          std::find_if(shown.begin(), shown.end() - 1, [&](const Part& each) { return each.label == part.label; });
      amounts[static_cast<std::size_t>(found - shown.begin())][place] += part.amount;
    }
  }
  std::vector<Series> all;
  for (std::size_t index = 0; index < shown.size(); ++index) {
    Series series{label_text(shown[index].label)};
    for (std::size_t place = 0; place < wholes.size(); ++place) {
      if (amounts[index][place] > 0) {
        const double share = amounts[index][place] / wholes[place];
        const std::string hint = core::printable(variation.setting(place)) + ", " + series.label;
        series.dots.push_back({place, share, {}, {}, hint + ": " + percent_text(share)});
      }
    }
    all.push_back(std::move(series));
  }
  return {bar_chart(axis_of(variation), all),
          std::string("Shares of ") + whole_of(finding.form) + (has_others ? ", over all else that was varied." : ".")};
}

}  // namespace

std::vector<Plot> plots_of(const Plan& plan, const Finding& finding) {
  constexpr std::size_t most_lines = 6;
  const auto has_something = [&](const Entry& entry) {
    return finding.form == Form::times ? !entry.parts.empty() : entry.count > 0;
  };
  if (std::none_of(finding.entries.begin(), finding.entries.end(), has_something)) {
    return {};
  }
  std::vector<std::size_t> varied;
  for (std::size_t index = 0; index < plan.variations.size(); ++index) {
    if (plan.variations[index].values.size() > 1) {
      varied.push_back(index);
    }
  }
  if (varied.empty()) {
    return {plot_alone(finding)};
  }
  std::vector<Plot> plots;
  for (const std::size_t along : varied) {
    const std::size_t other = along == varied.front() ? varied.back() : varied.front();
    if (finding.form == Form::counts || finding.form == Form::times) {
      plots.push_back(stacks_of_parts(plan, finding, along, varied.size() > 1));
    } else if (varied.size() == 1) {
      plots.push_back(dots_with_intervals(plan, finding, along, std::nullopt));
    } else if (varied.size() == 2 && plan.variations[other].values.size() <= most_lines) {
      plots.push_back(dots_with_intervals(plan, finding, along, other));
    } else {
      plots.push_back(dots_over_others(plan, finding, along));
    }
  }
  return plots;
}

}  // namespace stance::sweep
