#include "syntax/json.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/unicode.hpp"

namespace stance::syntax {
namespace {

char32_t hex_at(std::string_view raw, std::size_t at) {
  unsigned code = 0;
  if (at + 4 <= raw.size()) {
    std::from_chars(raw.data() + at, raw.data() + at + 4, code, 16);
  }
  return code;
}

/// Appends what the byte or escape at `at` stands for, and gives its length.
std::size_t unescape_one(std::string_view raw, std::size_t at, std::string& text) {
  if (raw[at] != '\\' || at + 1 == raw.size()) {
    text += raw[at];
    return 1;
  }
  if (raw[at + 1] != 'u') {
    const std::size_t known = std::string_view("bfnrt").find(raw[at + 1]);
    text += known == std::string_view::npos ? raw[at + 1] : "\b\f\n\r\t"[known];
    return 2;
  }
  const char32_t code = hex_at(raw, at + 2);
  const bool is_pair = code >= 0xD800 && code < 0xDC00;
  core::append_utf8(text, is_pair ? 0x10000 + ((code & 0x3FFU) << 10U) + (hex_at(raw, at + 8) & 0x3FFU) : code);
  return is_pair ? 12 : 6;
}

struct ByteRange {
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// Where a range of `text` lies in `original`, from which it differs by the params that were put in.
ByteRange range_before_params(std::string_view original, std::string_view text, ByteRange range) {
  const auto head = static_cast<std::size_t>(
      std::mismatch(text.begin(), text.end(), original.begin(), original.end()).first - text.begin());
  if (range.end <= head) {
    return range;
  }
  const auto common = static_cast<std::size_t>(
      std::mismatch(text.rbegin(), text.rend(), original.rbegin(), original.rend()).first - text.rbegin());
  const std::size_t tail = std::min(common, std::min(text.size(), original.size()) - head);
  const auto from_end = [&](std::size_t offset) { return original.size() - std::min(text.size() - offset, tail); };
  if (text.size() - range.begin <= tail) {
    return {from_end(range.begin), from_end(range.end)};
  }
  constexpr std::size_t longest_sought = 256;
  const std::string_view part = text.substr(range.begin, range.end - range.begin);
  const std::size_t found = part.size() <= longest_sought ? original.find(part, head) : std::string_view::npos;
  if (range.begin > head && found != std::string_view::npos) {
    return {found, found + part.size()};
  }
  return {std::min(range.begin, head), from_end(range.end)};
}

}  // namespace

std::span<const Json> Json::items() const {
  return kind == Kind::array ? std::span(data_.items, size_) : std::span<const Json>();
}

std::span<const JsonMember> Json::members() const {
  return kind == Kind::object ? std::span(data_.members, size_) : std::span<const JsonMember>();
}

const JsonMember* Json::member(std::string_view key) const {
  const std::span<const JsonMember> all = members();
  const auto found = std::lower_bound(
      all.begin(), all.end(), key, [](const JsonMember& each, std::string_view sought) { return each.key < sought; });
  return found != all.end() && found->key == key ? &*found : nullptr;
}

const Json* Json::find(std::string_view key) const {
  const JsonMember* found = member(key);
  return found != nullptr ? &found->value : nullptr;
}

std::optional<std::int64_t> Json::whole() const {
  if (kind == Kind::integer) {
    return data_.integer;
  }
  const double value = number();
  if (kind != Kind::floating || value != std::floor(value) || is_oversized_integer()) {
    return std::nullopt;
  }
  // Past 2^53 a double has lost digits that the text still has.
  const std::string_view written = core::text_at(where);
  std::int64_t exact = 0;
  const auto parsed = std::from_chars(written.data(), written.data() + written.size(), exact);
  if (parsed.ec == std::errc{} && static_cast<double>(exact) == value) {
    return exact;
  }
  return value >= -0x1p63 && value < 0x1p63 ? std::optional(static_cast<std::int64_t>(value)) : std::nullopt;
}

std::optional<std::uint64_t> Json::whole_unsigned() const {
  if (is_oversized_integer()) {
    const std::string_view written = core::text_at(where);
    std::uint64_t value = 0;
    const auto parsed = std::from_chars(written.data(), written.data() + written.size(), value);
    return parsed.ec == std::errc{} ? std::optional(value) : std::nullopt;
  }
  const std::optional<std::int64_t> value = whole();
  return value && *value >= 0 ? std::optional(static_cast<std::uint64_t>(*value)) : std::nullopt;
}

bool Json::is_oversized_integer() const {
  return kind == Kind::floating && std::abs(data_.floating) >= 0x1p63 &&
         core::text_at(where).find_first_of(".eE") == std::string_view::npos;
}

Json Json::make(core::Location at, Kind of_kind, std::size_t size) {
  Json made;
  made.where = at;
  made.kind = of_kind;
  made.size_ = static_cast<std::uint32_t>(size);
  return made;
}

Json Json::of_boolean(core::Location at, bool value) {
  Json made = make(at, Kind::boolean, 0);
  made.data_.integer = value ? 1 : 0;
  return made;
}

Json Json::of_integer(core::Location at, std::int64_t value) {
  Json made = make(at, Kind::integer, 0);
  made.data_.integer = value;
  return made;
}

Json Json::of_float(core::Location at, double value) {
  Json made = make(at, Kind::floating, 0);
  made.data_.floating = value;
  return made;
}

Json Json::of_string(core::Location at, std::string_view text) {
  Json made = make(at, Kind::string, text.size());
  made.data_.text = text.empty() ? "" : text.data();
  return made;
}

Json Json::of_items(core::Location at, std::span<const Json> values) {
  Json made = make(at, Kind::array, values.size());
  made.data_.items = values.data();
  return made;
}

Json Json::of_members(core::Location at, std::span<const JsonMember> sorted) {
  Json made = make(at, Kind::object, sorted.size());
  made.data_.members = sorted.data();
  return made;
}

std::string_view JsonStore::text(std::string_view original) {
  const std::span<char> copy = take(text_, original.size());
  std::copy(original.begin(), original.end(), copy.begin());
  return {copy.data(), copy.size()};
}

std::string_view describe(Json::Kind kind) {
  switch (kind) {
    case Json::Kind::null: return "null";
    case Json::Kind::boolean: return "a boolean";
    case Json::Kind::integer:
    case Json::Kind::floating: return "a number";
    case Json::Kind::string: return "a string";
    case Json::Kind::array: return "an array";
    case Json::Kind::object: break;
  }
  return "an object";
}

core::Location inside_quotes(const Json& value) {
  const core::Location whole = value.where;
  const bool quoted = value.kind == Json::Kind::string && whole.length >= 2;
  return quoted ? core::Location{whole.source, whole.offset + 1, whole.length - 2} : whole;
}

core::Location locate_in_string(core::Location written, std::string_view text, std::size_t begin, std::size_t end) {
  const std::string_view raw = core::text_at(written);
  ByteRange range{std::min({begin, end, text.size()}), std::min(end, text.size())};
  if (raw != text) {
    std::string decoded;
    std::vector<std::uint32_t> raw_offsets;
    for (std::size_t at = 0; at < raw.size();) {
      const std::size_t length = unescape_one(raw, at, decoded);
      raw_offsets.resize(decoded.size(), static_cast<std::uint32_t>(at));
      at += length;
    }
    raw_offsets.push_back(static_cast<std::uint32_t>(raw.size()));
    range = range_before_params(decoded, text, range);
    range = {raw_offsets[range.begin], raw_offsets[std::max(range.begin, range.end)]};
  }
  return {written.source, written.offset + static_cast<std::uint32_t>(range.begin),
          static_cast<std::uint32_t>(range.end - range.begin)};
}

}  // namespace stance::syntax
