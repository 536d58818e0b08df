// JSON values that know where they stand in their file.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/source.hpp"
#include "stance/result.hpp"

namespace stance::syntax {

struct JsonMember;

struct Json {
  enum class Kind : std::uint8_t { null, boolean, integer, floating, string, array, object };

  Kind kind = Kind::null;
  core::Location where;

  bool boolean() const;
  std::int64_t integer() const;
  /// Of an integer too.
  double number() const;
  std::string_view string() const;
  /// Empty for a value of another kind.
  const std::vector<Json>& items() const;
  /// Sorted by key, each key once.
  const std::vector<JsonMember>& members() const;
  const Json* find(std::string_view key) const;
};

struct JsonMember {
  std::string key;
  core::Location where;
  Json value;
};

struct Document {
  std::shared_ptr<const core::Source> source;
  Json root;
  std::vector<Diagnostic> errors;  ///< Those that leave the tree usable, such as a repeated key.
};

/// Decodes and parses a file's bytes. `path` is for diagnostics.
Result<std::shared_ptr<const Document>> parse_json(std::string bytes, const std::string& path);

}  // namespace stance::syntax
