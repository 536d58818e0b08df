// The instructions that call C++. In order, most calls run a handler of the function's own: see detail/binding.hpp.
#include <algorithm>
#include <array>

#include "runtime/calls.hpp"
#include "runtime/engine.hpp"
#include "runtime/operation.hpp"

namespace stance::runtime {
namespace {

const program::Callee& callee_of(const Node& op, const Frame& frame) {
  return frame.code->program.callees[frame.code->instruction_of(op).index];
}

/// Calls for all of `lanes`, and hands each that throws to `thrown`, by its place in the list.
template <class Thrown>
void call_each(const Node& op, Frame& frame, Lanes lanes, bool* verdicts, const Thrown& thrown) {
  const program::Callee& callee = callee_of(op, frame);
  std::array<detail::Argument, detail::max_parameters> arguments;
  for (std::size_t index = 0; index < callee.arguments.size(); ++index) {
    arguments[index] = input(frame, frame.code->site_of(op).arguments[index]);
  }
  detail::Call call{.lanes = lanes.items,
                    .count = lanes.size,
                    .arguments = arguments.data(),
                    .results = output(frame, op.out),
                    .verdicts = verdicts};
  for (; call.next < call.count; ++call.next) {
    const auto why = invoke(*frame.worker, *frame.chunk, callee, call);
    if (!why) {
      return;
    }
    frame.report(op, lanes.items[call.next], *why);
    thrown(call.next);
  }
}

/// Whether an `if_call` jumps, by the result that it has left.
template <core::Kind Result>
auto result_passes(const Node& op, Frame& frame) {
  return [results = output(frame, op.out), bound = op.fixed](std::size_t lane) {
    return Result == core::Kind::boolean    ? results[lane] != 0
           : Result == core::Kind::floating ? core::floats::less({results[lane], bound}) != 0
                                            : core::ints::less({results[lane], bound}) != 0;
  };
}

/// For a function without a handler of its own, and for traced code.
template <core::Kind Result>
auto call_generally(const Node& op, Frame& frame) {
  return [&op, &frame](std::size_t lane) {
    auto only = static_cast<std::uint16_t>(lane);
    bool threw = false;
    call_each(op, frame, {&only, 1}, nullptr, [&](std::size_t /*place*/) { threw = true; });
    const bool jumps = Result != core::Kind::nothing && !threw && result_passes<Result>(op, frame)(lane);
    return frame.at_lane(lane).is_lost() ? frame.failed()
           : threw                       ? frame.code->after_fault(op)
           : jumps                       ? op.jump
                                         : op.next;
  };
}

/// Keeps the lanes that go on, with their `verdicts` if those are wanted.
void call_for_batch(const Node& op, Batch& batch, bool* verdicts) {
  constexpr std::uint16_t threw = 0x8000;
  const Lanes lanes = batch.current;
  const std::uint32_t gone = batch.frame.chunk->gone;
  bool any_threw = false;
  call_each(op, batch.frame, lanes, verdicts, [&](std::size_t place) {
    lanes.items[place] |= threw;
    any_threw = true;
  });
  if (!any_threw && gone == batch.frame.chunk->gone) {
    return;
  }
  batch.current.size = 0;
  for (std::size_t place = 0; place < lanes.size; ++place) {
    const std::uint16_t marked = lanes.items[place];
    const auto lane = static_cast<std::uint16_t>(marked % threw);
    if (batch.frame.at_lane(lane).is_lost()) {
      continue;
    }
    if (marked == lane) {
      if (verdicts != nullptr) {
        verdicts[batch.current.size] = verdicts[place];
      }
      lanes.items[batch.current.size++] = lane;
    } else {
      batch.divert_one(batch.frame.code->after_fault(op), lane);
    }
  }
}

void call_many(const Node& op, Batch& batch) { call_for_batch(op, batch, nullptr); }

void call_and_split_many(const Node& op, Batch& batch) {
  call_for_batch(op, batch, batch.verdicts.data());
  batch.split(op.jump);
}

template <core::Kind Result>
void call_and_test_many(const Node& op, Batch& batch) {
  call_many(op, batch);
  test_many<result_passes<Result>>(op, batch);
}

template <core::Kind Result>
constexpr Handlers call_and_test{routed_one<call_generally<Result>>, call_and_test_many<Result>};

auto put_off(const Node& op, Frame& frame) {
  return [&op, &frame, &callee = callee_of(op, frame)](std::size_t lane) {
    fetch(&frame.at_lane(lane).tag());
    frame.engine().directory.fetch(frame.at_lane(lane).slot());
    Effect& effect = frame.worker->begin(Effect::Kind::call, frame.at_lane(lane));
    effect.function = callee.function;
    effect.target = frame.worker->clock[program::clock_dt];
    effect.where = frame.code->program.sites[frame.code->instruction_of(op).site];
    effect.event.fields.resize(callee.arguments.size(), frame.engine().memory);
    for (std::size_t index = 0; index < callee.arguments.size(); ++index) {
      effect.event.fields[index] = frame.word(frame.code->site_of(op).arguments[index], lane);
    }
    frame.worker->commit();
  };
}

/// Puts the arguments' words into the node, if they are the same for all entities.
bool hold_words(const Binding& binding, const program::Callee& callee) {
  const auto is_uniform = [](program::Operand argument) {
    return argument.space == program::Space::constants || argument.space == program::Space::hoisted;
  };
  if (callee.thunk->with_words == nullptr ||
      !std::all_of(callee.arguments.begin(), callee.arguments.end(), is_uniform)) {
    return false;
  }
  for (std::size_t index = 0; index < callee.arguments.size(); ++index) {
    const program::Operand argument = callee.arguments[index];
    detail::Operand& copy = index == 0 ? binding.op.a : binding.op.b;
    copy = std::bit_cast<detail::Operand>(binding.code.constants[argument.offset]);
    if (argument.space == program::Space::hoisted) {
      binding.code.hoisted_arguments.emplace_back(&copy, argument.offset);
    }
  }
  return true;
}

const Node* call_inherited(const Node* node, detail::Frame& frame, std::size_t lane, void* object) {
  const CallSite& site = static_cast<const Frame&>(frame).code->site_of(*node);
  return site.inherited(node, frame, lane, static_cast<std::byte*>(object) + site.shift);
}

/// `general` serves a function that has no handlers of its own. Those see by the object whether the entity is still
/// there, so it serves a machine without one too.
Handlers bind_call(const Binding& binding, Handlers general) {
  const program::Callee& callee = binding.code.program.callees[binding.instruction.index];
  CallSite& site = binding.code.call_sites[binding.instruction.index];
  const Word address = std::bit_cast<std::uintptr_t>(callee.thunk->callable.get());
  binding.op.index = static_cast<std::uint32_t>(address);
  binding.op.other = static_cast<std::uint32_t>(address >> 32U);
  binding.op.fixed = binding.constant(binding.instruction.c).value_or(0);
  if (callee.thunk->in_order == nullptr || binding.code.program.variant.traces() ||
      binding.code.machine->cpp_type == no_index) {
    return general;
  }
  if (callee.arguments.size() > detail::arguments_in_a_node) {
    binding.op.b = std::bit_cast<detail::Operand>(Word{std::bit_cast<std::uintptr_t>(site.arguments)});
  }
  const bool splits = binding.instruction.op == program::Opcode::if_call && callee.result() == core::Kind::boolean;
  site.inherited = hold_words(binding, callee) ? callee.thunk->with_words : callee.thunk->in_order;
  site.shift = callee.thunk->shift;
  return {site.shift != 0 ? call_inherited : site.inherited, splits ? call_and_split_many : general.many};
}

}  // namespace

template <>
Handlers bind<program::Opcode::call>(const Binding& binding) {
  return bind_call(binding, {routed_one<call_generally<core::Kind::nothing>>, call_many});
}

template <>
Handlers bind<program::Opcode::if_call>(const Binding& binding) {
  const core::Kind result = binding.code.program.callees[binding.instruction.index].result();
  return bind_call(binding, result == core::Kind::boolean    ? call_and_test<core::Kind::boolean>
                            : result == core::Kind::floating ? call_and_test<core::Kind::floating>
                                                             : call_and_test<core::Kind::integer>);
}

template <>
Handlers bind<program::Opcode::call_later>(const Binding& binding) {
  bind_call(binding, {});
  return plain<put_off>;
}

}  // namespace stance::runtime

namespace stance::detail {

const Node* call_threw(const Node* node, Frame& frame, std::size_t lane) {
  runtime::fail_call(frame.context, core::current_thrown());
  return call_failed(node, frame, lane);
}

const Node* call_failed(const Node* node, Frame& frame, std::size_t lane) {
  const runtime::Node& op = *node;
  const auto& running = static_cast<const runtime::Frame&>(frame);
  const std::string why = runtime::describe_failure(runtime::callee_of(op, running), running.worker->thrown);
  ContextAccess::set_failed(frame.context, false);
  return runtime::fail(op, running, lane, why.c_str());
}

const Node* call_detached(Frame& frame, std::size_t lane) {
  const auto& running = static_cast<const runtime::Frame&>(frame);
  running.at_lane(lane).forget();
  return running.failed();
}

}  // namespace stance::detail
