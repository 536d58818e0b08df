// Turns functions of a key and its components into functions of an object. Nothing here is public API.
#pragma once

#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "stance/detail/binding.hpp"
#include "stance/detail/keys.hpp"

#if defined(__GNUC__) && !defined(__clang__)
#define STANCE_OWN_COPY [[gnu::flatten, gnu::no_icf]]
#else
#define STANCE_OWN_COPY
#endif

namespace stance::detail {

/// Fails the call.
void lacks_component(Context& context, const std::string& name);

/// A lookup keeps its own type, so that it is inlined into whatever uses the component.
template <class Key, class Lookup>
struct Component {
  using Result = std::invoke_result_t<const Lookup&, Key>;
  static_assert(std::is_pointer_v<Result> || std::is_lvalue_reference_v<Result>,
                "stance: a lookup returns a pointer to the component, or a reference. A lambda that returns a "
                "reference must say so, as in `-> Health&`.");
  using Found = std::remove_pointer_t<std::remove_reference_t<Result>>;
  using Type = std::remove_const_t<Found>;

  Found* find(Key key) const {
    if constexpr (std::is_pointer_v<Result>) {
      return lookup(key);
    } else {
      return std::addressof(lookup(key));
    }
  }

  /// A copy for each caller, because in a large file g++ stops inlining what has many callers.
  template <class Caller>
  STANCE_OWN_COPY Found* find_for(Key key) const {
    return find(key);
  }

  Lookup lookup;
  std::string name;
};

template <class Key, class Lookup, class Copy>
ComponentSpec describe_copies(const Component<Key, Lookup>& component, Copy copy) {
  using Type = typename Component<Key, Lookup>::Type;
  struct Kept {
    std::optional<Type> value;
    bool is_there = false;
  };
  const auto keep = [component, copy](std::shared_ptr<void>& column, std::size_t place, const void* key) {
    column = column ? std::move(column) : std::make_shared<std::vector<Kept>>();
    auto& all = *static_cast<std::vector<Kept>*>(column.get());
    Kept& kept = place < all.size() ? all[place] : all.emplace_back();
    const Type* const found = component.find(Keyed<Key>::key_in(key));
    kept.is_there = found != nullptr;
    if (found == nullptr) {
      return;
    }
    if constexpr (std::is_default_constructible_v<Type>) {
      copy(kept.value ? *kept.value : kept.value.emplace(), *found);
    } else {
      kept.value.emplace(*found);
    }
  };
  const auto put_back = [component, copy](const void* column, std::size_t place, const void* key) {
    const Kept& kept = (*static_cast<const std::vector<Kept>*>(column))[place];
    Type* const found = kept.is_there ? component.find(Keyed<Key>::key_in(key)) : nullptr;
    if (found != nullptr) {
      copy(*found, *kept.value);
    }
    return found != nullptr || !kept.is_there;
  };
  return {component.name, false, keep, put_back};
}

template <class... T>
struct TypeList {};

/// Sorts a function's parameters into those that come from the key, and those that the engine passes.
template <class Key, class... Components>
struct KeyedParameters {
  static constexpr std::size_t none = sizeof...(Components);

  template <class Type>
  static constexpr std::size_t place_of() {
    std::size_t place = 0;
    static_cast<void>((... || (std::is_same_v<Type, typename Components::Type> || (++place, false))));
    return place;
  }

  /// What is taken by value is an argument, even where its type is that of a component too.
  template <class Q>
  static constexpr std::size_t component_for =
      std::is_pointer_v<Q> || std::is_lvalue_reference_v<Q>
          ? place_of<std::remove_cv_t<std::remove_pointer_t<std::remove_reference_t<Q>>>>()
          : none;
  template <class Q>
  static constexpr bool is_key = std::is_same_v<std::remove_cvref_t<Q>, Key>;
  template <class Q>
  static constexpr bool is_key_if_any = std::is_same_v<std::remove_cvref_t<Q>, std::optional<Key>>;
  template <class Q>
  static constexpr bool is_passed = component_for<Q> == none && !is_key<Q> && !is_key_if_any<Q>;

  template <class... Kept>
  static TypeList<Kept...> passed(TypeList<Kept...> /*kept*/, TypeList<> /*rest*/) {
    return {};
  }
  template <class... Kept, class Q, class... Rest>
  static auto passed(TypeList<Kept...> /*kept*/, TypeList<Q, Rest...> /*rest*/) {
    return passed(std::conditional_t<is_passed<Q>, TypeList<Kept..., Q>, TypeList<Kept...>>{}, TypeList<Rest...>{});
  }
};

/// What a function is for. One that cancels a task may find its entity gone.
enum class KeyedUse : std::uint8_t { reads, acts, cancels };

template <KeyedUse Use, class F, class Parameters, class Taken, class Passed>
struct KeyedFunction;

template <KeyedUse Use, class F, class Key, class... Components, class R, class... P, class... Passed>
struct KeyedFunction<Use, F, KeyedParameters<Key, Components...>, Signature<R, P...>, TypeList<Passed...>> {
  using Parameters = KeyedParameters<Key, Components...>;
  using Object = std::conditional_t<Use == KeyedUse::cancels, const Keyed<Key>*, const Keyed<Key>&>;

  /// Gives `then(function, its arguments...)`, or false if the entity lacks a component.
  template <class Then>
  bool supply(Context& context, const Then& then, Object object, Passed... passed) {
    std::tuple<Passed&&...> rest(std::forward<Passed>(passed)...);
    if constexpr (Use == KeyedUse::cancels) {
      return gather<0>(context, then, object, rest);
    } else {
      return gather<0>(context, then, &object, rest);
    }
  }

  F function;
  std::tuple<Components...> components;

 private:
  /// From left to right, so that a fault names the same component everywhere.
  template <std::size_t Position, class Then, class Rest, class... Given>
  bool gather([[maybe_unused]] Context& context, const Then& then, [[maybe_unused]] const void* object,
              [[maybe_unused]] Rest& rest, Given&&... given) {
    if constexpr (Position == sizeof...(P)) {
      return then(function, std::forward<Given>(given)...);
    } else {
      using Q = std::tuple_element_t<Position, std::tuple<P...>>;
      constexpr std::size_t place = Parameters::template component_for<Q>;
      if constexpr (place != Parameters::none && std::is_reference_v<Q>) {
        auto* const found = give<Q, Position, Then>(object, rest);
        using Sought = std::tuple_element_t<place, std::tuple<Components...>>;
        if (std::is_pointer_v<typename Sought::Result> && found == nullptr) [[unlikely]] {
          lacks_component(context, std::get<place>(components).name);
          return false;
        }
        return gather<Position + 1>(context, then, object, rest, std::forward<Given>(given)..., *found);
      } else {
        return gather<Position + 1>(context, then, object, rest, std::forward<Given>(given)...,
                                    give<Q, Position, Then>(object, rest));
      }
    }
  }

  /// A component comes as a pointer.
  template <class Q, std::size_t Position, class Caller, class Rest>
  decltype(auto) give([[maybe_unused]] const void* object, [[maybe_unused]] Rest& rest) const {
    if constexpr (Parameters::template is_passed<Q>) {
      constexpr std::array<bool, sizeof...(P)> counted{Parameters::template is_passed<P>...};
      return std::get<std::count(counted.begin(), counted.begin() + Position, true)>(std::move(rest));
    } else if constexpr (Parameters::template is_key_if_any<Q>) {
      return object != nullptr ? std::optional(Keyed<Key>::key_in(object)) : std::nullopt;
    } else {
      static_assert(Use != KeyedUse::cancels || std::is_pointer_v<Q>,
                    "stance: the function that cancels a task takes components as pointers, and the key as a "
                    "std::optional, as the game's entity may be gone.");
      if constexpr (Parameters::template is_key<Q>) {
        return Keyed<Key>::key_in(object);
      } else {
        return look_up<Q, Caller>(std::get<Parameters::template component_for<Q>>(components), object);
      }
    }
  }

  template <class Q, class Caller, class Sought>
  static std::remove_pointer_t<std::remove_reference_t<Q>>* look_up(const Sought& component, const void* object) {
    constexpr bool is_const = std::is_const_v<std::remove_pointer_t<std::remove_reference_t<Q>>>;
    static_assert(is_const || Use != KeyedUse::reads,
                  "stance: a query or getter changes nothing. Take its components as const, or use action().");
    static_assert(is_const || !std::is_const_v<typename Sought::Found>,
                  "stance: the lookup of this component gives it as const, so take it as const.");
    return Use != KeyedUse::cancels || object != nullptr
               ? component.template find_for<Caller>(Keyed<Key>::key_in(object))
               : nullptr;
  }
};

/// What the engine passes it.
template <KeyedUse Use, class F, class Parameters, class R, class... P, class... Passed>
auto signature_of(const KeyedFunction<Use, F, Parameters, Signature<R, P...>, TypeList<Passed...>>& function)
    -> Signature<R, typename std::remove_reference_t<decltype(function)>::Object, Passed...>;

template <KeyedUse Use, class... Rest>
inline constexpr bool looks_up<KeyedFunction<Use, Rest...>> = true;

/// Whether the engine could pass it. `Data` is what a task keeps.
template <class Q, class Data, class Plain = std::remove_cvref_t<Q>>
inline constexpr bool can_be_passed = std::is_same_v<Plain, Context> || std::is_same_v<Plain, Task> ||
                                      std::is_same_v<Plain, Data> ||
                                      ((is_value<Plain> || is_compound<Plain>)&&!std::is_same_v<Q, Plain&>);

template <KeyedUse Use, class Key, class Data, class F, class... Components, class R, class... P>
auto over_key_as(F function, const std::tuple<Components...>& components, Signature<R, P...> /*signature*/) {
  using Parameters = KeyedParameters<Key, Components...>;
  static_assert((... && (!Parameters::template is_passed<P> || can_be_passed<P, Data>)),
                "stance: a parameter is neither the key, a component nor a value that definitions know. Register a "
                "component with component() before what uses it, and take it by reference or as a pointer.");
  using Passed = decltype(Parameters::passed(TypeList<>{}, TypeList<P...>{}));
  return KeyedFunction<Use, F, Parameters, Signature<R, P...>, Passed>{std::move(function), components};
}

template <KeyedUse Use, class Key, class Data = void, class F, class... Components>
auto over_key([[maybe_unused]] F function, [[maybe_unused]] const std::tuple<Components...>& components) {
  if constexpr (std::is_null_pointer_v<F>) {
    return nullptr;
  } else {
    static_assert(HasSignature<F>,
                  "stance: expected a function, a member function, or a lambda whose parameters are not `auto`. "
                  "For a data member, use field().");
    using Found = decltype(signature_of(function));
    return over_key_as<Use, Key, Data>(std::move(function), components, Found{});
  }
}

template <class Field, class Owner>
Owner owner_of(Field Owner::*member);

}  // namespace stance::detail

#undef STANCE_OWN_COPY
