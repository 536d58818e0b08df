// Writes JSON as it goes.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "syntax/json.hpp"

namespace stance::syntax {

/// As in `writer.begin_object().member("tick", 3).key("active").begin_array().value("home").end().end().take()`.
class JsonWriter {
 public:
  enum class Layout : std::uint8_t { compact, indented };

  explicit JsonWriter(Layout layout = Layout::compact) : layout_(layout) {}

  /// A `compact` container stays on one line inside an indented one.
  JsonWriter& begin_object(Layout layout = Layout::indented) { return begin('{', '}', layout); }
  JsonWriter& begin_array(Layout layout = Layout::indented) { return begin('[', ']', layout); }
  /// Closes the innermost object or array.
  JsonWriter& end();
  JsonWriter& key(std::string_view name);

  JsonWriter& null() { return raw("null"); }
  /// Bytes that are not UTF-8 become U+FFFD.
  JsonWriter& value(std::string_view text);
  JsonWriter& value(const char* text) { return value(std::string_view(text)); }
  /// Reads back as a float with the same bits. JSON has no number for "nan", "inf" and "-inf", so they are strings.
  JsonWriter& value(double number);
  JsonWriter& value(const Json& tree);
  template <std::integral Integer>
  JsonWriter& value(Integer number) {
    if constexpr (std::is_same_v<Integer, bool>) {
      return raw(number ? "true" : "false");
    } else {
      return raw(std::to_string(number));
    }
  }
  /// One value that is JSON already.
  JsonWriter& raw(std::string_view json);

  template <class T>
  JsonWriter& member(std::string_view name, const T& content) {
    return key(name).value(content);
  }

  /// What has been written since the last take(), with no newline at the end. Writing may go on afterwards.
  std::string take();
  std::size_t size() const { return text_.size(); }

 private:
  struct Level {
    char closer = '}';
    bool indented = false;
    bool empty = true;
  };

  JsonWriter& begin(char opener, char closer, Layout layout);
  void separate();
  void new_line();

  Layout layout_;
  std::string text_;
  std::vector<Level> levels_;
  bool after_key_ = false;
};

/// Reads what JsonWriter::value(double) wrote.
std::optional<double> float_of(const Json& value);

}  // namespace stance::syntax
