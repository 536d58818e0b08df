// The instructions of arithmetic, comparison and chance.
#include <cmath>

#include "runtime/calls.hpp"
#include "runtime/engine.hpp"
#include "runtime/operation.hpp"

namespace stance::runtime {
namespace {

using core::as_float;
using core::as_int;
using core::from_float;
using core::from_int;

// Ints are added and multiplied as unsigned words, which wrap.
Word same(Word a, Word /*unused*/) { return a; }
Word to_float(Word a, Word /*unused*/) { return from_float(static_cast<double>(as_int(a))); }
Word negate_int(Word a, Word /*unused*/) { return Word{0} - a; }
Word negate_float(Word a, Word /*unused*/) { return from_float(-as_float(a)); }
Word abs_int(Word a, Word /*unused*/) { return as_int(a) < 0 ? Word{0} - a : a; }
Word abs_float(Word a, Word /*unused*/) { return from_float(std::fabs(as_float(a))); }
Word add_int(Word a, Word b) { return a + b; }
Word subtract_int(Word a, Word b) { return a - b; }
Word multiply_int(Word a, Word b) { return a * b; }
Word min_int(Word a, Word b) { return as_int(b) < as_int(a) ? b : a; }
Word max_int(Word a, Word b) { return as_int(b) > as_int(a) ? b : a; }
Word add_float(Word a, Word b) { return from_float(as_float(a) + as_float(b)); }
Word subtract_float(Word a, Word b) { return from_float(as_float(a) - as_float(b)); }
Word multiply_float(Word a, Word b) { return from_float(as_float(a) * as_float(b)); }
Word divide_float(Word a, Word b) { return from_float(as_float(a) / as_float(b)); }
Word min_float(Word a, Word b) { return from_float(std::min(as_float(a), as_float(b))); }
Word max_float(Word a, Word b) { return from_float(std::max(as_float(a), as_float(b))); }

bool equal(Word a, Word b) { return a == b; }
bool less_int(Word a, Word b) { return as_int(a) < as_int(b); }
bool equal_float(Word a, Word b) { return as_float(a) == as_float(b); }
bool less_float(Word a, Word b) { return as_float(a) < as_float(b); }
bool at_most_float(Word a, Word b) { return as_float(a) <= as_float(b); }

// These return why they fault, or null. After a fault, `out` is as it was.

const char* divide(Word& out, Word a, Word b) {
  if (as_float(b) == 0) {
    return "division by zero";
  }
  out = divide_float(a, b);
  return nullptr;
}

const char* modulo_int(Word& out, Word a, Word b) {
  if (b == 0) {
    return "% by zero";
  }
  const std::int64_t rest = as_int(b) == -1 ? 0 : as_int(a) % as_int(b);
  out = from_int(rest != 0 && (rest < 0) != (as_int(b) < 0) ? rest + as_int(b) : rest);
  return nullptr;
}

const char* modulo_float(Word& out, Word a, Word b) {
  const double divisor = as_float(b);
  if (divisor == 0) {
    return "% by zero";
  }
  const double rest = std::fmod(as_float(a), divisor);
  out = from_float(rest == 0 ? std::copysign(0.0, divisor) : (rest < 0) != (divisor < 0) ? rest + divisor : rest);
  return nullptr;
}

const char* to_whole(Word& out, double whole) {
  const bool fits = whole >= -0x1p63 && whole < 0x1p63;
  if (!fits) {
    return "the number is too large for an int, or is not a number";
  }
  out = from_int(static_cast<std::int64_t>(whole));
  return nullptr;
}

const char* round_down(Word& out, Word a, Word /*unused*/) { return to_whole(out, std::floor(as_float(a))); }
const char* round_up(Word& out, Word a, Word /*unused*/) { return to_whole(out, std::ceil(as_float(a))); }
const char* round_off(Word& out, Word a, Word /*unused*/) { return to_whole(out, std::round(as_float(a))); }

const char* square_root(Word& out, Word a, Word /*unused*/) {
  if (as_float(a) < 0) {
    return "sqrt of a negative number";
  }
  out = from_float(std::sqrt(as_float(a)));
  return nullptr;
}

template <class Float>
const char* if_finite(Word& out, Word a, Word /*unused*/) {
  if (!std::isfinite(detail::narrow<Float>(a))) {
    return not_finite_message;
  }
  out = a;
  return nullptr;
}

template <auto Function>
auto compute(const Step& step, Frame& frame) {
  return [out = output(frame, step.instruction.out), a = input(frame, step.instruction.a),
          b = input(frame, step.instruction.b)](std::size_t lane) { out[lane] = Function(a[lane], b[lane]); };
}

template <auto Function>
auto attempt(const Step& step, Frame& frame) {
  return [&step, &frame, next = step.next, out = output(frame, step.instruction.out),
          a = input(frame, step.instruction.a), b = input(frame, step.instruction.b)](std::size_t lane) {
    const char* const why = Function(out[lane], a[lane], b[lane]);
    return why == nullptr ? next : fail(step, frame, lane, why);
  };
}

template <auto Function>
auto relate(const Step& step, Frame& frame) {
  return [a = input(frame, step.instruction.a), b = input(frame, step.instruction.b)](std::size_t lane) {
    return Function(a[lane], b[lane]);
  };
}

/// `Outcome` makes a value of the draw, and `Overruled` asks the Dice for one.
template <auto Outcome, auto Overruled>
auto roll(const Step& step, Frame& frame) {
  return [&step, &frame, out = output(frame, step.instruction.out), a = input(frame, step.instruction.a),
          b = input(frame, step.instruction.b), streams = frame.chunk->column<Word>(frame.layout().streams),
          dice = frame.engine().dice](std::size_t lane) {
    Word value = Outcome(draw(streams[lane]), a[lane], b[lane]);
    if (dice != nullptr) [[unlikely]] {
      dice->site = frame.code->program.sites[step.instruction.site];
      if (const auto fixed = Overruled(*dice, frame.at_lane(lane).entity(), a[lane], b[lane])) {
        value = detail::widen(*fixed);
      }
    }
    out[lane] = value;
  };
}

Word drawn_unit(Word drawn, Word /*unused*/, Word /*unused*/) { return from_float(to_unit(drawn)); }
Word drawn_chance(Word drawn, Word a, Word /*unused*/) { return to_unit(drawn) < as_float(a) ? 1 : 0; }
Word drawn_int(Word drawn, Word a, Word b) { return from_int(to_range(drawn, as_int(a), as_int(b))); }
auto fixed_unit(Dice& dice, Entity entity, Word /*unused*/, Word /*unused*/) { return dice.random(entity); }
auto fixed_chance(Dice& dice, Entity entity, Word a, Word /*unused*/) { return dice.chance(entity, as_float(a)); }
auto fixed_int(Dice& dice, Entity entity, Word a, Word b) { return dice.between(entity, as_int(a), as_int(b)); }

auto roll_int(const Step& step, Frame& frame) {
  return [&step, &frame, low = input(frame, step.instruction.a), high = input(frame, step.instruction.b),
          act = roll<drawn_int, fixed_int>(step, frame)](std::size_t lane) {
    if (high.integer(lane) < low.integer(lane)) {
      return fail(step, frame, lane, "random_int's second argument is less than its first");
    }
    act(lane);
    return step.next;
  };
}

}  // namespace

Operation value_operation(const program::Instruction& instruction, const std::vector<Word>& constants) {
  using program::Opcode;
  switch (instruction.op) {
    case Opcode::move: return plain<compute<same>>;
    case Opcode::to_float: return plain<compute<to_float>>;
    case Opcode::negate_int: return plain<compute<negate_int>>;
    case Opcode::negate_float: return plain<compute<negate_float>>;
    case Opcode::abs_int: return plain<compute<abs_int>>;
    case Opcode::abs_float: return plain<compute<abs_float>>;
    case Opcode::add_int: return plain<compute<add_int>>;
    case Opcode::subtract_int: return plain<compute<subtract_int>>;
    case Opcode::multiply_int: return plain<compute<multiply_int>>;
    case Opcode::min_int: return plain<compute<min_int>>;
    case Opcode::max_int: return plain<compute<max_int>>;
    case Opcode::add_float: return plain<compute<add_float>>;
    case Opcode::subtract_float: return plain<compute<subtract_float>>;
    case Opcode::multiply_float: return plain<compute<multiply_float>>;
    case Opcode::min_float: return plain<compute<min_float>>;
    case Opcode::max_float: return plain<compute<max_float>>;
    case Opcode::divide:
      return instruction.b.space == program::Space::constants && as_float(constants[instruction.b.offset]) != 0
                 ? plain<compute<divide_float>>
                 : routed<attempt<divide>>;
    case Opcode::modulo_int: return routed<attempt<modulo_int>>;
    case Opcode::modulo_float: return routed<attempt<modulo_float>>;
    case Opcode::floor: return routed<attempt<round_down>>;
    case Opcode::ceil: return routed<attempt<round_up>>;
    case Opcode::round: return routed<attempt<round_off>>;
    case Opcode::sqrt: return routed<attempt<square_root>>;
    case Opcode::finite:
      return instruction.storage == core::Storage::f32 ? routed<attempt<if_finite<float>>>
                                                       : routed<attempt<if_finite<double>>>;
    case Opcode::if_equal: return test<relate<equal>>;
    case Opcode::if_less_int: return test<relate<less_int>>;
    case Opcode::if_equal_float: return test<relate<equal_float>>;
    case Opcode::if_less_float: return test<relate<less_float>>;
    case Opcode::if_at_most_float: return test<relate<at_most_float>>;
    case Opcode::random: return plain<roll<drawn_unit, fixed_unit>>;
    case Opcode::chance: return plain<roll<drawn_chance, fixed_chance>>;
    case Opcode::random_int: return routed<roll_int>;
    default: return {};
  }
}

}  // namespace stance::runtime
