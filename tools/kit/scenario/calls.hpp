// Keys of a `set` that are calls, such as "ann.can_see(hero)": they give a stand-in's answer for those arguments.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "kit/scenario/scenario.hpp"
#include "syntax/snippet.hpp"

namespace stance::scenario {

/// Of different calls in one scenario. Each is a value of every entity that has the query.
inline constexpr std::size_t max_calls = 1000;

/// These two take a key without its entity.
inline bool is_call(std::string_view name) { return name.find('(') != std::string_view::npos; }
std::string_view query_of(std::string_view call);

/// The dot of ENTITY.NAME, and the `=` of NAME=VALUE; or npos. Those in a call's arguments do not count.
std::size_t find_dot(std::string_view key);
std::size_t find_equals(std::string_view text);

struct Arguments {
  /// An entity or an enum's member.
  struct Name {
    std::string text;
    syntax::Written written;
    core::Type type;
  };

  std::string text;  ///< The same however they are written. See manifest::arguments_text.
  std::vector<Name> names;
};

/// Checks all but the names of entities. An error has no place.
Result<Arguments> read_arguments(const model::Library& library, const core::Function& query,
                                 const syntax::Written& call);

/// `types` with room for the answer to each call that the scenario, a save that it restores, or one of `overrides`
/// (NAME=VALUE) has. Without any it is `types` itself, so saves and the hash are as ever.
std::shared_ptr<const core::Types> with_answers(std::shared_ptr<const core::Types> types, const Scenario& scenario,
                                                const std::vector<std::string>& overrides);

}  // namespace stance::scenario
