#include "kit/sweep/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include "core/text.hpp"
#include "kit/scenario/calls.hpp"
#include "kit/scenario/typed_value.hpp"

namespace stance::sweep {
namespace {

struct Range {
  Value from;
  Value to;
  std::optional<Value> step;
};

/// Nothing if the text is not of the form FROM..TO or FROM..TO:STEP.
std::optional<Range> parse_range(std::string_view text) {
  const std::size_t dots = text.find("..");
  if (dots == std::string_view::npos) {
    return std::nullopt;
  }
  const std::string_view rest = text.substr(dots + 2);
  const std::size_t colon = rest.find(':');
  const std::optional<Value> from = scenario::parse_number(text.substr(0, dots));
  const std::optional<Value> to = scenario::parse_number(rest.substr(0, colon));
  const std::optional<Value> step =
      colon != std::string_view::npos ? scenario::parse_number(rest.substr(colon + 1)) : std::nullopt;
  return from && to && (step || colon == std::string_view::npos) ? std::optional(Range{*from, *to, step})
                                                                 : std::nullopt;
}

// These two stop just past the limit on values.

void add_ints(std::int64_t from, std::int64_t to, std::int64_t step, std::vector<std::string>& values) {
  const core::Word steps = (core::from_int(to) - core::from_int(from)) / core::from_int(step);
  for (core::Word taken = 0; taken <= steps && values.size() <= max_values; ++taken) {
    values.push_back(std::to_string(core::as_int(core::from_int(from) + taken * core::from_int(step))));
  }
}

void add_floats(double from, double to, double step, std::vector<std::string>& values) {
  // Rounding away the last digits of the larger end makes 0.1 + 2 * 0.1 come out as 0.3.
  constexpr int kept_digits = 14;
  const double size = std::max({std::abs(from), std::abs(to), 1e-300});
  const int decimals = std::max(0, kept_digits - static_cast<int>(std::ceil(std::log10(size))));
  const auto rounded = [&](double number) {
    return core::parse_float(fmt::format("{:.{}f}", number, decimals)).value_or(number) + 0.0;  // Never -0.
  };
  for (int taken = 0; values.size() <= max_values && rounded(from + taken * step) <= rounded(to); ++taken) {
    values.push_back(core::format_float(rounded(from + taken * step)));
  }
}

Result<> add_range(const Range& range, const std::string& text, Variation& variation) {
  const auto is_int = [](const Value& number) { return number.kind() == Value::Kind::integer; };
  const auto is_whole = [](const Value& number) { return std::floor(number.as_float()) == number.as_float(); };
  const auto refuse = [&](const char* cause, const char* help) {
    return bad_option("--vary", variation.name, "the range " + core::quote(text) + " " + cause, help);
  };
  const Value step = range.step.value_or(Value(1));
  const bool are_ints = is_int(range.from) && is_int(range.to) && is_int(step);
  if (are_ints ? range.to.as_int() < range.from.as_int() : range.to.as_float() < range.from.as_float()) {
    return refuse("falls, so it is empty", "write the lower end first");
  }
  if (step.as_float() <= 0) {
    return refuse("never reaches its end", "the step must be above 0");
  }
  if (!range.step && !(is_whole(range.from) && is_whole(range.to))) {
    return refuse("needs a step", "write FROM..TO:STEP, as in 0.5..2:0.25");
  }
  if (are_ints) {
    add_ints(range.from.as_int(), range.to.as_int(), step.as_int(), variation.values);
  } else {
    add_floats(range.from.as_float(), range.to.as_float(), step.as_float(), variation.values);
  }
  return {};
}

Result<Variation> parse_variation(const std::string& text) {
  const std::size_t equals = scenario::find_equals(text);
  if (equals == std::string::npos || equals == 0) {
    return core::refusal(scenario::wrong_call_code, "--vary takes NAME=VALUES, not " + core::quote(text),
                         "write speed=1,2,5 or speed=1..9:2");
  }
  Variation variation{text.substr(0, equals), {}};
  const auto refuse = [&](const std::string& cause, const char* help) {
    return bad_option("--vary", variation.name, cause, help);
  };
  const std::string listed = text.substr(equals + 1);
  const Value items = scenario::parse_typed_value("[" + listed + "]", core::list_of({core::Kind::string}));
  if (items.kind() != Value::Kind::list) {
    return refuse(core::quote(listed) + " is not a list of values",
                  "put one comma between values, and double quotes around text that is empty or has a comma or a "
                  "bracket");
  }
  for (const Value& item : items.as_list()) {
    const std::string& value = item.as_string();
    const std::optional<Range> range = parse_range(value);
    if (!range || listed.find('"' + value + '"') != std::string::npos) {
      variation.values.push_back(value);
    } else if (const Result<> added = add_range(*range, value, variation); !added) {
      return added.error();
    }
    if (variation.values.size() > max_values) {
      return refuse("this is past the limit of 1,000 values for a name", "take a larger step: FROM..TO:STEP");
    }
  }
  if (variation.values.empty()) {
    return refuse("there are no values", "write speed=1,2,5 or speed=1..9:2");
  }
  std::set<std::string_view> seen;
  for (const std::string& value : variation.values) {
    if (!seen.insert(value).second) {
      return refuse("the value " + core::quote(value) + " comes twice", "");
    }
  }
  return variation;
}

}  // namespace

std::size_t Plan::combinations() const {
  std::size_t count = 1;
  for (const Variation& variation : variations) {
    count *= variation.values.size();
  }
  return count;
}

std::size_t Plan::place(std::size_t combination, std::size_t variation) const {
  for (std::size_t inner = variation + 1; inner < variations.size(); ++inner) {
    combination /= variations[inner].values.size();
  }
  return combination % variations[variation].values.size();
}

std::vector<std::string> Plan::settings(std::size_t combination) const {
  std::vector<std::string> all;
  for (std::size_t index = 0; index < variations.size(); ++index) {
    all.push_back(variations[index].setting(place(combination, index)));
  }
  return all;
}

Result<Plan> make_plan(const std::vector<std::string>& texts, std::uint64_t seeds) {
  Plan plan;
  Error errors;
  for (const std::string& text : texts) {
    Result<Variation> variation = parse_variation(text);
    if (variation && core::find_named(plan.variations, variation->name) != nullptr) {
      variation = bad_option("--vary", variation->name, "this name is varied twice", "list all its values in one");
    }
    if (!variation) {
      errors.diagnostics.push_back(variation.error().diagnostics.front());
      continue;
    }
    plan.variations.push_back(std::move(*variation));
    if (plan.combinations() > max_combinations) {
      return bad_option("--vary", plan.variations.back().name,
                        fmt::format("this makes {} combinations, and the limit is 10,000", plan.combinations()),
                        "vary fewer names at once, or take larger steps");
    }
  }
  if (!errors.diagnostics.empty()) {
    return errors;
  }
  if (const std::size_t most = max_runs / plan.combinations(); seeds == 0 || seeds > most) {
    return bad_option("--seeds", std::to_string(seeds), "a sweep has from 1 to 1,000,000 runs",
                      fmt::format("with these values, there is room for {} seeds", most));
  }
  plan.seeds = static_cast<std::size_t>(seeds);
  return plan;
}

Error bad_option(const std::string& option, const std::string& subject, const std::string& cause,
                 const std::string& help) {
  return core::refusal(scenario::wrong_call_code, option + " " + core::printable(subject) + ": " + cause, help);
}

}  // namespace stance::sweep
