// New JSON from old: merge patches, and copies of a file with its params put in.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string_view>

#include "core/report.hpp"
#include "syntax/json.hpp"

namespace stance::model {

/// Holds what is made to the limits of a file, counted as JSON without blanks. It reports the first excess.
class SizeBudget {
 public:
  explicit SizeBudget(core::Report& report) : report_(&report) {}

  // Each says whether the budget still holds.
  bool spend(std::size_t bytes, core::Location where);
  /// For a whole value that stands inside `depth` arrays and objects.
  bool weigh(const syntax::Json& value, std::size_t depth);

  bool spent() const { return spent_; }

 private:
  core::Report* report_;
  std::size_t left_ = core::max_file_size;
  bool spent_ = false;
};

/// RFC 7386. The result shares what it can with both.
syntax::Json merge_patch(const syntax::Json& base, const syntax::Json& patch, syntax::JsonStore& store,
                         SizeBudget& budget);

syntax::Json without(const syntax::Json& object, std::initializer_list<std::string_view> keys,
                     syntax::JsonStore& store);
syntax::Json replace_member(const syntax::Json& object, std::string_view key, const syntax::Json& value,
                            syntax::JsonStore& store);

/// A copy of `file` whose places are in `way`. With `params`, each `@name` is replaced. Nothing after an error.
std::optional<syntax::Json> instantiate(const syntax::Json& file, const core::Source& way, const syntax::Json* params,
                                        syntax::JsonStore& store, SizeBudget& budget, core::Report& report);

}  // namespace stance::model
