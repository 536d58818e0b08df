#include "kit/scenario/output_files.hpp"

#include <filesystem>
#include <system_error>

#include "core/files.hpp"
#include "core/source.hpp"

namespace stance::scenario {
namespace {

std::string without_blanks(std::string text) {
  std::erase_if(text, [](char letter) { return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n'; });
  return text;
}

struct Recognition {
  const char* wanted = "";
  bool matches = false;
};

/// `head` is how the file begins, without its blanks.
Recognition recognise(std::string_view head, OutputKind kind) {
  const auto is_xml_with = [&](std::string_view tag) {
    return head.starts_with('<') && head.find(tag) != std::string_view::npos;
  };
  switch (kind) {
    case OutputKind::recording: return {"a recording", head.starts_with(R"({"stance":"recording")")};
    case OutputKind::save: return {"a save", head.starts_with(R"({"stance":"save")")};
    case OutputKind::test_report: return {"a JUnit report", is_xml_with("<testsuite")};
    case OutputKind::picture:
      return {"a picture of a machine",
              head.starts_with("digraphmachine{") || is_xml_with("<title>machine</title>") ||
                  (head.starts_with("flowchart") && head.find("classDefdot") != std::string_view::npos)};
    case OutputKind::sweep_rows:
      return {"a sweep's CSV", head.starts_with("seed,passed") ||
                                   (!head.starts_with('{') && head.find(",seed,passed") != std::string_view::npos)};
    case OutputKind::sweep_page: return {"a sweep's page", is_xml_with(R"(name="generator"content="stancesweep")")};
    case OutputKind::counterexample: break;
  }
  return {"a counterexample", head.starts_with(R"({"note":")" + without_blanks(std::string(counterexample_note)))};
}

}  // namespace

Result<> check_output(const std::string& path, OutputKind kind) {
  constexpr std::size_t head_size = 2048;
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(core::to_native(path), ignored)) {
    return {};
  }
  const Result<std::string> head = core::read_file(path, head_size);
  const Recognition found = recognise(head ? without_blanks(*head) : "", kind);
  if (found.matches || (head && head->empty())) {
    return {};
  }
  return core::file_error(path, "unwritable-file",
                          std::string("this file is not ") + found.wanted + ", so it is not replaced by one",
                          "write to another path, or delete the file first");
}

}  // namespace stance::scenario
