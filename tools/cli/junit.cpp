#include "cli/junit.hpp"

#include <cmath>

#include "core/text.hpp"
#include "kit/wording/markup.hpp"

namespace stance::cli {
namespace {

using wording::xml_escaped;

std::string attribute(const char* name, std::string_view value) {
  return std::string(" ") + name + "=\"" + xml_escaped(value) + "\"";
}

std::string time_attribute(double seconds) {
  return attribute("time", core::format_float(std::round(seconds * 1000) / 1000));
}

}  // namespace

std::string to_junit(const std::vector<TestResult>& results) {
  std::string cases;
  std::size_t failures = 0;
  std::size_t errors = 0;
  double seconds = 0;
  for (const TestResult& result : results) {
    seconds += result.seconds;
    cases += "    <testcase classname=\"stance\"" + attribute("name", result.path) + attribute("file", result.path) +
             time_attribute(result.seconds);
    if (result.problem.empty()) {
      cases += "/>\n";
      continue;
    }
    ++(result.ran ? failures : errors);
    const std::string element = result.ran ? "failure" : "error";
    cases += ">\n      <" + element + attribute("message", result.problem) + ">" + xml_escaped(result.details) + "</" +
             element + ">\n    </testcase>\n";
  }
  const std::string totals = attribute("name", "stance") + attribute("tests", std::to_string(results.size())) +
                             attribute("failures", std::to_string(failures)) +
                             attribute("errors", std::to_string(errors)) + time_attribute(seconds);
  return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites" + totals + ">\n  <testsuite" + totals + ">\n" +
         cases + "  </testsuite>\n</testsuites>\n";
}

}  // namespace stance::cli
