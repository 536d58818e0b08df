// How C++ members and functions are erased for the engine. Nothing here is public API.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "stance/context.hpp"
#include "stance/detail/conversions.hpp"
#include "stance/detail/exceptions.hpp"
#include "stance/detail/threaded_code.hpp"
#include "stance/value.hpp"

namespace stance::detail {

/// One argument for many entities: lane n reads `words[n & mask]`, so a mask of 0 gives all the same value.
struct Argument {
  const Word* words;
  std::size_t mask;
};

/// One function called for a list of entities, so that the loop and the function's body compile together.
struct Call {
  void* callable = nullptr;
  void* const* objects = nullptr;  ///< By lane, as are `results`.
  const std::uint16_t* lanes = nullptr;
  std::size_t count = 0;
  std::size_t next = 0;  ///< Where in `lanes` to begin. After a failure, the Context has the lane that failed.
  const Argument* arguments = nullptr;
  Word* results = nullptr;
  Context* context = nullptr;
  std::string* own_bits = nullptr;  ///< For saves: the bytes of a getter's result, or of a setter's argument.
  bool* verdicts = nullptr;         ///< If given, a bool result goes here, by its place in `lanes`.
};

struct Thunk {
  void (*invoke)(Call&) = nullptr;
  std::shared_ptr<void> callable = {};
  Handler in_order = nullptr;    ///< A quicker way for one entity, if there is one.
  Handler with_words = nullptr;  ///< The same, for a Node that holds the arguments' words.
  std::size_t root_offset = 0;   ///< That of the class whose object it takes. See CppType.
  std::size_t shift = 0;         ///< Where that object lies in one of the class that has inherited it.
};

inline constexpr std::size_t max_parameters = 16;

struct FunctionSpec {
  Thunk thunk;
  TypeSpec result;
  std::vector<TypeSpec> parameters;
  bool takes_context = false;
};

/// All that is known of a function as the game compiles. It is plain data, which the engine makes a FunctionSpec of, as
/// code that did so for each function would take long to compile.
struct Erased {
  void (*invoke)(Call&) = nullptr;
  Handler in_order = nullptr;
  Handler with_words = nullptr;
  TypeSpec result = {};
  const TypeSpec* parameters = nullptr;  ///< `nothing` for the object and the Context.
  std::size_t parameter_count = 0;
  bool takes_context = false;
  std::size_t size = 0;
  void* (*move_to_heap)(void* callable) = nullptr;  ///< Both are null if copying its bytes will do.
  void (*destroy)(void* callable) = nullptr;
};

/// A callable that is about to be registered, and so moved from; or none.
struct Bound {
  const Erased* erased = nullptr;
  void* callable = nullptr;
};

/// The result and parameters of a callable. A member function's object comes first.
template <class R, class... P>
struct Signature {};

template <class R, class... P>
Signature<R, P...> signature_of(R (*)(P...));
template <class R, class C, class... P>
Signature<R, C&, P...> signature_of(R (C::*)(P...));
template <class R, class C, class... P>
Signature<R, const C&, P...> signature_of(R (C::*)(P...) const);
template <class R, class C, class... P>
Signature<R, C&, P...> signature_of(R (C::*)(P...) &);
template <class R, class C, class... P>
Signature<R, const C&, P...> signature_of(R (C::*)(P...) const&);
template <class R, class Closure, class... P>
Signature<R, P...> without_closure(Signature<R, Closure, P...>);
template <class F>
auto signature_of(const F&) -> decltype(without_closure(signature_of(&F::operator())));

/// A function that is known at compile time, so that it can be inlined into the loop over entities.
template <auto Function>
struct Constant {};
template <auto Function>
auto signature_of(const Constant<Function>&) -> decltype(signature_of(Function));

template <class F>
inline constexpr bool is_method = std::is_member_function_pointer_v<F>;
template <auto Function>
inline constexpr bool is_method<Constant<Function>> = is_method<decltype(Function)>;

template <class F, class... A>
requires std::is_invocable_v<F&, A...>
decltype(auto) apply(F& function, A&&... arguments) {
  if constexpr (std::is_member_function_pointer_v<F>) {
    return [&](auto& object, auto&&... rest) -> decltype(auto) {
      return (object.*function)(std::forward<decltype(rest)>(rest)...);
    }(std::forward<A>(arguments)...);
  } else {
    return function(std::forward<A>(arguments)...);
  }
}
template <auto Function, class Object, class... A>
requires std::is_member_function_pointer_v<decltype(Function)>
decltype(auto) apply(Constant<Function>& /*function*/, Object& object, A&&... arguments) {
  return (object.*Function)(std::forward<A>(arguments)...);
}
template <auto Function, class... A>
requires(!std::is_member_function_pointer_v<decltype(Function)>) decltype(auto)
    apply(Constant<Function>& /*function*/, A&&... arguments) {
  return Function(std::forward<A>(arguments)...);
}

template <class... T>
inline constexpr std::array<TypeSpec, sizeof...(T)> specs_of{spec_of<T>()...};

/// Whether F must look something up before it can be called, which may fail. It then has supply() for operator().
template <class F>
inline constexpr bool looks_up = false;

/// For a call that Stance's own part may refuse: gives `then(function, arguments...)`, or else false.
template <bool DecodesLists, class F, class Then, class... A>
bool attempt(F& function, Context& context, const Then& then, A&&... arguments) {
  if (DecodesLists && ContextAccess::has_failed(context)) {
    return false;
  }
  if constexpr (looks_up<F>) {
    return function.supply(context, then, std::forward<A>(arguments)...);
  } else {
    return then(function, std::forward<A>(arguments)...);
  }
}

/// Hands on the result for the lane that is `at` that place in the call's list. False if it is past a limit.
template <class R>
bool give(const Call& call, [[maybe_unused]] std::size_t at, std::uint16_t lane, const R& result) {
  if constexpr (outgrows_word<R>) {
    call.results[lane] = widen_noting(result, call.own_bits);
  } else if constexpr (is_compound<R>) {
    if constexpr (outgrows_word<ItemOf<R>>) {
      note_bits(result, call.own_bits);
    }
    const Word block = encode(result, *call.context);
    if (block == 0) {
      return false;
    }
    call.results[lane] = block;
  } else if constexpr (std::is_same_v<R, bool>) {
    if (call.verdicts != nullptr) {
      call.verdicts[at] = result;
    } else {
      call.results[lane] = result ? 1 : 0;
    }
  } else {
    call.results[lane] = encode<R>(result, *call.context);
  }
  return true;
}

/// The same in order, for a result that is no list or vector. Returns whether to jump.
template <class R>
bool give_in_place([[maybe_unused]] const Node& node, [[maybe_unused]] Frame& frame, [[maybe_unused]] std::size_t lane,
                   const R& result) {
  if constexpr (std::is_same_v<R, bool>) {
    return result;
  } else {
    using Number = std::conditional_t<std::is_floating_point_v<R>, double, std::int64_t>;
    const Word word = encode<R>(result, frame.context);
    if (node.jump == node.next) {  // Else it is only tested.
      frame.word(node.out, lane) = word;
    }
    return std::bit_cast<Number>(word) < std::bit_cast<Number>(node.fixed);
  }
}

/// Binds F, whose parameters are the object, the Context (both optional) and then values.
template <class T, class F, bool Pure, class R, class... P>
class Binding {
  using Given = std::remove_cvref_t<R>;

 public:
  template <bool Quick>
  static constexpr Erased describe() {
    static_assert(!Pure || !std::is_void_v<R>, "stance: a query or getter returns a value. Did you mean action()?");
    static_assert(!Pure || !(... || is_mutable<P>),
                  "stance: a query or getter changes nothing. Make it const (and its Context too), or use action().");
    static_assert(!(... || (is_mutable<P> && is_argument<P>)), "stance: take arguments by value or const reference.");
    static_assert((... && (is_argument<P> || std::is_lvalue_reference_v<P>)),
                  "stance: take the object and the Context by reference.");
    static_assert(arguments_before(sizeof...(P)) <= max_parameters, "stance: a function takes at most 16 arguments.");
    Erased erased{.invoke = &invoke,
                  .result = spec_of<std::conditional_t<Pure, Given, void>>(),
                  .parameters = specs_of<std::conditional_t<is_argument<P>, std::remove_cvref_t<P>, void>...>.data(),
                  .parameter_count = sizeof...(P),
                  .takes_context = (... || is_context<P>),
                  .size = sizeof(F)};
    // A handler has no scratch memory for a list.
    if constexpr (Quick && !(Pure && is_compound<Given>)&&!(... || takes_compound<P>())) {
      erased.in_order = handler<false>(std::index_sequence_for<P...>{});
      if constexpr (constexpr std::size_t count = arguments_before(sizeof...(P));
                    count > 0 && count <= arguments_in_a_node) {
        erased.with_words = handler<true>(std::index_sequence_for<P...>{});
      }
    }
    if constexpr (!std::is_trivially_copyable_v<F> || alignof(F) > alignof(std::max_align_t)) {
      erased.move_to_heap = [](void* callable) -> void* { return new F(std::move(*static_cast<F*>(callable))); };
      erased.destroy = [](void* callable) { delete static_cast<F*>(callable); };
    }
    return erased;
  }

 private:
  template <class Q>
  static constexpr bool is_context = std::is_same_v<std::remove_cvref_t<Q>, Context>;
  template <class Q>
  static constexpr bool is_object = std::is_base_of_v<std::remove_cvref_t<Q>, T>;
  template <class Q>
  static constexpr bool is_argument = !is_context<Q> && !is_object<Q>;
  template <class Q>
  static constexpr bool is_mutable = std::is_lvalue_reference_v<Q> && !std::is_const_v<std::remove_reference_t<Q>>;

  template <class Q>
  static constexpr bool takes_compound() {
    if constexpr (is_argument<Q>) {
      return is_compound<std::remove_cvref_t<Q>>;
    } else {
      return false;
    }
  }

  static constexpr std::size_t arguments_before(std::size_t position) {
    constexpr std::array<bool, sizeof...(P) + 1> counted{is_argument<P>..., false};
    return static_cast<std::size_t>(std::count(counted.data(), counted.data() + position, true));
  }

  template <class Q, std::size_t Position>
  static decltype(auto) pass(const Call& call, std::uint16_t lane) {
    if constexpr (is_context<Q>) {
      return *call.context;
    } else if constexpr (is_object<Q>) {
      return static_cast<Q>(*static_cast<T*>(call.objects[lane]));
    } else {
      constexpr std::size_t index = arguments_before(Position);
      const Argument& argument = call.arguments[index];
      if constexpr (outgrows_word<std::remove_cvref_t<Q>>) {
        return narrow_with<std::remove_cvref_t<Q>>(argument.words[lane & argument.mask], call.own_bits);
      } else {
        return decode<std::remove_cvref_t<Q>>(argument.words[lane & argument.mask], *call.context, call.own_bits);
      }
    }
  }

  /// `Alike` is whether all entities get the same arguments, which are then converted only once.
  template <bool Alike, std::size_t... Position>
  static void loop(const Call& original, std::index_sequence<Position...> /*positions*/) {
    // Copies stay in registers, whatever the function writes to.
    std::array<Argument, arguments_before(sizeof...(P))> arguments;
    std::array<Word, arguments.size()> words;
    for (std::size_t index = 0; index != arguments.size(); ++index) {
      words[index] = Alike ? *original.arguments[index].words : 0;
      arguments[index] = Alike ? Argument{&words[index], 0} : original.arguments[index];
    }
    Call call = original;
    call.arguments = arguments.data();
    F& function = *static_cast<F*>(call.callable);
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC unroll 4  // For a small function, counting is a quarter of the work. clang unrolls by itself.
#endif
    for (std::size_t at = call.next; at < call.count; ++at) {
      const std::uint16_t lane = call.lanes[at];
      ContextAccess::set_lane(*call.context, lane);
      if constexpr (constexpr bool takes_lists = (... || takes_compound<P>()); takes_lists || looks_up<F>) {
        const auto then = [&](auto& callee, auto&&... given) {
          if constexpr (Pure) {
            return give<Given>(call, at, lane, detail::apply(callee, std::forward<decltype(given)>(given)...));
          } else {
            static_cast<void>(detail::apply(callee, std::forward<decltype(given)>(given)...));
            return true;
          }
        };
        if (!detail::attempt<takes_lists>(function, *call.context, then, pass<P, Position>(call, lane)...)) {
          return;
        }
      } else if constexpr (Pure) {
        if (!give<Given>(call, at, lane, detail::apply(function, pass<P, Position>(call, lane)...))) {
          return;
        }
      } else {
        static_cast<void>(detail::apply(function, pass<P, Position>(call, lane)...));
      }
    }
  }

  static void invoke(Call& call) {
    constexpr std::size_t count = arguments_before(sizeof...(P));
    if constexpr (count > 0) {
      if (std::any_of(call.arguments, call.arguments + count, [](const Argument& each) { return each.mask != 0; })) {
        loop<false>(call, std::index_sequence_for<P...>{});
        return;
      }
    }
    loop<true>(call, std::index_sequence_for<P...>{});
  }

  template <bool HoldsWords, class Q, std::size_t Position>
  static decltype(auto) pass_in_place(const Node& node, Frame& frame, std::size_t lane, void* object) {
    if constexpr (is_context<Q>) {
      ContextAccess::set_lane(frame.context, static_cast<std::uint16_t>(lane));
      return (frame.context);
    } else if constexpr (is_object<Q>) {
      return static_cast<Q>(*static_cast<T*>(object));
    } else {
      constexpr std::size_t index = arguments_before(Position);
      constexpr bool has_many = arguments_before(sizeof...(P)) > arguments_in_a_node;
      const Operand& operand = index == 0 ? node.a : has_many ? many_arguments_of(node)[index] : node.b;
      return decode<std::remove_cvref_t<Q>>(HoldsWords ? std::bit_cast<Word>(operand) : frame.word(operand, lane),
                                            frame.context);
    }
  }

  /// False if a lookup has failed.
  template <bool HoldsWords, std::size_t... Position>
  static bool call_one(const Node& node, Frame& frame, std::size_t lane, [[maybe_unused]] void* object,
                       [[maybe_unused]] bool& jumps) {
    F& function = *static_cast<F*>(callable_of(node));
    if constexpr (looks_up<F>) {
      const auto then = [&](auto& callee, auto&&... given) {
        if constexpr (Pure) {
          jumps =
              give_in_place<Given>(node, frame, lane, detail::apply(callee, std::forward<decltype(given)>(given)...));
        } else {
          static_cast<void>(detail::apply(callee, std::forward<decltype(given)>(given)...));
        }
        return true;
      };
      return function.supply(frame.context, then, pass_in_place<HoldsWords, P, Position>(node, frame, lane, object)...);
    } else if constexpr (Pure) {
      jumps = give_in_place<Given>(
          node, frame, lane,
          detail::apply(function, pass_in_place<HoldsWords, P, Position>(node, frame, lane, object)...));
      return true;
    } else {
      static_cast<void>(detail::apply(function, pass_in_place<HoldsWords, P, Position>(node, frame, lane, object)...));
      return true;
    }
  }

  template <bool HoldsWords, std::size_t... Position>
  static const Node* run(const Node* node, Frame& frame, std::size_t lane, void* object) {
    bool jumps = false;
    bool was_called = false;
    void* const before = frame.objects[lane];
#ifdef STANCE_HAS_EXCEPTIONS
    try {
      was_called = call_one<HoldsWords, Position...>(*node, frame, lane, object, jumps);
    } catch (...) {
      return call_threw(node, frame, lane);
    }
#else
    was_called = call_one<HoldsWords, Position...>(*node, frame, lane, object, jumps);
#endif
    if (!was_called) [[unlikely]] {
      return call_failed(node, frame, lane);
    }
    // The function may have moved or detached it. Where the compiler sees that it cannot, a key is not even loaded.
    if (!looks_up<F> || frame.objects[lane] != before) {
      object = frame.objects[lane];
      if (object == nullptr) [[unlikely]] {
        return call_detached(frame, lane);
      }
    }
    if (jumps) {
      return node->jump->run(node->jump, frame, lane, object);
    }
    return node->next->run(node->next, frame, lane, object);
  }

  template <bool HoldsWords, std::size_t... Position>
  static constexpr Handler handler(std::index_sequence<Position...> /*positions*/) {
    return &run<HoldsWords, Position...>;
  }
};

template <class T, bool Pure, class F, class R, class... P>
Binding<T, F, Pure, R, P...> binding_with(Signature<R, P...> /*signature*/) {
  return {};
}

template <class F>
concept HasSignature = requires(F function) {
  signature_of(function);
};

template <class T, bool Pure, bool Quick, class F>
inline constexpr Erased erased_as =
    decltype(binding_with<T, Pure, F>(signature_of(std::declval<F&>())))::template describe<Quick>();

/// A field is reached in place, and so needs no `Quick` handler.
template <class T, bool Pure, bool Quick = true, class F>
Bound bind(F& function) {
  static_assert(HasSignature<F>,
                "stance: expected a function, a member function, or a lambda whose parameters are not `auto`. "
                "For a data member, use field().");
  return {&erased_as<T, Pure, Quick, F>, std::addressof(function)};
}

}  // namespace stance::detail
