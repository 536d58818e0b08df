#include "runtime/calls.hpp"

#include <cmath>
#include <memory>
#include <utility>

#include "core/compiler.hpp"
#include "runtime/classes.hpp"
#include "runtime/engine.hpp"
#include "runtime/field.hpp"
#include "stance/detail/keyed_binding.hpp"

namespace stance::runtime {
namespace {

/// A Tap must hear of every access.
bool is_reached_in_place(const Worker& worker, const core::Member& member) {
  return member.storage != core::Storage::none && worker.engine->tap == nullptr;
}

/// A member's accessors take at most one value, and give at most one.
bool access(Worker& worker, Row row, const program::Callee& callee, Word& value, std::string& why,
            std::string* own_bits = nullptr) {
  const std::optional<Word> result = call_for_one(worker, row, callee, {&value, 1}, why, own_bits);
  value = result.value_or(0);
  return result.has_value();
}

// A cast would make a signalling NaN a quiet one.
constexpr unsigned extra_digits = 29;
constexpr std::uint32_t float_digits = 0x7F'FFFF;

Word widen_nan(std::uint32_t bits) {
  return Word{bits >> 31U} << 63U | Word{0x7FF} << 52U | Word{bits & float_digits} << extra_digits;
}

std::uint32_t narrow_nan(Word word) {
  const auto digits = static_cast<std::uint32_t>(word >> extra_digits) & float_digits;
  return static_cast<std::uint32_t>(word >> 63U) << 31U | 0xFFU << 23U | (digits != 0 ? digits : 1U << 22U);
}

}  // namespace

void run_thunk(const detail::Thunk& thunk, detail::Call& call) {
  core::on_exception([&] { thunk.invoke(call); }, [&] { fail_call(*call.context, core::current_thrown()); });
}

void fail_call(Context& context, core::Thrown cause) {
  if (!detail::ContextAccess::has_failed(context)) {
    detail::ContextAccess::set_failed(context, true);
    static_cast<Worker*>(detail::ContextAccess::worker(context))->thrown = std::move(cause);
  }
}

const core::Thrown* failure_of(const Context& context) {
  const auto* const worker = static_cast<const Worker*>(detail::ContextAccess::worker(context));
  return detail::ContextAccess::has_failed(context) ? &worker->thrown : nullptr;
}

std::string describe_failure(const program::Callee& callee, const core::Thrown& cause) {
  return cause.by(callee.name() + (callee.function != nullptr && !callee.function->is_accessor ? "()" : ""));
}

namespace {

std::optional<std::string> invoke_on(void* const* objects, Worker& worker, Chunk& chunk, const program::Callee& callee,
                                     detail::Call& call) {
  Context context;
  detail::ContextAccess::aim(context, &worker, &chunk, core::as_float(worker.clock[program::clock_dt]),
                             core::as_float(worker.clock[program::clock_now]));
  call.callable = callee.thunk->callable.get();
  call.objects = objects;
  call.context = &context;
  detail::ContextAccess::set_lane(context, call.lanes[call.next]);
  const Context* const outer = std::exchange(worker.calling, &context);
  if (worker.engine->tap != nullptr) {
    worker.engine->tap->call({&chunk, call.lanes[call.next]}, callee, call);
  } else {
    run_thunk(*callee.thunk, call);
  }
  worker.calling = outer;
  if (!detail::ContextAccess::has_failed(context)) [[likely]] {
    return std::nullopt;
  }
  const std::uint16_t* const lanes = call.lanes;
  call.next = static_cast<std::size_t>(
      std::find(lanes + call.next, lanes + call.count, detail::ContextAccess::lane(context)) - lanes);
  return describe_failure(callee, worker.thrown);
}

/// For a function that takes another part of the objects than the rows point to.
STANCE_NOINLINE std::optional<std::string> invoke_on_parts(Worker& worker, Chunk& chunk, const program::Callee& callee,
                                                           detail::Call& call) {
  std::array<void*, max_lanes> parts;  // NOLINT(cppcoreguidelines-pro-type-member-init): only the call's lanes are used
  for (const std::uint16_t lane : std::span(call.lanes, call.count).subspan(call.next)) {
    auto* const object = static_cast<std::byte*>(chunk.objects[lane]);
    parts[lane] = object != nullptr ? object + chunk.pool->type->root_offset - callee.thunk->root_offset : nullptr;
  }
  return invoke_on(parts.data(), worker, chunk, callee, call);
}

}  // namespace

std::optional<std::string> invoke(Worker& worker, Chunk& chunk, const program::Callee& callee, detail::Call& call) {
  return chunk.objects == nullptr || chunk.pool->type->root_offset == callee.thunk->root_offset
             ? invoke_on(chunk.objects, worker, chunk, callee, call)
             : invoke_on_parts(worker, chunk, callee, call);
}

std::optional<Word> call_for_one(Worker& worker, Row row, const program::Callee& callee,
                                 std::span<const Word> arguments, std::string& why, std::string* own_bits) {
  std::array<Word, max_lanes> results;  // NOLINT(cppcoreguidelines-pro-type-member-init): one lane is used
  std::array<detail::Argument, detail::max_parameters>
      passed;  // NOLINT(cppcoreguidelines-pro-type-member-init): filled below
  std::transform(arguments.begin(), arguments.end(), passed.begin(), [](const Word& each) {
    return detail::Argument{&each, 0};
  });
  const auto lane = static_cast<std::uint16_t>(row.lane);
  results[lane] = 0;
  detail::Call call{
      .lanes = &lane, .count = 1, .arguments = passed.data(), .results = results.data(), .own_bits = own_bits};
  if (auto thrown = invoke(worker, *row.chunk, callee, call)) {
    why = std::move(*thrown);
    return std::nullopt;
  }
  return results[lane];
}

std::optional<Word> get_member(Worker& worker, Row row, const core::Member& member, std::string& why) {
  if (is_reached_in_place(worker, member)) {
    return load_in_place(holder_of(row, member), member);
  }
  Word value = 0;
  return access(worker, row, {&member.getter, nullptr, &member}, value, why) ? std::optional(value) : std::nullopt;
}

bool set_member(Worker& worker, Row row, const core::Member& member, Word value, std::string& why) {
  const auto store = [&](auto sample) {
    return Field<decltype(sample)>(holder_of(row, member), member.offset).store(value);
  };
  if (is_reached_in_place(worker, member) && with_storage(member.storage, store)) {
    return true;
  }
  const auto overflows = [](Word number) { return !std::isfinite(detail::narrow<float>(number)); };
  const std::span<Word> numbers = core::holds_block(member.type.kind) ? words_of(value) : std::span(&value, 1);
  if (member.width == core::Storage::f32 && (member.is_field || core::holds_block(member.type.kind)) &&
      std::any_of(numbers.begin(), numbers.end(), overflows)) {
    why = not_finite_message;
    return false;
  }
  return access(worker, row, {&member.setter, nullptr, &member}, value, why);
}

std::optional<Word> get_exact_in_place(Row row, const core::Member& member) {
  if (member.storage == core::Storage::none || member.storage == core::Storage::u64) {
    return std::nullopt;
  }
  void* const object = holder_of(row, member);
  const Word word = load_in_place(object, member);
  if (member.storage == core::Storage::f32 && std::isnan(core::as_float(word))) {
    return widen_nan(Field<std::uint32_t>(object, member.offset).get());
  }
  // Without a generation a ref is `none`, whatever its index.
  return member.type.kind == core::Kind::ref && !detail::to_entity(word) ? 0 : word;
}

std::optional<Exact> get_exact(Worker& worker, Row row, const core::Member& member, std::string& why) {
  Exact value;
  if (const auto word = get_exact_in_place(row, member)) {
    value.word = *word;
  } else if (!access(worker, row, {&member.getter, nullptr, &member}, value.word, why, &value.own_bits)) {
    return std::nullopt;
  }
  return value;
}

bool set_exact(Worker& worker, Row row, const core::Member& member, Exact value, std::string& why) {
  if (member.storage == core::Storage::f32 && std::isnan(core::as_float(value.word))) {
    Field<std::uint32_t>(holder_of(row, member), member.offset).set(narrow_nan(value.word));
    return true;
  }
  return access(worker, row, {&member.setter, nullptr, &member}, value.word, why, &value.own_bits);
}

}  // namespace stance::runtime

namespace stance::detail {

Word ContextAccess::intern(const Context& context, std::string_view text) {
  return static_cast<runtime::Worker*>(context.worker_)->engine->strings.intern(text);
}

void ContextAccess::fail(Context& context, std::string_view cause) {
  runtime::fail_call(context, {std::string(cause)});
}

void lacks_component(Context& context, const std::string& name) {
  ContextAccess::fail(context, "the entity has no " + name + " component");
}

Word ContextAccess::make_block(Context& context, std::size_t items, std::size_t width) {
  if (items > core::max_list_size) {
    fail(context, "its list is past the limit of 1,000,000 items");
    return 0;
  }
  runtime::Block* const block = runtime::make_block(*static_cast<runtime::Worker*>(context.worker_), items, width);
  if (block == nullptr) {
    fail(context, runtime::Scratch::full_message);
    return 0;
  }
  return block->id();
}

std::span<Word> ContextAccess::words(Word block) { return runtime::words_of(block); }

void* ContextAccess::room(Context& context, std::size_t bytes, std::size_t alignment) {
  const std::span<Word> taken = words(make_block(context, 1, (bytes + alignment) / sizeof(Word) + 1));
  void* first = taken.data();
  std::size_t size = taken.size_bytes();
  return taken.empty() ? nullptr : std::align(alignment, bytes, first, size);
}

bool ContextAccess::require_size(Context& context, std::size_t given, std::size_t wanted) {
  if (given != wanted) {
    fail(context, "it takes a list of exactly " + std::to_string(wanted) + " items, not " + std::to_string(given));
  }
  return given == wanted;
}

std::string_view ContextAccess::text(Word id) { return runtime::Strings::text(id); }

const std::string& ContextAccess::std_string(Word id) { return runtime::Strings::std_string(id); }

}  // namespace stance::detail
