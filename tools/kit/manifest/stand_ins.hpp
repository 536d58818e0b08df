// What takes the place of a game's objects and functions when its types come from a manifest.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/types.hpp"
#include "record/kept_value.hpp"
#include "stance/value.hpp"

namespace stance::manifest {

/// One value of a stand-in object.
struct StandInSlot {
  std::size_t index = 0;
  core::Type type;
  core::Storage storage = core::Storage::none;  ///< How the real field narrows what is stored in it.
  record::KeptValue first = {};
  bool is_global = false;  ///< The world has one value for all its entities.
};

detail::ClassSpec stand_in_class(std::string name);
bool is_stand_in(const core::CppType& type);
core::Member stand_in_member(std::string name, const StandInSlot& slot);
detail::Thunk stand_in_action(std::string name, std::vector<core::Type> parameters);
/// Leaves the task running.
core::Function stand_in_task_part(const core::Function& task, bool starts);

// A query can also answer by its arguments. Each such answer is a hidden member, `can_see(hero)`, and one more,
// `can_see:calls`, lists those that are set. So saves, the hash and the tools treat them as any other value.

/// A restore sets members in the order of their names, and this puts the list after the answers.
inline constexpr std::string_view list_of_calls_suffix = ":calls";

/// As core::Types::function takes them.
struct QueryPlace {
  std::uint32_t type = core::no_index;
  std::uint32_t function = 0;
};

bool is_stand_in_query(const core::Function& function);
/// Of stand-ins; each in the type that first has it.
std::vector<QueryPlace> queries_with_parameters(const core::Types& types);
/// One text for all ways to write the arguments. A ref is its entity's name, and a float has a C++ float's digits.
std::string arguments_text(std::span<const core::Type> parameters, std::span<const Value> values);
/// The member with a stand-in query's answer for that text; for an empty one, with its plain answer.
std::string member_for(const core::Types& types, QueryPlace place, const std::string& arguments);
/// The call that a member of that name answers.
std::string call_in_member(std::string member);
/// Adds the members for those texts, which are sorted. At most once for a query.
void add_answers(core::Types& types, QueryPlace place, std::vector<std::string> arguments);

}  // namespace stance::manifest
