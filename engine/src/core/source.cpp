#include "core/source.hpp"

#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "core/unicode.hpp"

namespace stance::core {
namespace {

// How much of a long line an excerpt shows, in bytes.
constexpr std::size_t excerpt_lead = 100;
constexpr std::size_t excerpt_mark = 80;
constexpr std::size_t excerpt_tail = 60;

bool is_line_end(char byte) { return byte == '\n' || byte == '\r'; }

/// The end of the line, or of the last whole code point within `most` bytes.
std::size_t reach_forward(std::string_view text, std::size_t from, std::size_t most) {
  std::size_t end = from;
  while (end < text.size() && !is_line_end(text[end]) && end - from < most) {
    end += first_code_point(text.substr(end)).size;
  }
  return end;
}

std::string excerpt_part(std::string_view text, std::size_t begin, std::size_t end) {
  std::string part(text.substr(begin, end - begin));
  std::replace(part.begin(), part.end(), '\t', ' ');
  return printable(part);
}

void add_excerpt(Diagnostic& diagnostic, Location where) {
  const std::string_view text = where.source->text();
  const std::size_t mark = std::min<std::size_t>(where.offset, text.size());
  std::size_t begin = mark;
  while (begin > 0 && !is_line_end(text[begin - 1]) && mark - begin < excerpt_lead) {
    --begin;
  }
  const bool cut_before = begin > 0 && !is_line_end(text[begin - 1]);
  while (cut_before && begin < mark && is_continuation(text[begin])) {
    ++begin;
  }
  const std::size_t mark_end = reach_forward(text, mark, std::min<std::size_t>(where.length, excerpt_mark));
  const std::size_t end = reach_forward(text, mark_end, excerpt_tail);

  std::string& excerpt = diagnostic.excerpt;
  excerpt = (cut_before ? "..." : "") + excerpt_part(text, begin, mark);
  diagnostic.mark_begin = static_cast<std::uint32_t>(excerpt.size());
  excerpt += excerpt_part(text, mark, mark_end);
  diagnostic.mark_end = static_cast<std::uint32_t>(excerpt.size());
  excerpt += excerpt_part(text, mark_end, end) + (end < text.size() && !is_line_end(text[end]) ? "..." : "");
}

void add_way(Diagnostic& diagnostic, const Source& source) {
  constexpr std::size_t most_notes = 10;
  for (const Source* inner = &source; inner->reached_from().source != nullptr; inner = inner->reached_from().source) {
    const Position from = position_of(inner->reached_from());
    if (diagnostic.notes.size() == most_notes) {
      diagnostic.notes.pop_back();  // The outermost says more than one from the middle.
      diagnostic.notes.back() = "...";
    }
    diagnostic.notes.push_back(std::string(inner->how_reached()) + " from " + std::string(from.file) + ":" +
                               std::to_string(from.line) + ":" + std::to_string(from.column));
  }
}

}  // namespace

Source::Source(std::string path, std::string text) {
  File file{std::move(path), std::move(text), {Mark{}}};
  file.marks.reserve(file.text.size() / mark_spacing + 1);
  for (std::size_t end = mark_spacing; end <= file.text.size(); end += mark_spacing) {
    file.marks.push_back(advance(file.marks.back(), file.text, end - mark_spacing, end));
  }
  file_ = std::make_shared<const File>(std::move(file));
}

Source::Source(const Source& file, Location from, std::string_view how)
    : file_(file.file_), reached_from_(from), how_reached_(how) {}

Source::Mark Source::advance(Mark mark, const std::string& text, std::size_t begin, std::size_t end) {
  const char* const bytes = text.c_str();
  for (std::size_t at = begin; at < end; ++at) {
    if (bytes[at] == '\n' || (bytes[at] == '\r' && bytes[at + 1] != '\n')) {
      mark = {mark.line + 1, 1};
    } else if (!is_continuation(bytes[at])) {
      ++mark.column;
    }
  }
  return mark;
}

Position Source::position(std::uint32_t offset) const {
  const std::size_t end = std::min<std::size_t>(offset, text().size());
  const Mark mark = advance(file_->marks[end / mark_spacing], text(), end - end % mark_spacing, end);
  return {path(), mark.line, mark.column};
}

Position position_of(Location where) {
  return where.source != nullptr ? where.source->position(where.offset) : Position{};
}

std::string_view text_at(Location where) {
  if (where.source == nullptr || where.offset > where.source->text().size()) {
    return {};
  }
  return std::string_view(where.source->text()).substr(where.offset, where.length);
}

Diagnostic diagnose(Location where, std::string code, std::string message, std::string help, Severity severity) {
  const Position position = position_of(where);
  Diagnostic diagnostic{severity,      std::move(code), std::move(message), std::string(position.file),
                        position.line, position.column, std::move(help)};
  if (where.source != nullptr) {
    add_excerpt(diagnostic, where);
    add_way(diagnostic, *where.source);
  }
  return diagnostic;
}

Error refusal(std::string code, std::string message, std::string help) {
  return {{diagnose({}, std::move(code), std::move(message), std::move(help))}};
}

Error file_error(std::string path, std::string code, std::string message, std::string help) {
  Error error = refusal(std::move(code), std::move(message), std::move(help));
  error.diagnostics.front().file = std::move(path);
  return error;
}

}  // namespace stance::core
