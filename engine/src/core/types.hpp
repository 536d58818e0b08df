// The types of the language, and the frozen form of a Registry.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/kinds.hpp"
#include "stance/registry.hpp"
#include "stance/result.hpp"

namespace stance::core {

using detail::Storage;
using detail::Word;

/// An index that points at nothing.
inline constexpr std::uint32_t no_index = 0xFFFF'FFFF;

inline Word from_int(std::int64_t value) { return static_cast<Word>(value); }
inline Word from_float(double value) { return std::bit_cast<Word>(value); }
inline std::int64_t as_int(Word word) { return static_cast<std::int64_t>(word); }
inline double as_float(Word word) { return std::bit_cast<double>(word); }

/// What a ref is known to point to. `none` is the type of the literal, which converts to every ref.
enum class RefTo : std::uint8_t { anything, machine, cpp_type, none };

/// Of a list, `ref_to`, `index` and `table` tell of its items.
struct Type {
  Kind kind = Kind::nothing;
  RefTo ref_to = RefTo::anything;
  std::uint32_t index = 0;    ///< The enum, machine or C++ type; of a row, its table's machine; otherwise 0.
  Kind item = Kind::nothing;  ///< `nothing` for the list `[]`, which converts to every list.
  std::uint32_t table = 0;    ///< Of a row.

  friend bool operator==(Type, Type) = default;
};

constexpr Type list_of(Type item) { return {Kind::list, item.ref_to, item.index, item.kind, item.table}; }

/// The type of a list's items. Any other type is its own.
constexpr Type element_of(Type type) {
  return type.kind == Kind::list ? Type{type.item, type.ref_to, type.index, Kind::nothing, type.table} : type;
}

struct EnumMember {
  std::string name;
  Word value = 0;  ///< The C++ value; in an enum that only definitions declare, the member's place.
};

struct Enum {
  std::string name;
  std::vector<EnumMember> members;

  const EnumMember* find(std::string_view member) const { return find_named(members, member); }
  /// Null for a number that C++ stored and did not register.
  const EnumMember* find(Word value) const {
    const auto has_it = [&](const EnumMember& member) { return member.value == value; };
    return value < members.size() && has_it(members[value]) ? &members[value] : find_where(members, has_it);
  }
};

/// What definitions may do with a member. A manifest's stand-ins let the host set more than the real types would.
enum class Access : std::uint8_t { full, read_only, hidden };

/// A field or a property.
struct Member {
  std::string name;
  Type type;
  bool is_field = false;
  bool local = false;
  Storage storage = Storage::none;
  std::size_t offset = 0;
  detail::Thunk getter;
  detail::Thunk setter;
  /// The C++ type of its value, also where `storage` is none. Of a property, a vector or a list, only `f32` is told.
  Storage width = Storage::none;
  Access access = Access::full;
  Storage components = Storage::none;  ///< Of a vector whose components lie side by side at `offset`.

  bool writable() const { return setter.invoke != nullptr; }
  bool assignable() const { return writable() && access == Access::full; }
};

struct Task;

struct Function {
  std::string name;
  Type result;  ///< `nothing` for an action.
  std::vector<Type> parameters;
  bool local = false;
  bool takes_context = false;
  detail::Thunk thunk;
  bool deferred = false;
  std::shared_ptr<const Task> task = {};  ///< If it is one. It then has no thunk of its own, and no result.
  bool is_accessor = false;               ///< Of a Property, and so not called by its name.
  Storage width = Storage::none;          ///< Of an accessor, as in Member.
  bool cosmetic = false;                  ///< An action that changes nothing that definitions read.

  bool is_query() const { return result.kind != Kind::nothing; }
  /// Whether it takes or gives a vector or a list.
  bool passes_blocks() const {
    return holds_block(result.kind) ||
           std::any_of(parameters.begin(), parameters.end(), [](Type each) { return holds_block(each.kind); });
  }
};

/// Each function is named like the task, gives a TaskStatus as an int, and has no thunk if the task lacks it.
struct Task {
  Function start;
  Function step;  ///< It takes all of the arguments, or none.
  Function cancel;
  detail::TaskData data = {};
  bool is_only_stepped = false;

  bool is_stepped() const { return step.thunk.invoke != nullptr; }
  /// Whether a snapshot can hold a run of it exactly.
  bool can_be_copied() const { return is_only_stepped && (data.size == 0 || data.copy != nullptr); }
};

/// What it inherits comes first in its lists, at the places that it has in its base's.
struct CppType {
  detail::ClassSpec spec;
  std::vector<Member> members;
  std::vector<Function> functions;
  bool attach_only = false;       ///< It stands in for a type that has no default constructor.
  std::uint32_t base = no_index;  ///< An earlier class.
  std::size_t root_offset = 0;    ///< Where in its object the topmost of its bases lies.
  bool is_base = false;

  bool can_be_made() const { return spec.keyed ? static_cast<bool>(spec.keyed->make) : spec.construct != nullptr; }
  bool can_be_spawned() const { return can_be_made() && !attach_only; }
  /// Why not.
  std::string lack() const {
    return spec.name + (spec.keyed ? " is not registered as spawnable()" : " has no default constructor");
  }
};

/// A property of the whole registry. Reading it is a call of a query, and assigning to it one of an action.
struct Property {
  std::string name;
  Type type;
  std::uint32_t getter = no_index;  ///< As Types::function takes them.
  std::uint32_t setter = no_index;
  Access access = Access::full;

  bool writable() const { return setter != no_index; }
  bool assignable() const { return writable() && access == Access::full; }
};

struct Types {
  /// The numbers of the whole registry's functions begin here, and those of a class's at 0.
  static constexpr std::uint32_t first_global = 0x4000'0000;

  std::vector<CppType> classes;
  std::vector<Enum> enums;
  std::vector<Diagnostic> problems;      ///< Wrong registrations. While there are any, every load fails with them.
  std::vector<Function> functions = {};  ///< These two are the whole registry's.
  std::vector<Property> properties = {};

  /// `type` may be no_index for one of the whole registry.
  const Function& function(std::uint32_t type, std::uint32_t index) const {
    return index >= first_global ? functions[index - first_global] : classes[type].functions[index];
  }

  /// Whether `type`, which may be no_index, is `wanted` or has it among its bases.
  bool is_a(std::uint32_t type, std::uint32_t wanted) const {
    while (type != no_index && type > wanted) {
      type = classes[type].base;
    }
    return type == wanted;
  }
  /// Whether an object can be both.
  bool are_related(std::uint32_t a, std::uint32_t b) const {
    return a != no_index && b != no_index && (is_a(a, b) || is_a(b, a));
  }

  /// Gives a class that has no members yet those of an earlier one, which lies `offset` bytes into it.
  void inherit(std::uint32_t heir, std::uint32_t base, std::size_t offset);
  void add_property(const Member& member);
};

inline std::vector<std::string_view> class_names(const Types& types) {
  return names_in(types.classes, [](const CppType& type) -> std::string_view { return type.spec.name; });
}

inline std::optional<std::uint32_t> find_class(const Types& types, std::string_view name) {
  const CppType* found = find_where(types.classes, [&](const CppType& type) { return type.spec.name == name; });
  return found != nullptr ? std::optional(static_cast<std::uint32_t>(found - types.classes.data())) : std::nullopt;
}

/// Freezes the registry. Safe from any thread.
std::shared_ptr<const Types> freeze(const Registry& registry);

/// A registry that is already frozen to `types`, for types that come from a manifest.
Registry registry_of(std::shared_ptr<const Types> types);

/// The place in `items` of the one with that name.
template <class Item>
std::optional<std::uint32_t> index_of(const std::vector<Item>& items, std::string_view name) {
  const Item* found = find_named(items, name);
  return found != nullptr ? std::optional(static_cast<std::uint32_t>(found - items.data())) : std::nullopt;
}

}  // namespace stance::core
