#include "kit/manifest/stand_ins.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <memory>
#include <new>
#include <optional>
#include <utility>

#include "core/text.hpp"
#include "runtime/engine.hpp"
#include "runtime/field.hpp"
#include "runtime/word_values.hpp"
#include "world/values.hpp"

namespace stance::manifest {
namespace {

using core::Word;
using detail::ContextAccess;

/// Holds only the values that have been set.
struct StandInObject {
  std::vector<std::optional<record::KeptValue>> values;
  /// By the slot of the query's plain answer, and then by the text of the arguments.
  std::map<std::size_t, std::map<std::string, record::KeptValue>> answers;
};

/// A query that answers by its arguments.
struct StandInQuery {
  StandInSlot plain;
  std::vector<core::Type> parameters;
  std::vector<std::string> calls;  ///< The texts of the arguments that can have an answer. Sorted.
};

struct StandInAnswer {
  StandInSlot plain;
  std::string arguments;
};

struct StandInAction {
  std::string name;
  std::vector<core::Type> parameters;
  model::Action log;  ///< An effect takes its level from an action.
};

/// Makes it what the real field would hold. False if it is too large.
bool narrow_to(core::Storage storage, Word& word) {
  return runtime::with_storage(storage, [&](auto held) {
    const runtime::Field<decltype(held)> field(&held, 0);
    const bool fits = field.store(word);
    word = field.load();
    return fits;
  });
}

std::shared_ptr<void>& globals_of(const detail::Call& call) {
  return static_cast<runtime::Worker*>(ContextAccess::worker(*call.context))->engine->stand_ins;
}

/// Null for the whole registry's, until one of those is set.
StandInObject* holder_of(const StandInSlot& slot, const detail::Call& call, std::uint16_t lane) {
  return static_cast<StandInObject*>(slot.is_global ? globals_of(call).get() : call.objects[lane]);
}

StandInObject& holder_to_set(const StandInSlot& slot, const detail::Call& call, std::uint16_t lane) {
  if (slot.is_global && !globals_of(call)) {
    globals_of(call) = std::make_shared<StandInObject>();
  }
  return *holder_of(slot, call, lane);
}

Word argument_at(const detail::Call& call, std::size_t index, std::uint16_t lane) {
  return call.arguments[index].words[lane & call.arguments[index].mask];
}

const record::KeptValue& value_in(const StandInObject* holder, const StandInSlot& slot) {
  const bool is_set = holder != nullptr && slot.index < holder->values.size() && holder->values[slot.index];
  return is_set ? *holder->values[slot.index] : slot.first;
}

void get_stand_in(const StandInSlot& slot, const detail::Call& call, std::uint16_t lane) {
  call.results[lane] = value_in(holder_of(slot, call, lane), slot).give(slot.type, *call.context);
}

void set_stand_in(const StandInSlot& slot, const detail::Call& call, std::uint16_t lane) {
  auto& values = holder_to_set(slot, call, lane).values;
  record::KeptValue value;
  value.store(slot.type, argument_at(call, 0, lane));
  for (Word& word : core::holds_block(slot.type.kind) ? std::span(value.words) : std::span(&value.word, 1)) {
    if (!narrow_to(slot.storage, word)) {
      ContextAccess::fail(*call.context, "the number is too large for the field");
      return;
    }
  }
  values.resize(std::max(values.size(), slot.index + 1));
  values[slot.index] = std::move(value);
}

const std::map<std::string, record::KeptValue>& answers_in(const StandInObject* holder, const StandInSlot& plain) {
  static const std::map<std::string, record::KeptValue> none;
  return holder != nullptr && holder->answers.contains(plain.index) ? holder->answers.at(plain.index) : none;
}

const record::KeptValue& answer_in(const StandInObject* holder, const StandInSlot& plain,
                                   const std::string& arguments) {
  const auto& answers = answers_in(holder, plain);
  const auto found = answers.find(arguments);
  return found != answers.end() ? found->second : value_in(holder, plain);
}

/// With its name in place of each entity.
Value with_names(const runtime::Engine& engine, const Value& value) {
  if (value.kind() == Value::Kind::ref) {
    const runtime::Row row = engine.directory.find(detail::to_word(value.as_entity()));
    return row ? Value(engine.name_of(row)) : Value("none");
  }
  std::vector<Value> items;
  for (const Value& item : value.as_list()) {
    items.push_back(with_names(engine, item));
  }
  return items.empty() ? value : Value::list(std::move(items));
}

void ask_stand_in(const StandInQuery& query, const detail::Call& call, std::uint16_t lane) {
  const runtime::Engine& engine = *static_cast<runtime::Worker*>(ContextAccess::worker(*call.context))->engine;
  std::vector<Value> values;
  for (std::size_t index = 0; index < query.parameters.size(); ++index) {
    values.push_back(
        with_names(engine, host::to_value(engine, query.parameters[index], argument_at(call, index, lane))));
  }
  call.results[lane] =
      answer_in(holder_of(query.plain, call, lane), query.plain, arguments_text(query.parameters, values))
          .give(query.plain.type, *call.context);
}

void get_answer(const StandInAnswer& answer, const detail::Call& call, std::uint16_t lane) {
  call.results[lane] = answer_in(holder_of(answer.plain, call, lane), answer.plain, answer.arguments)
                           .give(answer.plain.type, *call.context);
}

void set_answer(const StandInAnswer& answer, const detail::Call& call, std::uint16_t lane) {
  holder_to_set(answer.plain, call, lane)
      .answers[answer.plain.index][answer.arguments]
      .store(answer.plain.type, argument_at(call, 0, lane));
}

constexpr core::Type list_of_texts = core::list_of({core::Kind::string});

void get_calls(const StandInQuery& query, const detail::Call& call, std::uint16_t lane) {
  record::KeptValue list;
  for (const auto& each : answers_in(holder_of(query.plain, call, lane), query.plain)) {
    list.texts.push_back(each.first);
  }
  call.results[lane] = list.give(list_of_texts, *call.context);
}

/// Those in the list keep the answer that they give now, and the others go back to the plain one.
void set_calls(const StandInQuery& query, const detail::Call& call, std::uint16_t lane) {
  StandInObject& holder = holder_to_set(query.plain, call, lane);
  record::KeptValue list;
  list.store(list_of_texts, argument_at(call, 0, lane));
  std::map<std::string, record::KeptValue> kept;
  for (const std::string& arguments : list.texts) {
    if (std::binary_search(query.calls.begin(), query.calls.end(), arguments)) {
      kept.emplace(arguments, answer_in(&holder, query.plain, arguments));
    }
  }
  holder.answers[query.plain.index] = std::move(kept);
}

std::string in_single_quotes(std::string_view text) {
  std::string quoted = "'";
  for (const char letter : text) {
    quoted.append(letter == '\'' ? 2 : 1, letter);
  }
  return quoted + "'";
}

/// So that 0.1 is also what a `float` field gives back for it.
std::string float_argument_text(double number) {
  if (std::abs(number) > std::numeric_limits<float>::max()) {
    return core::format_float(number);
  }
  const auto narrow = static_cast<float>(number);
  return narrow == 0 ? "0" : fmt::format("{}", narrow);
}

std::string argument_text(core::Type type, const Value& value) {
  std::string items;
  switch (type.kind) {
    case core::Kind::boolean: return value.as_bool() ? "true" : "false";
    case core::Kind::integer: return std::to_string(value.as_int());
    case core::Kind::floating: return float_argument_text(value.as_float());
    case core::Kind::string:
    case core::Kind::enumeration: return in_single_quotes(value.as_string());
    case core::Kind::ref: {
      const std::string& name = value.as_string();
      return core::is_name(name.substr(0, name.rfind('#'))) ? name : in_single_quotes(name);
    }
    case core::Kind::vec2:
    case core::Kind::vec3:
      for (std::size_t axis = 0; axis < core::width_of(type.kind); ++axis) {
        items += (axis > 0 ? ", " : "") + float_argument_text(value.kind() == Value::Kind::list
                                                                  ? value.as_list()[axis].as_float()
                                                                  : value.as_vector()[axis]);
      }
      return (type.kind == core::Kind::vec2 ? "vec2(" : "vec3(") + items + ")";
    case core::Kind::list:
      for (const Value& item : value.as_list()) {
        items += (items.empty() ? "" : ", ") + argument_text(core::element_of(type), item);
      }
      return "[" + items + "]";
    case core::Kind::row:
    case core::Kind::nothing: break;
  }
  return {};
}

void log_stand_in_call(const StandInAction& action, const detail::Call& call, std::uint16_t lane) {
  runtime::Worker& worker = *static_cast<runtime::Worker*>(ContextAccess::worker(*call.context));
  const runtime::Row row{static_cast<runtime::Chunk*>(ContextAccess::chunk(*call.context)), lane};
  const runtime::Engine& engine = *worker.engine;
  if (action.log.level < (row.has(runtime::flag::watched) ? engine.watched_logs : engine.usual_logs)) {
    return;
  }
  std::string text = action.name + "(";
  for (std::size_t index = 0; index < action.parameters.size(); ++index) {
    const core::Type type = action.parameters[index];
    const std::string value = runtime::to_text(engine, type, argument_at(call, index, lane));
    text += (index > 0 ? ", " : "") + (type.kind == core::Kind::string ? "'" + value + "'" : value);
  }
  runtime::Effect& effect = worker.begin(runtime::Effect::Kind::log, row);
  effect.action = &action.log;
  effect.text = text + ")";
  if (runtime::Tap* const recording = engine.tap) {  // Its replay has no such line, so it must not count this one.
    worker.engine->tap = nullptr;
    worker.commit();
    worker.engine->tap = recording;
  } else {
    worker.commit();
  }
}

template <class Callable, void (*Each)(const Callable&, const detail::Call&, std::uint16_t)>
void invoke_for_each_lane(detail::Call& call) {
  for (std::size_t at = call.next; at < call.count && !ContextAccess::has_failed(*call.context); ++at) {
    ContextAccess::set_lane(*call.context, call.lanes[at]);
    Each(*static_cast<const Callable*>(call.callable), call, call.lanes[at]);
  }
}

template <class Callable, void (*Each)(const Callable&, const detail::Call&, std::uint16_t)>
detail::Thunk thunk_for_each_lane(Callable callable) {
  return {invoke_for_each_lane<Callable, Each>, std::make_shared<Callable>(std::move(callable))};
}

/// Null for a function that is no stand-in's query.
const StandInSlot* plain_answer_of(const core::Function& function) {
  const void* const callable = function.thunk.callable.get();
  if (function.thunk.invoke == invoke_for_each_lane<StandInQuery, ask_stand_in>) {
    return &static_cast<const StandInQuery*>(callable)->plain;
  }
  const bool is_plain = function.thunk.invoke == invoke_for_each_lane<StandInSlot, get_stand_in>;
  return is_plain && !function.is_accessor ? static_cast<const StandInSlot*>(callable) : nullptr;
}

core::Member hidden_member(std::string name, core::Type type, detail::Thunk getter, detail::Thunk setter) {
  return {.name = std::move(name),
          .type = type,
          .local = true,
          .getter = std::move(getter),
          .setter = std::move(setter),
          .access = core::Access::hidden};
}

}  // namespace

detail::ClassSpec stand_in_class(std::string name) {
  return {std::move(name),
          detail::key_of<StandInObject>(),
          sizeof(StandInObject),
          alignof(StandInObject),
          [](void* memory, std::size_t /*size*/) -> const char* {
            ::new (memory) StandInObject();
            return nullptr;
          },
          [](void* object) { std::destroy_at(static_cast<StandInObject*>(object)); }};
}

bool is_stand_in(const core::CppType& type) { return type.spec.key == detail::key_of<StandInObject>(); }

core::Member stand_in_member(std::string name, const StandInSlot& slot) {
  const detail::Thunk getter = thunk_for_each_lane<StandInSlot, get_stand_in>(slot);
  const detail::Thunk setter = thunk_for_each_lane<StandInSlot, set_stand_in>(slot);
  return {std::move(name), slot.type, false, true, core::Storage::none, 0, getter, setter, slot.storage};
}

detail::Thunk stand_in_action(std::string name, std::vector<core::Type> parameters) {
  StandInAction action{std::move(name), std::move(parameters), {}};
  action.log.kind = model::ActionKind::log;
  action.log.level = LogLevel::trace;
  return thunk_for_each_lane<StandInAction, log_stand_in_call>(std::move(action));
}

core::Function stand_in_task_part(const core::Function& task, bool starts) {
  static_assert(static_cast<Word>(TaskStatus::running) == 0, "that is the result of a call that writes none");
  core::Function part = task;
  part.result = {core::Kind::integer};
  part.parameters.resize(starts ? part.parameters.size() : 0);
  part.thunk =
      starts ? stand_in_action(task.name, task.parameters) : detail::Thunk{[](detail::Call& /*call*/) {}, nullptr};
  return part;
}

bool is_stand_in_query(const core::Function& function) { return plain_answer_of(function) != nullptr; }

std::vector<QueryPlace> queries_with_parameters(const core::Types& types) {
  std::vector<QueryPlace> places;
  const auto consider = [&](QueryPlace place) {
    const core::Function& function = types.function(place.type, place.function);
    if (is_stand_in_query(function) && !function.parameters.empty()) {
      places.push_back(place);
    }
  };
  for (std::uint32_t type = 0; type < types.classes.size(); ++type) {
    const core::CppType& owner = types.classes[type];
    const std::size_t inherited = owner.base != core::no_index ? types.classes[owner.base].functions.size() : 0;
    for (auto index = static_cast<std::uint32_t>(inherited); index < owner.functions.size(); ++index) {
      consider({type, index});
    }
  }
  for (std::uint32_t index = 0; index < types.functions.size(); ++index) {
    consider({core::no_index, core::Types::first_global + index});
  }
  return places;
}

std::string arguments_text(std::span<const core::Type> parameters, std::span<const Value> values) {
  std::string text;
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    text += (index > 0 ? ", " : "") + argument_text(parameters[index], values[index]);
  }
  return text;
}

/// Even after a `NAME()`: that keeps the plain answer first in the order of names, in which a restore sets them.
std::string member_for(const core::Types& types, QueryPlace place, const std::string& arguments) {
  const std::string& name = types.function(place.type, place.function).name;
  const bool has_field_of_its_name = place.function >= core::Types::first_global
                                         ? core::index_of(types.properties, name + "()").has_value()
                                         : core::index_of(types.classes[place.type].members, name + "()").has_value();
  return name + (has_field_of_its_name ? "()" : "") + (arguments.empty() ? "" : "(" + arguments + ")");
}

std::string call_in_member(std::string member) {
  const std::size_t bracket = std::min(member.find('('), member.size());
  return member.compare(bracket, 3, "()(") == 0 ? member.erase(bracket, 2) : member;
}

void add_answers(core::Types& types, QueryPlace place, std::vector<std::string> arguments) {
  const core::Function query = types.function(place.type, place.function);
  const StandInQuery asked{*plain_answer_of(query), query.parameters, std::move(arguments)};
  std::vector<core::Member> members;
  for (const std::string& each : asked.calls) {
    members.push_back(hidden_member(member_for(types, place, each), query.result,
                                    thunk_for_each_lane<StandInAnswer, get_answer>({asked.plain, each}),
                                    thunk_for_each_lane<StandInAnswer, set_answer>({asked.plain, each})));
  }
  members.push_back(hidden_member(query.name + std::string(list_of_calls_suffix), list_of_texts,
                                  thunk_for_each_lane<StandInQuery, get_calls>(asked),
                                  thunk_for_each_lane<StandInQuery, set_calls>(asked)));
  const detail::Thunk thunk = thunk_for_each_lane<StandInQuery, ask_stand_in>(asked);
  if (place.type == core::no_index) {
    types.functions[place.function - core::Types::first_global].thunk = thunk;
    for (const core::Member& member : members) {
      types.add_property(member);
    }
    return;
  }
  // A derived type has its base's members at the same places.
  const auto end = std::ssize(types.classes[place.type].members);
  for (std::uint32_t type = place.type; type < types.classes.size(); ++type) {
    if (core::CppType& owner = types.classes[type]; types.is_a(type, place.type)) {
      for (std::size_t index = 0; index < asked.calls.size(); ++index) {
        members[index].name = member_for(types, {type, place.function}, asked.calls[index]);
      }
      owner.members.insert(owner.members.begin() + end, members.begin(), members.end());
      owner.functions[place.function].thunk = thunk;
    }
  }
}

}  // namespace stance::manifest
