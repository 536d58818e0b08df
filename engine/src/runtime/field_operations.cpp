// The instructions that reach into the entities' own objects.
#include <limits>

#include "runtime/calls.hpp"
#include "runtime/field.hpp"
#include "runtime/operation.hpp"

namespace stance::runtime {
namespace {

template <class T>
auto load_field(const Step& step, Frame& frame) {
  return [offset = step.instruction.index, out = output(frame, step.instruction.out)](Holder one) {
    out[one.lane] = Field<T>(one.object, offset).load();
  };
}

template <class T, bool Adds>
auto store_field(const Step& step, Frame& frame) {
  const std::size_t offset = step.instruction.index;
  const Input a = input(frame, step.instruction.a);
  if constexpr (std::is_floating_point_v<T>) {
    return [&step, &frame, next = step.next, objects = frame.chunk->objects, offset, a](std::size_t lane) {
      const Field<T> field(objects[lane], offset);
      const Word value = Adds ? core::from_float(core::as_float(field.load()) + a.floating(lane)) : a[lane];
      return field.store(value) ? next : fail(step, frame, lane, not_finite_message);
    };
  } else {
    return [offset, a](Holder one) {
      const Field<T> field(one.object, offset);
      field.store((Adds ? field.load() : 0) + a[one.lane]);
    };
  }
}

template <class T>
auto field_less(const Step& step, Frame& frame) {
  return [offset = step.instruction.index, a = input(frame, step.instruction.a)](Holder one) {
    const Word value = Field<T>(one.object, offset).load();
    return std::is_floating_point_v<T> ? core::as_float(value) < a.floating(one.lane)
                                       : core::as_int(value) < a.integer(one.lane);
  };
}

/// Whether `a` is a constant that a field of type T holds exactly. The instructions below then work in that type.
template <class T>
bool has_constant(const Step& step) {
  const T value = detail::narrow<T>(step.fixed);
  return step.instruction.a.space == program::Space::constants && detail::widen(value) == step.fixed &&
         std::isfinite(static_cast<double>(value));
}

template <class T>
auto store_constant(const Step& step, Frame& /*frame*/) {
  return [offset = step.instruction.index, value = detail::narrow<T>(step.fixed)](Holder one) {
    Field<T>(one.object, offset).set(value);
  };
}

template <class T>
auto less_than_constant(const Step& step, Frame& /*frame*/) {
  return [offset = step.instruction.index, bound = detail::narrow<T>(step.fixed)](Holder one) {
    return Field<T>(one.object, offset).get() < bound;
  };
}

template <class T>
[[gnu::cold, gnu::noinline]] void saturate(void* object, const Step& step) {
  Field<T>(object, step.instruction.index)
      .set(detail::narrow<T>(step.fixed) > 0 ? std::numeric_limits<T>::max() : std::numeric_limits<T>::min());
}

/// A sum nearly always fits, and checking that is cheaper than clamping.
template <class T>
auto add_constant(const Step& step, Frame& /*frame*/) {
  return [&step, offset = step.instruction.index, amount = detail::narrow<T>(step.fixed)](Holder one) {
    if (Field<T>(one.object, offset).add_wraps(amount)) [[unlikely]] {
      saturate<T>(one.object, step);
    }
  };
}

template <class T, bool Adds>
Operation store_operation() {
  if constexpr (std::is_floating_point_v<T>) {
    return routed<store_field<T, Adds>>;
  } else {
    return plain<store_field<T, Adds>>;
  }
}

template <class T>
Operation operation_on(const Step& step) {
  const bool fits = has_constant<T>(step);
  switch (step.instruction.op) {
    case program::Opcode::load_field: return plain<load_field<T>>;
    case program::Opcode::if_field_less: return fits ? test<less_than_constant<T>> : test<field_less<T>>;
    case program::Opcode::store_field: return fits ? plain<store_constant<T>> : store_operation<T, false>();
    default: break;
  }
  if constexpr (std::is_integral_v<T> && sizeof(T) < sizeof(Word)) {  // One of 64 bits wraps.
    if (fits) {
      return plain<add_constant<T>>;
    }
  }
  return store_operation<T, true>();
}

}  // namespace

Operation field_operation(const Step& step) {
  if (step.instruction.op < program::Opcode::load_field || step.instruction.op > program::Opcode::if_field_less) {
    return {};
  }
  return with_storage(step.instruction.storage, [&](auto sample) { return operation_on<decltype(sample)>(step); });
}

}  // namespace stance::runtime
