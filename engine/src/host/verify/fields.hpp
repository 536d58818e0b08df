// A C++ object's plain fields, read and written as bytes: also those that are registered as read-only.
#pragma once

#include <cstring>

#include "core/types.hpp"

namespace stance::verify {

/// Calls `act` with a value of the field's type.
template <class Act>
auto with_field_type(const core::Member& field, const Act& act) {
  switch (field.storage) {
    case core::Storage::i8: return act(std::int8_t{});
    case core::Storage::u8: return act(std::uint8_t{});
    case core::Storage::i16: return act(std::int16_t{});
    case core::Storage::u16: return act(std::uint16_t{});
    case core::Storage::i32: return act(std::int32_t{});
    case core::Storage::u32: return act(std::uint32_t{});
    case core::Storage::u64: return act(std::uint64_t{});
    case core::Storage::f32: return act(float{});
    case core::Storage::f64: return act(double{});
    default: return act(std::int64_t{});
  }
}

inline core::Word read_field(const void* object, const core::Member& field) {
  return with_field_type(field, [&](auto value) -> core::Word {
    std::memcpy(&value, static_cast<const std::byte*>(object) + field.offset, sizeof(value));
    return detail::widen(value);
  });
}

inline void write_field(void* object, const core::Member& field, core::Word word) {
  with_field_type(field, [&](auto value) {
    value = detail::narrow<decltype(value)>(word);
    std::memcpy(static_cast<std::byte*>(object) + field.offset, &value, sizeof(value));
  });
}

inline double number_of(core::Kind kind, core::Word word) {
  return kind == core::Kind::floating ? core::as_float(word) : static_cast<double>(core::as_int(word));
}

}  // namespace stance::verify
