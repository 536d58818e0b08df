#include "kit/sweep/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"

namespace stance::sweep {
namespace {

constexpr double largest_in_full = 1e15;

/// Enough to show two digits of the margins, as more would be noise. Nothing if there is no margin, or if the numbers
/// are better written with exponents.
std::optional<int> decimals_for(const Finding& finding) {
  std::vector<int> wanted;
  for (const Entry& entry : finding.entries) {
    const Interval interval = entry.spread.interval.value_or(Interval());
    const double margin = interval.high / 2 - interval.low / 2;
    if (std::max(std::abs(entry.spread.mean), margin) >= largest_in_full) {
      return std::nullopt;
    }
    if (margin > 0) {
      wanted.push_back(std::max(1, 1 - static_cast<int>(std::floor(std::log10(margin)))));
    }
  }
  constexpr int most = 8;
  const auto [fewest, finest] = std::minmax_element(wanted.begin(), wanted.end());
  return wanted.empty() || *fewest > most ? std::nullopt : std::optional(std::min(*finest, *fewest + 1));
}

std::string parts_text(const Entry& entry, Form form) {
  const std::size_t most = form == Form::times ? entry.parts.size() : 8;
  std::string text;
  for (std::size_t index = 0; index < std::min(entry.parts.size(), most); ++index) {
    const Part& part = entry.parts[index];
    const std::string share = percent_text(part.amount / entry.whole);
    text += (index > 0 ? ", " : "") + label_text(part.label) + " " +
            (form == Form::times ? share : number_text(part.amount) + " (" + share + ")");
  }
  return entry.parts.size() > most ? fmt::format("{}, and {} more", text, entry.parts.size() - most) : text;
}

std::vector<Table::Column> columns_for(Form form) {
  switch (form) {
    case Form::share: return {{"share", true}, {"95% interval", true}, {"runs", true}};
    case Form::number: return {{"mean", true}, {"95% interval", true}, {"median", true}, {"min", true}, {"max", true}};
    case Form::counts: return {{"runs with each value"}};
    case Form::times: break;
  }
  return {{"share of the time"}};
}

std::vector<std::string> texts_for(const Entry& entry, Form form, std::optional<int> decimals) {
  const Spread& spread = entry.spread;
  const auto rounded = [&](double number) {
    return decimals ? fmt::format("{:.{}f}", number, *decimals) : number_text(number);
  };
  switch (form) {
    case Form::share:
      return {percent_text(spread.mean),
              percent_text(spread.interval->low) + " to " + percent_text(spread.interval->high),
              fmt::format("{} of {}", entry.hits, entry.count)};
    case Form::number:
      return {rounded(spread.mean),
              spread.interval ? rounded(spread.interval->low) + " to " + rounded(spread.interval->high) : "-",
              number_text(spread.median), number_text(spread.least), number_text(spread.most)};
    case Form::counts:
    case Form::times: break;
  }
  return {parts_text(entry, form)};
}

}  // namespace

Table table_of(const Plan& plan, const Finding& finding) {
  Table table;
  for (const Variation& variation : plan.variations) {
    table.columns.push_back({core::printable(variation.name), core::is_number(variation.type.kind)});
  }
  const auto lacking = std::find_if(finding.entries.begin(), finding.entries.end(),
                                    [](const Entry& entry) { return entry.missing > 0; });
  const bool has_gaps = lacking != finding.entries.end();
  if (has_gaps) {
    table.columns.push_back({"no value", true});
    table.note = "Runs with no value are left out. In the first: " + core::printable(lacking->cause) + ".";
  }
  const std::vector<Table::Column> own = columns_for(finding.form);
  table.columns.insert(table.columns.end(), own.begin(), own.end());
  const std::optional<int> decimals = decimals_for(finding);
  for (std::size_t combination = 0; combination < finding.entries.size(); ++combination) {
    const Entry& entry = finding.entries[combination];
    std::vector<std::string>& row = table.rows.emplace_back();
    for (std::size_t index = 0; index < plan.variations.size(); ++index) {
      row.push_back(label_text(plan.value(combination, index)));
    }
    if (has_gaps) {
      row.push_back(std::to_string(entry.missing));
    }
    if (entry.count > 0) {
      const std::vector<std::string> texts = texts_for(entry, finding.form, decimals);
      row.insert(row.end(), texts.begin(), texts.end());
    }
    row.resize(table.columns.size(), "-");
  }
  return table;
}

std::string size_text(const Plan& plan) {
  const std::string seeds = fmt::format("{} seed{}", plan.seeds, plan.seeds == 1 ? "" : "s");
  return plan.combinations() == 1
             ? seeds
             : fmt::format("{} combinations x {} = {} runs", plan.combinations(), seeds, plan.runs());
}

std::string number_text(double number) {
  const bool is_long = std::abs(number) >= 1e5 && std::abs(number) < largest_in_full;
  return is_long ? fmt::format("{:.0f}", number) : fmt::format("{:.6g}", number + 0.0);
}

std::string percent_text(double share) {
  constexpr double slack = 1e-9;  // For sums of seconds.
  return share > 0 && share < 0.0005            ? "<0.1%"
         : share >= 0.9995 && share < 1 - slack ? ">99.9%"
                                                : fmt::format("{:.1f}%", share * 100);
}

std::string label_text(const std::string& text) { return text.empty() ? "\"\"" : core::printable(text); }

}  // namespace stance::sweep
