#include "core/text.hpp"
#include "syntax/expression.hpp"

#include <charconv>

namespace stance::syntax {
namespace {

/// The `}` that ends a value, which a quoted text in it may not do.
std::size_t find_closing_brace(std::string_view text, std::size_t from) {
  bool quoted = false;
  for (std::size_t at = from; at < text.size(); ++at) {
    quoted = quoted != (text[at] == '\'');
    if (text[at] == '}' && !quoted) {
      return at;
    }
  }
  return std::string_view::npos;
}

}  // namespace

std::optional<core::HoleFormat> parse_hole_format(const Snippet& format, core::Report& report) {
  using Style = core::HoleFormat::Style;
  const std::string_view text = format.text().substr(0, format.text().find_last_not_of(' ') + 1);
  const bool has_decimals = text.starts_with('.') && text.ends_with('f');
  const std::string_view digits = has_decimals                               ? text.substr(1, text.size() - 2)
                                  : text.starts_with('0') && text.size() > 1 ? text.substr(1)
                                                                             : "";
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string_view::npos) {
    report.error(format.where(), "expression-syntax", core::quote(text) + " is not a format",
                 "write {x:.2f} for two decimals, or {n:03} for an int with zeros in front");
    return std::nullopt;
  }
  std::uint8_t count = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), count).ec != std::errc{} ||
      count > (has_decimals ? 17 : 20)) {
    report.error(format.where(), "limit",
                 has_decimals ? "a format is limited to 17 decimals" : "a format is limited to a width of 20");
    return std::nullopt;
  }
  return core::HoleFormat{has_decimals ? Style::decimals : Style::padded, count};
}

LogText split_log_text(const Snippet& snippet, core::Report& report) {
  const std::string_view text = snippet.text();
  LogText split{{""}, {}};
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char byte = text[at];
    const bool is_brace = byte == '{' || byte == '}';
    if (!is_brace || (at + 1 < text.size() && text[at + 1] == byte)) {
      split.texts.back() += byte;
      at += is_brace ? 1 : 0;
      continue;
    }
    const std::size_t close = byte == '{' ? find_closing_brace(text, at + 1) : std::string_view::npos;
    if (close == std::string_view::npos) {
      report.error(snippet.locate(at, at + 1), "expression-syntax",
                   byte == '{' ? "this '{' is never closed" : "this '}' closes nothing",
                   "a value goes in { }; for a brace itself, write " + std::string(2, byte));
      break;
    }
    if (split.values.size() == max_operations) {
      report.error(snippet.where(), "limit", "this text is past the limit of 10,000 values");
      break;
    }
    split.values.push_back(snippet.part(at + 1, close));
    split.texts.emplace_back();
    at = close;
  }
  return split;
}

}  // namespace stance::syntax
