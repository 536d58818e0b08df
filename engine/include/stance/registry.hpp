// Tells the engine about the game's own types. They need no base class, macro or generated code.
#pragma once

#include "stance/detail/hide_macros.inc"

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <initializer_list>
#include <memory>
#include <new>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "stance/detail/binding.hpp"
#include "stance/detail/field_binding.hpp"
#include "stance/detail/keys.hpp"
#include "stance/detail/task_binding.hpp"

namespace stance {

struct FunctionOptions {
  /// A promise that it changes only its own entity, and reads nothing that entities of its machine change. Without
  /// that promise, a machine that calls it runs one entity at a time.
  bool local = false;
  /// For an action: it runs when the tick's phase ends, in entity order, with its arguments as they were. It may then
  /// touch anything, and does not keep its machine out of batches.
  bool deferred = false;
  /// For an action: a promise that it changes nothing that definitions read, and sends no event, as with a sound.
  /// `verify` and the linter then see past its calls. The game runs as it does without this.
  bool cosmetic = false;
};

/// As in `.action<&Soldier::walk>("walk", stance::local)`.
inline constexpr FunctionOptions local{.local = true};

/// As in `.action("play_sound", play_sound, stance::deferred)`.
inline constexpr FunctionOptions deferred{.deferred = true};

/// As in `.action("sparkle", sparkle, stance::cosmetic)`. For two, write `{.deferred = true, .cosmetic = true}`.
inline constexpr FunctionOptions cosmetic{.cosmetic = true};

namespace detail {

struct ClassSpec {
  std::string name;
  TypeKey key = nullptr;
  std::size_t size = 0;
  std::size_t alignment = 0;
  /// Gives null, or why it has failed. Empty without a default constructor.
  std::function<const char*(void* memory, std::size_t size)> construct = {};
  std::function<void(void* object)> destroy = {};
  std::function<void(void* to, const void* from)> copy = {};  ///< Empty if snapshots cannot hold it.
  bool is_plain = false;                                      ///< Whether that copies its bytes.
  std::shared_ptr<KeyedSpec> keyed = {};                      ///< If its entities have keys, and no objects.
  TypeKey base = nullptr;
  std::size_t base_offset = 0;  ///< Bytes into the object.
};

/// In place of a type, for what belongs to the whole registry.
struct NoObject {};
inline constexpr std::size_t no_type = ~std::size_t{0};

template <bool Pure, class F>
Bound bind_global(F& function) {
  static_assert(!is_method<F>,
                "stance: a function of the whole registry has no object. Give a lambda that captures one, as in "
                "[&audio](std::string_view name) { audio.play(name); }.");
  return bind<NoObject, Pure>(function);
}

template <class T, class Base>
std::size_t offset_of_base() {
  std::allocator<T> allocator;
  T* const place = allocator.allocate(1);  // A pointer converts to a base that is not virtual without an object.
  const std::size_t offset =
      reinterpret_cast<std::uintptr_t>(static_cast<Base*>(place)) - reinterpret_cast<std::uintptr_t>(place);
  allocator.deallocate(place, 1);
  return offset;
}

struct RegistryData;
struct RegistryAccess;

void set_copy(RegistryData& data, std::size_t type, std::function<void(void*, const void*)> copy);
void add_field(RegistryData& data, std::size_t type, std::string_view name, const FieldShape& shape,
               MemberOffset offset);
/// For one that has no offset.
void add_field(RegistryData& data, std::size_t type, std::string_view name, Bound getter, Bound setter);
void add_property(RegistryData& data, std::size_t type, std::string_view name, Bound getter, Bound setter,
                  FunctionOptions options);
void add_function(RegistryData& data, std::size_t type, std::string_view name, Bound function, FunctionOptions options);
void add_task(RegistryData& data, std::size_t type, std::string_view name, TaskSpec task, FunctionOptions options);

KeyedSpec& keyed_spec(RegistryData& data, std::size_t type);
/// For the property that was added last, whose accessors only find a field.
void make_last_a_field(RegistryData& data, std::size_t type, Storage width);

}  // namespace detail

template <class Key, class... Components>
class KeyedBuilder;

/// Adds members to a registered type. A function is a member function, or anything callable whose parameters are the
/// object and a Context (by reference, each optional) and then its arguments.
template <class T>
class TypeBuilder {
 public:
  /// A data member, writable unless it is const.
  template <auto Member>
  TypeBuilder& field(std::string_view name) {
    static_assert(std::is_member_object_pointer_v<decltype(Member)>,
                  "stance: field() takes a data member. For a function, use property(), query() or action().");
    using Declared = std::remove_reference_t<decltype(std::declval<T&>().*Member)>;
    using Field = std::remove_cv_t<Declared>;
    // Both C++ ABIs keep a member pointer as its offset. One into a virtual base does not convert, and has none.
    using Pointer = const Field T::*;
    if constexpr (std::is_convertible_v<decltype(Member), Pointer> && sizeof(Pointer) == sizeof(detail::MemberOffset)) {
      const Pointer pointer = Member;
      detail::add_field(*data_, type_, name, detail::field_shape<Declared>,
                        std::bit_cast<detail::MemberOffset>(pointer));
    } else {
      auto get = [](const T& object) -> detail::ReadAs<Field> { return object.*Member; };
      if constexpr (detail::is_writable_field<Declared>) {
        auto set = [](T& object, const Field& value) { object.*Member = value; };
        detail::add_field(*data_, type_, name, detail::bind<T, true, false>(get), detail::bind<T, false, false>(set));
      } else {
        detail::add_field(*data_, type_, name, detail::bind<T, true, false>(get), {});
      }
    }
    return *this;
  }

  /// A value that reads like a field, and is worked out by `getter`.
  template <class Getter>
  TypeBuilder& property(std::string_view name, Getter getter, FunctionOptions options = {}) {
    detail::add_property(*data_, type_, name, detail::bind<T, true>(getter), {}, options);
    return *this;
  }

  template <class Getter, class Setter>
  requires(!std::is_same_v<Setter, FunctionOptions>) TypeBuilder& property(std::string_view name, Getter getter,
                                                                           Setter setter,
                                                                           FunctionOptions options = {}) {
    detail::add_property(*data_, type_, name, detail::bind<T, true>(getter), detail::bind<T, false>(setter), options);
    return *this;
  }

  /// A function without side effects, which expressions may call.
  template <class Function>
  TypeBuilder& query(std::string_view name, Function function, FunctionOptions options = {}) {
    detail::add_function(*data_, type_, name, detail::bind<T, true>(function), options);
    return *this;
  }

  template <auto Function>
  TypeBuilder& query(std::string_view name, FunctionOptions options = {}) {
    return query(name, detail::Constant<Function>{}, options);
  }

  /// A function that is called as an action. Its result is ignored.
  template <class Function>
  TypeBuilder& action(std::string_view name, Function function, FunctionOptions options = {}) {
    detail::add_function(*data_, type_, name, detail::bind<T, false>(function), options);
    return *this;
  }

  template <auto Function>
  TypeBuilder& action(std::string_view name, FunctionOptions options = {}) {
    return action(name, detail::Constant<Function>{}, options);
  }

  /// A job that takes time, for a state's "task". `start` takes the call's arguments. `step` is called in each of the
  /// state's turns, and takes them all or none. Both may return a TaskStatus. `cancel` is called if the task has not
  /// ended when its state is left; it takes the object as a pointer, which is null after `detach` and as the world
  /// ends, unless the world owns the object. Each may be nullptr, and may also take a Context, the Task, and the `Data`
  /// that this run keeps.
  template <class Data = void, class Start, class Step, class Cancel>
  requires(!std::is_same_v<Cancel, FunctionOptions>) TypeBuilder& task(std::string_view name, Start start, Step step,
                                                                       Cancel cancel, FunctionOptions options = {}) {
    detail::add_task(*data_, type_, name,
                     detail::bind_task<T, Data>(std::move(start), std::move(step), std::move(cancel)), options);
    return *this;
  }
  template <class Data = void, class Start, class Step>
  requires(!std::is_same_v<Step, FunctionOptions>) TypeBuilder& task(std::string_view name, Start start, Step step,
                                                                     FunctionOptions options = {}) {
    return task<Data>(name, std::move(start), std::move(step), nullptr, options);
  }
  /// One function that takes the Task starts it. One that does not is stepped until it returns another status.
  template <class Data = void, class Function>
  TypeBuilder& task(std::string_view name, Function function, FunctionOptions options = {}) {
    using Binding = decltype(detail::task_binding_of<T, Data, Function>());
    static_assert(
        Binding::takes_handle || Binding::gives_status,
        "stance: nothing could end this task. Return a stance::TaskStatus, or take a stance::Task to report through.");
    if constexpr (Binding::takes_handle) {
      return task<Data>(name, std::move(function), nullptr, nullptr, options);
    } else {
      return task<Data>(name, nullptr, std::move(function), nullptr, options);
    }
  }

  /// Lets snapshots hold those that the world owns, by `copy(T& to, const T& from)` or else by assignment. A type that
  /// is trivially copyable needs no such call.
  template <class Copy>
  TypeBuilder& copyable(Copy copy) {
    detail::set_copy(*data_, type_, [copy = std::move(copy)](void* to, const void* from) {
      copy(*static_cast<T*>(to), *static_cast<const T*>(from));
    });
    return *this;
  }

  TypeBuilder& copyable() {
    return copyable([](T& to, const T& from) { to = from; });
  }

 private:
  friend class Registry;
  template <class, class...>
  friend class KeyedBuilder;
  TypeBuilder(detail::RegistryData& data, std::size_t type) : data_(&data), type_(type) {}

  detail::RegistryData* data_;
  std::size_t type_;
};

/// The C++ types that definitions may name. Any number of worlds, in any threads, can share one, and it need not
/// outlive them. The first world freezes it: adding to it after that throws std::logic_error, or without exceptions
/// aborts. A mistake that the compiler cannot see, such as a name given twice, is an error of every load.
class Registry {
 public:
  Registry();
  ~Registry();
  Registry(Registry&& other) noexcept;
  Registry& operator=(Registry&& other) noexcept;

  /// With a `Base`, which is registered too, it has all that is registered for that, and counts as one.
  template <class T, class Base = void>
  TypeBuilder<T> add(std::string_view name) {
    static_assert(std::is_class_v<T> && !std::is_const_v<T>,
                  "stance: add() takes a class. For an enum, use add_enum().");
    detail::ClassSpec spec{std::string(name), detail::key_of<T>(), sizeof(T), alignof(T)};
    if constexpr (std::is_default_constructible_v<T>) {
      spec.construct = +[](void* memory, std::size_t /*size*/) -> const char* {
        ::new (memory) T();
        return nullptr;
      };
      spec.destroy = +[](void* object) { std::destroy_at(static_cast<T*>(object)); };
    }
    // No other copy is made unasked: a class with a vector of unique_ptr claims to have one, and it does not compile.
    if constexpr (std::is_trivially_copyable_v<T>) {
      spec.copy = [](void* to, const void* from) { std::memcpy(to, from, sizeof(T)); };
      spec.is_plain = true;
    }
    if constexpr (!std::is_void_v<Base>) {
      constexpr bool is_base = std::is_base_of_v<Base, T> && !std::is_same_v<std::remove_cv_t<Base>, T>;
      constexpr bool has_offset = requires(Base * base) { static_cast<T*>(base); };
      static_assert(is_base, "stance: in add<T, Base>(), the derived class comes first and its base second.");
      static_assert(!is_base || has_offset,
                    "stance: the base must be public, not virtual, not const, and inherited once. Otherwise leave it "
                    "out, and register its members on the derived class.");
      spec.base = detail::key_of<Base>();
      spec.base_offset = detail::offset_of_base<T, Base>();
    }
    return {*data_, add_class(std::move(spec))};
  }

  /// A type whose entities are known by the game's own Key, such as `entt::entity`. It gives a KeyedBuilder, and
  /// needs <stance/keyed.hpp>.
  template <class Key>
  auto add_keyed(std::string_view name);

  // These are for every machine, also one without an `entity` type. They are as in TypeBuilder, but take no object.
  // A definition's own names and its type's hide them.

  /// Its value is the game's: no save or snapshot holds it. Setting it is never `local`.
  template <class Getter>
  Registry& property(std::string_view name, Getter getter, FunctionOptions options = {}) {
    detail::add_property(*data_, detail::no_type, name, detail::bind_global<true>(getter), {}, options);
    return *this;
  }

  template <class Getter, class Setter>
  requires(!std::is_same_v<Setter, FunctionOptions>) Registry& property(std::string_view name, Getter getter,
                                                                        Setter setter, FunctionOptions options = {}) {
    detail::add_property(*data_, detail::no_type, name, detail::bind_global<true>(getter),
                         detail::bind_global<false>(setter), options);
    return *this;
  }

  template <class Function>
  Registry& query(std::string_view name, Function function, FunctionOptions options = {}) {
    detail::add_function(*data_, detail::no_type, name, detail::bind_global<true>(function), options);
    return *this;
  }

  template <auto Function>
  Registry& query(std::string_view name, FunctionOptions options = {}) {
    return query(name, detail::Constant<Function>{}, options);
  }

  template <class Function>
  Registry& action(std::string_view name, Function function, FunctionOptions options = {}) {
    detail::add_function(*data_, detail::no_type, name, detail::bind_global<false>(function), options);
    return *this;
  }

  template <auto Function>
  Registry& action(std::string_view name, FunctionOptions options = {}) {
    return action(name, detail::Constant<Function>{}, options);
  }

  /// As in `add_enum<Place>("place", {{"home", Place::home}, {"mine", Place::mine}})`.
  template <class E>
  Registry& add_enum(std::string_view name, std::initializer_list<std::pair<std::string_view, E>> members) {
    static_assert(std::is_enum_v<E>, "stance: add_enum() takes an enum. For a class, use add().");
    std::vector<std::pair<std::string, detail::Word>> numbered;
    for (const auto& member : members) {
      numbered.emplace_back(member.first, static_cast<detail::Word>(member.second));
    }
    add_numbered_enum(name, detail::key_of<E>(), numbered);
    return *this;
  }

  /// Makes the game's own vector type a `vec2` or a `vec3` to definitions: glm's, or any struct of two or three floats
  /// or doubles.
  template <class V>
  Registry& add_vector() {
    static_assert(detail::is_vector<V> && std::is_standard_layout_v<V>,
                  "stance: add_vector() takes a type that holds just two or three floats, or doubles.");
    add_vector_type(detail::key_of<V>(), detail::is_in_order<V>());
    return *this;
  }

 private:
  friend struct detail::RegistryAccess;
  void add_vector_type(detail::TypeKey key, bool is_in_order);

  std::size_t add_class(detail::ClassSpec spec);
  void add_numbered_enum(std::string_view name, detail::TypeKey key,
                         const std::vector<std::pair<std::string, detail::Word>>& members);

  std::unique_ptr<detail::RegistryData> data_;
};

}  // namespace stance

#include "stance/detail/restore_macros.inc"
