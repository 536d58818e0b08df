// Each file in cases/ has exactly the errors that it marks, as in `// error CODE: words of the message or help`.
// Marks in cases/parts/ count for the files that lead there.
#include <algorithm>
#include <filesystem>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "model/loading.hpp"
#include "support/catch.hpp"

namespace stance::model::testing {
namespace {

struct Mark {
  std::string file;
  std::uint32_t line = 0;
  std::string code;
  std::string words;
};

void add_marks(const std::string& path, const std::string& text, std::vector<Mark>& marks) {
  const std::string lead = "// error ";
  std::istringstream lines(text);
  std::uint32_t number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    if (const std::size_t begin = line.find(lead); begin != std::string::npos) {
      const std::string mark = line.substr(begin + lead.size());
      const std::size_t colon = mark.find(": ");
      marks.push_back({path, number, mark.substr(0, colon), colon == std::string::npos ? "" : mark.substr(colon + 2)});
    }
  }
}

/// A line for each error that is not marked, and for each mark that has no error.
std::string surprises_in(const std::string& path) {
  std::vector<Mark> marks;
  const ReadFile read = [&](const std::string& wanted) {
    Result<std::string> text = core::read_file(wanted);
    add_marks(wanted, text ? *text : "", marks);
    return text;
  };
  const Result<Loaded> loaded = load(test_library(), {{.path = path}}, read);
  std::string surprises;
  for (const Diagnostic& error : loaded.error().diagnostics) {
    std::string said = error.message + " " + error.help;
    for (const std::string& note : error.notes) {
      said += " " + note;
    }
    const auto mark = std::find_if(marks.begin(), marks.end(), [&](const Mark& each) {
      return each.file == error.file && each.line == error.line && each.code == error.code &&
             said.find(each.words) != std::string::npos;
    });
    if (mark == marks.end()) {
      surprises += to_string(error);
    } else {
      marks.erase(mark);
    }
  }
  for (const Mark& mark : marks) {
    surprises += mark.file + ":" + std::to_string(mark.line) + ": no " + mark.code + " " + mark.words + "\n";
  }
  return surprises;
}

}  // namespace

TEST_CASE("each case has the errors that it marks") {
  std::set<std::string> paths;
  for (const auto& entry :
       std::filesystem::directory_iterator(core::to_native(STANCE_SOURCE_DIR "/tests/model/cases"))) {
    if (entry.is_regular_file()) {
      paths.insert(core::from_native(entry.path()));
    }
  }
  REQUIRE(paths.size() > 10);
  for (const std::string& path : paths) {
    const std::string surprises = surprises_in(path);
    INFO(surprises);
    CHECK(surprises.empty());
  }
}

}  // namespace stance::model::testing
