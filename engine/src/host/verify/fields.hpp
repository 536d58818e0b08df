// A C++ object's plain fields, read and written as bytes: also those that are registered as read-only.
#pragma once

#include <cstring>

#include "runtime/field.hpp"

namespace stance::verify {

inline core::Word read_field(const void* object, const core::Member& field) {
  return runtime::with_storage(field.storage, [&](auto value) -> core::Word {
    std::memcpy(&value, static_cast<const std::byte*>(object) + field.offset, sizeof(value));
    return detail::widen(value);
  });
}

inline void write_field(void* object, const core::Member& field, core::Word word) {
  runtime::with_storage(field.storage, [&](auto value) {
    value = detail::narrow<decltype(value)>(word);
    std::memcpy(static_cast<std::byte*>(object) + field.offset, &value, sizeof(value));
  });
}

inline double number_of(core::Kind kind, core::Word word) {
  return kind == core::Kind::floating ? core::as_float(word) : static_cast<double>(core::as_int(word));
}

}  // namespace stance::verify
