// What the engine asks of compilers beyond standard C++. None of it changes a result.
#pragma once

// With STANCE_STANDARD_CXX, g++ and clang build the plain forms that other compilers get, so that those are tested.
#if defined(__GNUC__) && !defined(STANCE_STANDARD_CXX)
#define STANCE_GNU
#endif

#if defined(STANCE_GNU) || (defined(_MSC_VER) && defined(__clang__))
#define STANCE_INLINE [[gnu::always_inline]] inline
#define STANCE_NOINLINE [[gnu::noinline]]
#define STANCE_COLD [[gnu::cold]]
#elif defined(_MSC_VER)
#define STANCE_INLINE __forceinline
#define STANCE_NOINLINE __declspec(noinline)
#define STANCE_COLD
#else
#define STANCE_INLINE inline
#define STANCE_NOINLINE
#define STANCE_COLD
#endif

namespace stance::core {

/// Makes the compiler forget what it knows of a number, so that a chain of branches on it does not become a table.
template <class Number>
STANCE_INLINE void keep_opaque([[maybe_unused]] Number& number) {
#ifdef STANCE_GNU
  asm volatile("" : "+r"(number));
#endif
}

}  // namespace stance::core
