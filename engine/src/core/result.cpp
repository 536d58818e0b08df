#include "stance/result.hpp"

#include <algorithm>
#include <ostream>
#include <stdexcept>
#include <string_view>

#include "core/text.hpp"
#include "core/unicode.hpp"

namespace stance {
namespace {

class DiagnosticPrinter {
 public:
  DiagnosticPrinter(const Diagnostic& diagnostic, bool colour)
      : diagnostic_(diagnostic),
        colour_(colour),
        accent_(diagnostic.severity == Severity::error ? "1;31" : "1;33"),
        gutter_(std::max<std::size_t>(std::to_string(diagnostic.line).size(), 5), ' ') {}

  std::string print() const {
    std::string text = headline();
    if (!diagnostic_.excerpt.empty()) {
      text += excerpt();
    } else if (!diagnostic_.help.empty()) {
      text += footnote("help", diagnostic_.help);
    }
    for (const std::string& note : diagnostic_.notes) {
      text += footnote("note", note);
    }
    return text;
  }

 private:
  std::string paint(const std::string& style, const std::string& text) const {
    return colour_ ? "\x1b[" + style + "m" + text + "\x1b[0m" : text;
  }

  std::string headline() const {
    std::string place = core::printable(diagnostic_.file);
    if (diagnostic_.line != 0) {
      place += ":" + std::to_string(diagnostic_.line);
      place += diagnostic_.column != 0 ? ":" + std::to_string(diagnostic_.column) : "";
    }
    std::string label = diagnostic_.severity == Severity::error ? "error" : "warning";
    label += diagnostic_.code.empty() ? "" : "[" + core::printable(diagnostic_.code) + "]";
    return (place.empty() ? "" : paint("1", place + ":") + " ") + paint(accent_, label + ":") + " " +
           paint("1", core::printable(diagnostic_.message)) + "\n";
  }

  std::string excerpt() const {
    const std::string_view line = diagnostic_.excerpt;
    const std::size_t begin = std::min<std::size_t>(diagnostic_.mark_begin, line.size());
    const std::size_t end = std::clamp<std::size_t>(diagnostic_.mark_end, begin, line.size());
    const std::string number = std::to_string(diagnostic_.line);
    const std::string indent(core::display_width(line.substr(0, begin)), ' ');
    const std::string carets(std::max<std::size_t>(core::display_width(line.substr(begin, end - begin)), 1), '^');
    const std::string help = diagnostic_.help.empty() ? "" : " " + core::printable(diagnostic_.help);
    return paint("34", gutter_.substr(number.size()) + number + " |") + " " + core::printable(line) + "\n" +
           paint("34", gutter_ + " |") + " " + indent + paint(accent_, carets + help) + "\n";
  }

  std::string footnote(const std::string& label, const std::string& text) const {
    return paint("34", gutter_ + " =") + " " + paint("1", label + ":") + " " + core::printable(text) + "\n";
  }

  const Diagnostic& diagnostic_;
  bool colour_;
  std::string accent_;
  std::string gutter_;
};

}  // namespace

std::string to_string(const Diagnostic& diagnostic, bool colour) {
  return DiagnosticPrinter(diagnostic, colour).print();
}

std::string to_string(const Error& error, bool colour) {
  std::string text;
  for (const Diagnostic& diagnostic : error.diagnostics) {
    text += to_string(diagnostic, colour);
  }
  return text;
}

std::ostream& operator<<(std::ostream& stream, const Error& error) { return stream << to_string(error); }

void detail::throw_unchecked(const Error& error) { throw std::runtime_error(to_string(error)); }

}  // namespace stance
