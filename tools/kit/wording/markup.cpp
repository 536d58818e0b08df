#include "kit/wording/markup.hpp"

#include "core/unicode.hpp"

namespace stance::wording {

std::string xml_escaped(std::string_view text) {
  std::string escaped;
  while (!text.empty()) {
    const core::CodePoint point = core::first_code_point(text);
    const char32_t value = point.value;
    const bool is_control = value < U' ' && value != U'\n' && value != U'\t';
    if (!point.valid || is_control || value == 0xFFFE || value == 0xFFFF) {
      core::append_utf8(escaped, 0xFFFD);
    } else if (value == U'&' || value == U'<' || value == U'>' || value == U'"') {
      escaped += value == U'&' ? "&amp;" : value == U'<' ? "&lt;" : value == U'>' ? "&gt;" : "&quot;";
    } else {
      escaped += text.substr(0, point.size);
    }
    text.remove_prefix(point.size);
  }
  return escaped;
}

}  // namespace stance::wording
