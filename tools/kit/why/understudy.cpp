#include "kit/why/understudy.hpp"

#include <functional>
#include <optional>
#include <vector>

#include "kit/manifest/stand_ins.hpp"
#include "runtime/calls.hpp"
#include "runtime/field.hpp"

namespace stance::why {
namespace {

using core::Word;
using detail::ContextAccess;

/// What is done for one entity. It gives the call's result, if there is one.
using Line = std::function<std::optional<Word>(const detail::Call& call, runtime::Row row)>;

detail::Thunk thunk_of(Line line) {
  const auto invoke = [](detail::Call& call) {
    for (std::size_t at = call.next; at < call.count && !ContextAccess::has_failed(*call.context); ++at) {
      const runtime::Row row{static_cast<runtime::Chunk*>(ContextAccess::chunk(*call.context)), call.lanes[at]};
      ContextAccess::set_lane(*call.context, call.lanes[at]);
      if (const std::optional<Word> result = (*static_cast<const Line*>(call.callable))(call, row)) {
        call.results[row.lane] = *result;
      }
    }
  };
  return {invoke, std::make_shared<Line>(std::move(line))};
}

Word argument_of(const detail::Call& call, runtime::Row row, std::size_t index) {
  return call.arguments[index].words[row.lane & call.arguments[index].mask];
}

/// 0 where a scenario's condition or a global function has no entity.
Word ref_of(runtime::Row row) { return row.chunk->pool != nullptr ? row.pool().engine->directory.ref_of(row) : 0; }

record::KeptValue as_held(core::Type type, core::Storage width, Word word) {
  record::KeptValue value;
  value.store(type, word);
  for (Word& each : core::holds_block(type.kind) ? std::span(value.words) : std::span(&value.word, 1)) {
    each = runtime::with_storage(width, [&](auto held) {
      const runtime::Field<decltype(held)> field(&held, 0);
      return field.store(each) ? field.load() : each;
    });
  }
  return value;
}

}  // namespace

std::shared_ptr<const core::Types> Understudy::types() {
  const core::Types& real = *real_.engine.library.types;
  const auto types = std::make_shared<core::Types>(real);
  for (std::size_t index = 0; index < real.classes.size(); ++index) {
    const core::CppType& game = real.classes[index];
    // A manifest's stand-ins have no code to leave out, but in a replay they act as the game did.
    const bool is_inert = manifest::is_stand_in(game) && real_.engine.tap == nullptr;
    core::CppType& type = types->classes[index];
    type.spec = manifest::stand_in_class(game.spec.name);
    type.attach_only = !game.can_be_spawned();
    type.root_offset = 0;
    for (std::size_t member = 0; member < game.members.size(); ++member) {
      recast(type.members[member], game.members[member], is_inert);
    }
    for (std::size_t function = 0; function < game.functions.size(); ++function) {
      recast(type.functions[function], game.functions[function], is_inert);
    }
  }
  for (std::size_t function = 0; function < real.functions.size(); ++function) {
    recast(types->functions[function], real.functions[function], false);
  }
  for (const core::Property& property : real.properties) {
    recast_global(*types, property);
  }
  return types;
}

void Understudy::recast(core::Member& member, const core::Member& real, bool is_inert) {
  const bool is_plain = real.is_field || is_inert;
  member.storage = member.components = core::Storage::none;
  member.getter = thunk_of([this, &real, is_plain](const detail::Call& call, runtime::Row row) {
    if (!is_plain) {
      note_doubt(row, "The game's property " + real.name + " is read as it is now.");
    }
    const auto found = assigned_.find({ref_of(row), real.name});
    return found != assigned_.end() ? found->second.give(real.type, *call.context)
                                    : ask_real(call, row, {&real.getter, nullptr, &real}, real.type, {});
  });
  if (real.writable()) {
    member.setter = thunk_of([this, &real, is_plain](const detail::Call& call, runtime::Row row) {
      if (!is_plain) {
        note_doubt(row, "The game's setter of " + real.name + " is not called.");
      }
      assigned_[{ref_of(row), real.name}] = as_held(real.type, real.width, argument_of(call, row, 0));
      return std::nullopt;
    });
  }
}

void Understudy::recast(core::Function& function, const core::Function& real, bool is_inert) {
  static_assert(static_cast<Word>(TaskStatus::running) == 0, "that is the result of a call that writes none");
  const detail::Thunk skipped = thunk_of([this, &real, is_inert](const detail::Call& /*call*/, runtime::Row row) {
    if (!is_inert && !real.cosmetic) {
      note_doubt(row, "The game's " + real.name + "() is not called.");
    }
    return std::nullopt;
  });
  if (real.task) {
    core::Task task = *real.task;
    task.data = {};
    for (core::Function* const part : {&task.start, &task.step, &task.cancel}) {
      part->thunk = part->thunk.invoke != nullptr ? skipped : detail::Thunk();
    }
    function.task = std::make_shared<const core::Task>(std::move(task));
  } else if (real.is_query()) {
    function.thunk = thunk_of([this, &real, is_inert](const detail::Call& call, runtime::Row row) {
      if (!is_inert) {
        note_doubt(row, "The game's " + real.name + (real.is_accessor ? "" : "()") + " answers as things are now.");
      }
      std::vector<Word> arguments;
      for (std::size_t index = 0; index < real.parameters.size(); ++index) {
        arguments.push_back(argument_of(call, row, index));
      }
      return ask_real(call, row, {&real.thunk, &real}, real.result, arguments);
    });
  } else {
    function.thunk = skipped;
  }
}

void Understudy::recast_global(core::Types& types, const core::Property& property) {
  if (!property.writable()) {
    return;
  }
  core::Function& getter = types.functions[property.getter - core::Types::first_global];
  core::Function& setter = types.functions[property.setter - core::Types::first_global];
  const auto unassigned = std::static_pointer_cast<const Line>(getter.thunk.callable);
  getter.thunk = thunk_of([this, &property, unassigned](const detail::Call& call, runtime::Row row) {
    const auto found = assigned_.find({0, property.name});
    return found != assigned_.end() ? found->second.give(property.type, *call.context) : (*unassigned)(call, row);
  });
  setter.thunk = thunk_of([this, &property, width = setter.width](const detail::Call& call, runtime::Row row) {
    note_doubt(row, "The game's setter of " + property.name + " is not called.");
    assigned_[{0, property.name}] = as_held(property.type, width, argument_of(call, row, 0));
    return std::nullopt;
  });
}

Word Understudy::ask_real(const detail::Call& call, runtime::Row row, const program::Callee& callee, core::Type result,
                          std::span<const Word> arguments) {
  record::KeptValue value;
  const runtime::Row real = real_.row_of(detail::to_entity(ref_of(row)));
  if (!real) {
    // It comes into being in the tick's last phase, when the lead has had its turn.
    if (row.chunk->pool != nullptr && row.pool().engine->ticks > real_.engine.ticks + 1) {
      note_doubt(row, "The game makes no objects for new entities.");
    }
    value.texts.resize(core::holds_string(result.kind) ? 1 : 0);
    return value.give(result, *call.context);
  }
  const std::lock_guard lock(real_.evaluator_mutex);
  const runtime::Scratch::Scope scope(real_.evaluator.scratch);
  real_.evaluator.clock = real_.engine.main.clock;
  std::string why;
  const std::optional<Word> word =
      real_.seal([&] { return runtime::call_for_one(real_.evaluator, real, callee, arguments, why); });
  if (!word) {
    lack_ = lack_.empty() && real_.entity_of(real) == lead_ ? why : lack_;
    ContextAccess::fail(*call.context, why.substr(why.find(": ") + 2));  // The engine will name the thrower again.
    return 0;
  }
  value.store(result, *word);
  return value.give(result, *call.context);
}

void Understudy::note_doubt(runtime::Row row, const std::string& sentence) {
  const bool is_the_leads = detail::to_entity(ref_of(row)) == lead_;
  if (doubt_.empty() || (is_the_leads && !is_doubt_the_leads_)) {
    doubt_ = sentence;
    is_doubt_the_leads_ = is_the_leads;
  }
}

}  // namespace stance::why
