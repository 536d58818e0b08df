// SplitMix64 and its mapping to ranges. Replays depend on every bit of this.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "core/source.hpp"
#include "stance/value.hpp"

namespace stance::runtime {

inline std::uint64_t mix(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xBF58'476D'1CE4'E5B9U;
  bits = (bits ^ (bits >> 27U)) * 0x94D0'49BB'1331'11EBU;
  return bits ^ (bits >> 31U);
}

inline std::uint64_t draw(std::uint64_t& stream) { return mix(stream += 0x9E37'79B9'7F4A'7C15U); }

/// In [0, 1).
inline double to_unit(std::uint64_t drawn) {
  return static_cast<double>(static_cast<std::int64_t>(drawn >> 11U)) * 0x1p-53;
}

/// From `low` to `high`, both included: the upper half of a 128-bit product, worked out without a 128-bit type.
inline std::int64_t to_range(std::uint64_t drawn, std::int64_t low, std::int64_t high) {
  constexpr std::uint64_t half = 0xFFFF'FFFFU;
  const std::uint64_t span = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low) + 1;
  const std::uint64_t inner = (drawn >> 32U) * (span & half) + ((drawn & half) * (span & half) >> 32U);
  const std::uint64_t cross = (drawn & half) * (span >> 32U) + (inner & half);
  const std::uint64_t upper = (drawn >> 32U) * (span >> 32U) + (inner >> 32U) + (cross >> 32U);
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(low) + (span == 0 ? drawn : upper));
}

/// Overrules chance, for `verify` and for scenarios that replay what it found. The entity's stream still takes its
/// draw, and decides wherever these give nothing. While a world has Dice, it runs in order.
class Dice {
 public:
  virtual ~Dice() = default;

  core::Location site;  ///< The expression that draws. It is set before each call but `pick`.

  virtual std::optional<bool> chance(Entity entity, double probability) = 0;
  virtual std::optional<std::int64_t> between(Entity entity, std::int64_t low, std::int64_t high) = 0;
  /// No weight is negative, and at least one is positive.
  virtual std::optional<std::size_t> pick(Entity entity, std::span<const double> weights) = 0;
  virtual std::optional<double> random(Entity entity) = 0;
};

}  // namespace stance::runtime
