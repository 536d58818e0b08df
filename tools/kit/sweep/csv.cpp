#include "kit/sweep/csv.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "core/text.hpp"
#include "core/value_text.hpp"
#include "kit/scenario/typed_value.hpp"

namespace stance::sweep {
namespace {

std::string_view without_leading_spaces(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(' '), text.size()));
}

bool reads_as_formula(std::string_view text) {
  // The last four are the full-width forms of the first, which some spreadsheets take for them.
  constexpr std::array<std::string_view, 11> openers{
      "=", "+", "-", "@", "\t", "\r", "\n", "\xEF\xBC\x9D", "\xEF\xBC\x8B", "\xEF\xBC\x8D", "\xEF\xBC\xA0"};
  return std::any_of(openers.begin(), openers.end(),
                     [&](std::string_view opener) { return without_leading_spaces(text).starts_with(opener); });
}

/// As 007, 1e5 and 3/4 do, or as a date.
bool reads_as_number(std::string_view text) {
  return text.find_first_of("0123456789") != std::string_view::npos &&
         text.find_first_not_of("0123456789 .,:/-+%eE") == std::string_view::npos &&
         !without_leading_spaces(text).starts_with('e') && !without_leading_spaces(text).starts_with('E');
}

/// An apostrophe in front tells a spreadsheet that it is text.
std::string text_field(std::string_view text) {
  std::string field = reads_as_formula(text) || reads_as_number(text) ? "'" : "";
  for (const char letter : text) {
    field.append(letter == '"' ? 2 : 1, letter);
  }
  // Where the comma is the decimal sign, spreadsheets split at semicolons.
  return field.find_first_of(",;\"\t\r\n") != std::string::npos ? '"' + field + '"' : field;
}

struct CellField {
  std::string operator()(const NoValue& /*none*/) const { return {}; }
  std::string operator()(bool truth) const { return truth ? "true" : "false"; }
  std::string operator()(std::int64_t number) const { return std::to_string(number); }
  std::string operator()(double number) const { return core::format_float(number); }
  std::string operator()(const std::string& text) const { return text_field(text); }
  std::string operator()(const Vector& vector) const {
    const auto& [x, y, z] = vector.components;
    return text_field(core::to_text(vector.size == 2 ? Value::vec2(x, y) : Value::vec3(x, y, z), {}));
  }
};

/// A number that was typed as 1/4 or 0x10 is written as a spreadsheet reads it.
std::string value_field(const std::string& text, core::Type type) {
  const std::optional<Value> number = core::is_number(type.kind) ? scenario::parse_number(text) : std::nullopt;
  return number ? core::to_text(*number, {}) : text_field(text);
}

/// No two columns have one name, also when what is varied is measured too.
std::string header_of(const Sweep& sweep) {
  std::set<std::string> taken{"seed", "passed"};
  const auto title = [&](std::string name, const char* mark) {
    while (!taken.insert(name).second) {
      name += mark;
    }
    return text_field(name);
  };
  std::string header;
  for (const Variation& variation : sweep.plan().variations) {
    header += title(variation.name, " (varied)") + ",";
  }
  header += "seed,passed";
  for (const Measure& measure : sweep.measures()) {
    header += "," + title(measure.text, " (measured)");
  }
  return header + "\r\n";
}

}  // namespace

std::string to_csv(const Sweep& sweep, const Results& results) {
  const Plan& plan = sweep.plan();
  std::string csv = header_of(sweep);
  for (std::size_t combination = 0, run = 0; combination < plan.combinations(); ++combination) {
    std::string values;
    for (std::size_t index = 0; index < plan.variations.size(); ++index) {
      values += value_field(plan.value(combination, index), plan.variations[index].type) + ",";
    }
    for (std::size_t seed = 0; seed < plan.seeds; ++seed, ++run) {
      csv.append(values).append(std::to_string(seed)).append(results.passed[run] != 0 ? ",true" : ",false");
      for (const std::vector<Cell>& cells : results.cells) {
        csv.append(",").append(std::visit(CellField(), cells[run]));
      }
      csv += "\r\n";
    }
  }
  return csv;
}

}  // namespace stance::sweep
