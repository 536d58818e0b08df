// The kinds of work, and those who compete at them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace bench {

inline constexpr double tick_length = 1.0 / 60;

class Contender {
 public:
  virtual ~Contender() = default;

  virtual void run(std::size_t ticks) = 0;
  /// Sums up the entities, so that contenders at the same work can be checked against each other.
  virtual std::uint64_t digest() const = 0;
};

using Entrant = std::unique_ptr<Contender>;

inline std::uint64_t folded(std::uint64_t digest, std::uint64_t value) {
  return (digest ^ value) * 0x100'0000'01B3U + 1;
}

/// The same numbers for every contender.
class Numbers {
 public:
  /// From 0 to `bound` - 1.
  std::uint32_t below(std::size_t bound) {
    state_ = state_ * 6'364'136'223'846'793'005U + 1'442'695'040'888'963'407U;
    return static_cast<std::uint32_t>((state_ >> 32U) * bound >> 32U);
  }
  std::int32_t up_to(std::int32_t most) { return static_cast<std::int32_t>(below(static_cast<std::size_t>(most) + 1)); }

 private:
  std::uint64_t state_ = 1;
};

}  // namespace bench
