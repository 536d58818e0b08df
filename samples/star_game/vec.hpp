#pragma once

#include <cmath>
#include <numbers>

namespace samples {

/// Pixels, with y pointing down.
struct Vec {
  float x = 0;
  float y = 0;

  friend Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y}; }
  friend Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y}; }
  friend Vec operator*(Vec a, float factor) { return {a.x * factor, a.y * factor}; }
};

inline constexpr float radians_per_degree = std::numbers::pi_v<float> / 180;

inline float dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y; }
inline float length(Vec v) { return std::sqrt(dot(v, v)); }
inline Vec direction(float degrees) {
  return {std::cos(degrees * radians_per_degree), std::sin(degrees * radians_per_degree)};
}

/// `v`, shortened to `most` if it is longer.
inline Vec at_most(Vec v, float most) {
  const float size = length(v);
  return size > most && size > 0 ? v * (most / size) : v;
}

template <class Body>
Vec place_of(const Body& body) {
  return {body.x, body.y};
}

}  // namespace samples
