// The one file that includes nlohmann: its SAX events become a tree with positions.
#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>
#include <utility>

#include "core/report.hpp"
#include "core/text.hpp"
#include "syntax/decode.hpp"
#include "syntax/json.hpp"
#include "syntax/json_scan.hpp"

namespace stance::syntax {
namespace {

/// SAX gives no positions, so this follows the parser through the text, a token for each event.
class JsonTreeBuilder {
 public:
  JsonTreeBuilder(Document& document, const ScannedJson& scanned, core::Report& report)
      : document_(document), scanned_(scanned), report_(report) {}

  // The parser reads `007` or `nullx` as a value and something more. Stopping at it lets the error name all of it.
  bool null() {
    Json value;
    value.where = next_token();
    return value.where.length == 4 && add(value);
  }
  bool boolean(bool value) {
    const core::Location where = next_token();
    return where.length == (value ? 4U : 5U) && add(Json::of_boolean(where, value));
  }
  bool number_integer(std::int64_t value) { return add_integer(Json::of_integer(next_token(), value)); }
  bool number_unsigned(std::uint64_t value) {
    const bool fits = value <= static_cast<std::uint64_t>(std::numeric_limits<std::int64_t>::max());
    return fits ? number_integer(static_cast<std::int64_t>(value))
                : add_integer(Json::of_float(next_token(), static_cast<double>(value)));
  }
  bool number_float(double /*masked*/, const std::string& /*text*/) {
    const core::Location where = next_token();
    const std::optional<double> number = core::parse_float(core::text_at(where));
    if (!number && !report_.full()) {
      report_.error(where, "number-too-large",
                    "the number " + core::quote(core::text_at(where)) + " is too large for a float");
    }
    return add(Json::of_float(where, number.value_or(1)));
  }
  bool string(const std::string& text) {
    Json value = Json::of_string(next_token(), {});
    const std::string_view written = core::text_at(inside_quotes(value));
    const bool has_escapes = written.size() != text.size();
    return add(Json::of_string(value.where, has_escapes ? document_.store.text(text) : written));
  }
  static bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }

  bool start_object(std::size_t /*size*/) { return open(true); }
  bool start_array(std::size_t /*size*/) { return open(false); }
  bool key(const std::string& text) {
    JsonMember& member = open_.back().members[open_.back().count];
    member.key = text;
    member.where = next_token();
    passed(member.where, JsonStop::After::key);
    return true;
  }
  bool end_object() {
    const std::span<JsonMember> members = sort_members(open_.back().members.first(open_.back().count));
    return add(Json::of_members(close(), members));
  }
  bool end_array() {
    const std::span<Json> items = open_.back().items.first(open_.back().count);
    return add(Json::of_items(close(), items));
  }
  static bool parse_error(std::size_t /*at*/, const std::string& /*token*/, const std::exception& /*cause*/) {
    return false;
  }

  /// The parser takes a NUL for the end of the text.
  bool reached_end() const { return scanned_.text.find_first_not_of(' ', stop_.offset) == std::string::npos; }

  Diagnostic failure() {
    if (open_.size() > max_json_depth) {
      return core::diagnose(open_.back().where, "limit",
                            "JSON nests deeper here than the limit of " + std::to_string(max_json_depth));
    }
    stop_.opened = open_.empty() ? core::Location{} : open_.back().where;
    return explain_json_error(*document_.source, scanned_, stop_);
  }

 private:
  struct Open {
    core::Location where;
    bool is_object = false;
    std::span<Json> items;
    std::span<JsonMember> members;
    std::size_t count = 0;
  };

  core::Location next_token() const {
    const char* const text = scanned_.text.c_str();
    std::size_t begin = stop_.offset;
    while (text[begin] == ' ' || text[begin] == ',' || text[begin] == ':') {
      ++begin;
    }
    return {document_.source.get(), static_cast<std::uint32_t>(begin),
            static_cast<std::uint32_t>(json_token_end(scanned_.text, begin) - begin)};
  }

  void passed(core::Location token, JsonStop::After after) {
    stop_.offset = token.offset + token.length;
    stop_.after = after;
  }

  bool add(const Json& value) {
    passed(value.where, JsonStop::After::value);
    if (open_.empty()) {
      document_.root = value;
    } else {
      Open& parent = open_.back();
      (parent.is_object ? parent.members[parent.count].value : parent.items[parent.count]) = value;
      ++parent.count;
    }
    return true;
  }

  bool add_integer(const Json& value) {
    std::string_view digits = core::text_at(value.where);
    digits.remove_prefix(digits[0] == '-' ? 1 : 0);
    return (digits.size() == 1 || digits[0] != '0') && add(value);
  }

  bool open(bool is_object) {
    const std::size_t size = scanned_.sizes[opened_++];
    JsonStore& store = document_.store;
    open_.push_back({next_token(), is_object, store.items(is_object ? 0 : size), store.members(is_object ? size : 0)});
    passed(open_.back().where, JsonStop::After::opening);
    return open_.size() <= max_json_depth;
  }

  core::Location close() {
    core::Location whole = open_.back().where;
    whole.length = next_token().offset + 1 - whole.offset;
    open_.pop_back();
    return whole;
  }

  /// Keeps the first of equal keys.
  std::span<JsonMember> sort_members(std::span<JsonMember> members) {
    const auto before = [](const JsonMember& left, const JsonMember& right) {
      const int order = left.key.compare(right.key);
      return order != 0 ? order < 0 : left.where.offset < right.where.offset;
    };
    if (!std::is_sorted(members.begin(), members.end(), before)) {
      std::sort(members.begin(), members.end(), before);
    }
    std::size_t kept = 0;
    for (JsonMember& member : members) {
      if (kept == 0 || member.key != members[kept - 1].key) {
        std::swap(members[kept++], member);
      } else if (!report_.full()) {
        document_.dropped.push_back(member.value);
        report_.error(member.where, "repeated-key", "the key " + core::quote(member.key) + " is repeated",
                      "it first appears on line " + std::to_string(core::position_of(members[kept - 1].where).line));
      }
    }
    return members.first(kept);
  }

  Document& document_;
  const ScannedJson& scanned_;
  core::Report& report_;
  std::vector<Open> open_;
  std::size_t opened_ = 0;
  JsonStop stop_;
};

}  // namespace

Result<std::shared_ptr<const Document>> parse_json(std::string bytes, const std::string& path, std::size_t size_limit) {
  constexpr std::size_t mebibyte = std::size_t{1} << 20U;
  const std::size_t limit = std::min(size_limit, 2048 * mebibyte);
  if (bytes.size() > limit) {
    const std::string size =
        limit % mebibyte == 0 ? std::to_string(limit / mebibyte) + " MiB" : std::to_string(limit) + " bytes";
    return core::file_error(path, "limit", "the file's size is past the limit of " + size);
  }
  const auto source = decode(std::move(bytes), path);
  if (!source) {
    return source.error();
  }
  auto document = std::make_shared<Document>();
  document->source = *source;
  core::Report report;
  const ScannedJson scanned = scan_json(**source);
  JsonTreeBuilder builder(*document, scanned, report);
  const char* const text = scanned.text.data();
  if (!nlohmann::json::sax_parse(text, text + scanned.text.size(), &builder) || !builder.reached_end()) {
    report.add(builder.failure());
    return report.finish();
  }
  document->errors = report.finish().diagnostics;
  return std::shared_ptr<const Document>(std::move(document));
}

}  // namespace stance::syntax
