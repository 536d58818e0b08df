#include "kit/sweep/summary.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>

namespace stance::sweep {
namespace {

void fill_share(Entry& entry) {
  entry.spread.mean = static_cast<double>(entry.hits) / static_cast<double>(entry.count);
  entry.spread.interval = interval_of_share(entry.hits, entry.count);
}

std::optional<double> number_in(const Cell& cell, std::size_t axis) {
  if (const auto* const whole = std::get_if<std::int64_t>(&cell)) {
    return static_cast<double>(*whole);
  }
  if (const auto* const vector = std::get_if<Vector>(&cell)) {
    return vector->components[axis];
  }
  const auto* const number = std::get_if<double>(&cell);
  return number != nullptr ? std::optional(*number) : std::nullopt;
}

/// `numbers` gets those that the cells have.
Entry entry_of(std::span<const Cell> cells, Form form, std::size_t axis, std::vector<double>& numbers) {
  Entry entry;
  std::map<std::string, double> counts;
  numbers.clear();
  for (const Cell& cell : cells) {
    if (const auto* const truth = std::get_if<bool>(&cell); truth != nullptr && form == Form::share) {
      entry.hits += *truth ? 1 : 0;
    } else if (const auto* const text = std::get_if<std::string>(&cell); text != nullptr && form == Form::counts) {
      ++counts[*text];
    } else if (const std::optional<double> number = number_in(cell, axis); number && form == Form::number) {
      numbers.push_back(*number);
    } else if (entry.missing++ == 0) {
      const auto* const none = std::get_if<NoValue>(&cell);
      entry.cause = none != nullptr ? none->cause : "a reload has changed its type";
    }
  }
  entry.count = cells.size() - entry.missing;
  entry.whole = static_cast<double>(entry.count);
  entry.parts = largest_first(counts);
  if (!numbers.empty()) {
    entry.spread = spread_of(numbers);
  } else if (form == Form::share && entry.count > 0) {
    fill_share(entry);
  }
  return entry;
}

Finding finding_of(const Plan& plan, const Measure& measure, std::span<const Cell> cells, std::size_t axis) {
  const bool is_vector = core::is_vector(measure.kind);
  Finding finding{measure.text + (is_vector ? std::string(" (") + "xyz"[axis] + ")" : ""),
                  measure.kind == core::Kind::boolean          ? Form::share
                  : is_vector || core::is_number(measure.kind) ? Form::number
                                                               : Form::counts};
  std::vector<double> numbers;
  for (std::size_t first = 0; first < cells.size(); first += plan.seeds) {
    finding.entries.push_back(entry_of(cells.subspan(first, plan.seeds), finding.form, axis, numbers));
  }
  if (finding.entries.size() == 1) {
    finding.sample = std::move(numbers);
  }
  return finding;
}

std::vector<Finding> findings_of(const Plan& plan, const std::vector<StateTimes>& times) {
  std::set<std::string> titles;
  for (const StateTimes& layers : times) {
    for (const auto& layer : layers) {
      titles.insert(layer.first);
    }
  }
  std::vector<Finding> findings;
  for (const std::string& title : titles) {
    findings.push_back({title, Form::times});
    for (const StateTimes& layers : times) {
      Entry& entry = findings.back().entries.emplace_back();
      if (const auto found = layers.find(title); found != layers.end()) {
        entry.count = plan.seeds;
        entry.whole = found->second.whole;
        entry.parts = largest_first(found->second.seconds);
      }
    }
  }
  return findings;
}

}  // namespace

std::vector<Part> largest_first(const std::map<std::string, double>& amounts) {
  std::vector<Part> parts;
  for (const auto& [label, amount] : amounts) {
    parts.push_back({label, amount});
  }
  std::stable_sort(parts.begin(), parts.end(), [](const Part& a, const Part& b) { return a.amount > b.amount; });
  return parts;
}

Summary summarise(const Sweep& sweep, const Results& results) {
  const Plan& plan = sweep.plan();
  Summary summary{{"passed", Form::share}, {}, findings_of(plan, results.times)};
  for (std::size_t first = 0; first < plan.runs(); first += plan.seeds) {
    const auto passed = std::span(results.passed).subspan(first, plan.seeds);
    Entry& entry = summary.passed.entries.emplace_back();
    entry.count = plan.seeds;
    entry.hits = static_cast<std::size_t>(std::count(passed.begin(), passed.end(), 1));
    fill_share(entry);
  }
  for (std::size_t index = 0; index < sweep.measures().size(); ++index) {
    const Measure& measure = sweep.measures()[index];
    for (std::size_t axis = 0; axis < core::width_of(measure.kind); ++axis) {
      summary.measures.push_back(finding_of(plan, measure, results.cells[index], axis));
    }
  }
  return summary;
}

}  // namespace stance::sweep
