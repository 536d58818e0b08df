#include "kit/lint/logic/reasoner.hpp"

#include <cstddef>
#include <limits>

#include "core/time.hpp"

namespace stance::lint {
namespace {

/// Situations are copied often, so they stay small.
constexpr std::size_t most_known_values = 64;

template <class Integer>
KeySet keys_of_integer() {
  return {std::numeric_limits<Integer>::min(), std::numeric_limits<Integer>::max()};
}

KeySet keys_of_storage(core::Storage storage) {
  switch (storage) {
    case core::Storage::i8: return keys_of_integer<std::int8_t>();
    case core::Storage::u8: return keys_of_integer<std::uint8_t>();
    case core::Storage::i16: return keys_of_integer<std::int16_t>();
    case core::Storage::u16: return keys_of_integer<std::uint16_t>();
    case core::Storage::i32: return keys_of_integer<std::int32_t>();
    case core::Storage::u32: return keys_of_integer<std::uint32_t>();
    case core::Storage::u64:
    case core::Storage::i64:
    case core::Storage::f32:
    case core::Storage::f64:
    case core::Storage::none: break;
  }
  return KeySet::everything();
}

}  // namespace

Reasoner::Reasoner(const Outline& outline, SideEffects effects)
    : outline_(&outline), library_(&outline.library()), machine_(&outline.machine()), effects_(effects) {}

KeySet Reasoner::range_of(model::Type type) const {
  // C++ can store a number that it did not register, so only the enums of definitions are closed.
  if (type.kind == Kind::enumeration && type.index >= library_->types->enums.size()) {
    return {0, static_cast<Key>(library_->enums[type.index].members.size()) - 1};
  }
  return Terms::range_of(type.kind);
}

const core::Member& Reasoner::member_at(model::Place place) const {
  return library_->types->classes[machine_->cpp_type].members[place.index];
}

KeySet Reasoner::range_of(model::Place place) const {
  const model::Type type = type_of(place);
  if (place.is_member && type.kind == Kind::integer) {
    return keys_of_storage(member_at(place).storage);
  }
  return is_timer(place) ? time_spans() : range_of(type);
}

model::Type Reasoner::type_of(model::Place place) const {
  return place.is_member ? member_at(place).type : machine_->vars[place.index].value.type;
}

Situation Reasoner::inside(StateIndex state) {
  Situation situation;
  for (; state != model::root; state = machine_->states[state].parent) {
    if (!machine_->is_region(state)) {
      situation.children[machine_->states[state].parent] =
          terms_.constant(Kind::integer, place_among_siblings(*machine_, state));
    }
  }
  return situation;
}

Formula Reasoner::would_hold(const Transition& transition, const Situation& situation, const Transition* later) {
  const auto holds_on = [&](model::Targets targets) {
    Formula held = later != nullptr && is_skipped_below(*machine_, targets, *later) ? Formula::never : Formula::always;
    for (const StateIndex target : targets) {
      const Formula goes_on = transition.is_best ? logic_.negation(has_ended(target, situation)) : Formula::always;
      held = logic_.all({held, is_active(situation, target), goes_on});
    }
    return held;
  };
  if (!transition.is_best) {
    return can_hold(*machine_, transition) ? holds_on(transition.targets) : Formula::never;
  }
  if (transition.pick.size() > most_compared_entries) {
    return succeeds({new_era()});
  }
  Formula held = Formula::never;
  for (std::size_t entry = 0; entry < transition.pick.size(); ++entry) {
    const model::PickEntry& winner = transition.pick[entry];
    const Formula holds = can_hold(*machine_, transition, winner) ? holds_on(winner.targets) : Formula::never;
    if (holds != Formula::never) {
      held = logic_.either(held, logic_.both(holds, may_choose(transition, entry, situation)));
    }
  }
  return held;
}

/// For a state that is active: it is complete, or its task has ended.
Formula Reasoner::has_ended(StateIndex state, const Situation& situation) {
  const model::State& subject = machine_->states[state];
  if (subject.task.empty() && !outline_->can_complete(state)) {
    return Formula::never;
  }
  const auto known = situation.children.find(state);
  if (const auto place = known != situation.children.end() ? terms_.constant_of(known->second) : std::nullopt) {
    return machine_->states[subject.children[static_cast<std::size_t>(*place)]].final ? Formula::always
                                                                                      : Formula::never;
  }
  return succeeds(name_from(Op::in, state, situation.step, situation.child_era));
}

Formula Reasoner::run(const model::Actions& actions, Situation& situation, Formula running) {
  for (const Action& action : actions) {
    switch (action.kind) {
      case ActionKind::branch: {
        const Outcome condition = evaluate(action.value, situation);
        const Formula taken = terms_.is_true(condition.value);
        running = logic_.both(running, condition.ok);
        const Formula then = run(action.then_actions, situation, logic_.both(running, taken));
        const Formula otherwise = run(action.else_actions, situation, logic_.both(running, logic_.negation(taken)));
        running = logic_.either(then, otherwise);
        break;
      }
      case ActionKind::assign: running = run_assignment(action, situation, running); break;
      case ActionKind::loop: running = run_loop(action, situation, running); break;
      case ActionKind::run: running = run_call(action, situation, running); break;
      case ActionKind::let: {
        const Outcome outcome = evaluate(action.value, situation);
        running = logic_.both(running, outcome.ok);
        bind(action.index, outcome.value);
        break;
      }
      case ActionKind::log: break;
      case ActionKind::call:
      case ActionKind::task:
      case ActionKind::scale_time:
      case ActionKind::raise:
      case ActionKind::send:
      case ActionKind::cancel:
      case ActionKind::spawn:
      case ActionKind::despawn:
      case ActionKind::restart:
      case ActionKind::pause:
      case ActionKind::unpause:
        for_each_expression(action, [&](const Expression& expression) {
          running = logic_.both(running, evaluate(expression, situation).ok);
        });
        if (outline_->changes_what_is_asked(action)) {
          after_call(situation);
        }
        break;
    }
  }
  return running;
}

Formula Reasoner::run_assignment(const Action& action, Situation& situation, Formula running) {
  const Outcome outcome = evaluate(action.value, situation);
  const model::Type type = type_of(action.place);
  const Term stored = as_stored(action.place, outcome.value);
  running =
      logic_.all({running, outcome.ok, is_timer(action.place) ? is_duration(outcome.value) : is_finite(type, stored)});
  assign(situation, action.place, terms_.choice(running, stored, read(situation, action.place)));
  rough_steps_ += is_timer(action.place) || core::holds_block(type.kind) ? 1U : 0U;
  return running;
}

Formula Reasoner::run_loop(const Action& loop, Situation& situation, Formula running) {
  const Outcome list = evaluate(loop.value, situation);
  running = logic_.both(running, list.ok);
  Situation last = situation;
  const Round round = begin_round(loop, list.value, last);
  const Formula gets_there = effects_ == SideEffects::assumed ? succeeds({new_era()}) : Formula::always;
  const Formula ran = run(loop.then_actions, last, logic_.all({running, round.known, gets_there}));
  situation = merge(round.happens, last, situation);
  ++rough_steps_;
  return logic_.choice(round.happens, ran, running);
}

Formula Reasoner::run_call(const Action& call, Situation& situation, Formula running) {
  std::vector<Term> arguments;
  for (const Expression& argument : call.arguments) {
    const Outcome outcome = evaluate(argument, situation);
    arguments.push_back(outcome.value);
    running = logic_.both(running, outcome.ok);
  }
  if (!outline_->is_followed(call.index)) {
    return logic_.both(running, skip_call(call, situation));
  }
  const Frame frame(*this, std::move(arguments));
  return run(machine_->actions[call.index].body, situation, running);
}

Formula Reasoner::skip_call(const Action& call, Situation& situation) {
  ++rough_steps_;
  if (!outline_->for_each_deed(call, [&](const Action& deed) { forget_deed(deed, situation); })) {
    forget_values(situation);
  }
  // Whoever ignores side effects looks for what is possible, and from here on too much would seem so.
  return effects_ == SideEffects::assumed ? succeeds({new_era()}) : Formula::never;
}

Reasoner::Round Reasoner::begin_round(const Action& loop, Term list, Situation& situation) {
  const bool is_first = effects_ == SideEffects::ignored;
  if (!is_first) {
    forget(loop.then_actions, situation);
  }
  // Loops that follow each other over one list then have the same item, and nested ones do not.
  const Term index = some_index(name_from(Op::local, list, loop.index, frames_, is_first ? 0 : new_era()));
  const Outcome item = item_at(list, loop.bound.type, index);
  bind(loop.index, item.value);
  return {has_items(list), item.ok};
}

void Reasoner::bind(std::uint32_t slot, Term value) {
  bound_.resize(slot);
  bound_.push_back(value);
}

std::optional<Term> Reasoner::bound(std::uint32_t slot) const {
  return slot < bound_.size() ? std::optional(bound_[slot]) : std::nullopt;
}

std::vector<Term> Reasoner::any_arguments(const std::vector<model::TypedName>& parameters) {
  std::vector<Term> arguments;
  arguments.reserve(parameters.size());
  for (const model::TypedName& parameter : parameters) {
    arguments.push_back(any_value(parameter.type));
  }
  return arguments;
}

Formula Reasoner::is_duration(Term seconds) {
  return terms_.within(seconds, {1 - infinity_key, key_of_float(core::max_duration)});
}

Formula Reasoner::is_finite(model::Type type, Term value) {
  if (type.kind == Kind::floating) {
    return terms_.within(value, KeySet::finite_floats());
  }
  Formula finite = Formula::always;
  for (std::uint32_t axis = 0; core::is_vector(type.kind) && axis < core::width_of(type.kind); ++axis) {
    finite = logic_.both(finite, is_finite({Kind::floating}, component(value, axis)));
  }
  const bool is_open = core::is_made_of_floats(type.item) && !compounds_[value].is_finite;
  return is_open ? succeeds(name_from(Op::make_list, value)) : finite;
}

/// What a timer reads at the moment when it is set. It counts in whole flicks.
Term Reasoner::seconds_left(Term duration) {
  if (const auto key = terms_.constant_of(duration); key && core::is_duration(float_of_key(*key))) {
    return terms_.constant(Kind::floating, key_of_float(core::to_seconds(core::to_flicks(float_of_key(*key)))));
  }
  return terms_.once(name_from(Op::timer, duration), [&] {
    const Term some = terms_.unknown(name_from(Op::timer, duration, -1), Kind::floating, time_spans() & ~KeySet::of(0));
    const Term hardly_any = terms_.unknown(name_from(Op::timer, duration, -2), Kind::floating, time_spans());
    const Term running =
        terms_.choice(terms_.within(duration, {key_of_float(core::to_seconds(1)), nan_key}), some, hardly_any);
    return terms_.choice(terms_.within(duration, {1, nan_key}), running, terms_.constant(Kind::floating, 0));
  });
}

Term Reasoner::as_stored(model::Place place, Term value) {
  const model::Type type = type_of(place);
  if (is_timer(place)) {
    return seconds_left(value);
  }
  if (place.is_member && type.kind == Kind::list) {
    return any_value(type);  // C++ may narrow its items.
  }
  const core::Storage width = place.is_member ? member_at(place).width : core::Storage::none;
  if (width == core::Storage::f32) {
    return core::is_vector(type.kind) ? by_axis(Op::to_single, type.kind, {value})
                                      : terms_.calculation(Op::to_single, Kind::floating, {value});
  }
  const KeySet::Span fits =
      width == core::Storage::u64 ? KeySet::Span{0, highest_key} : keys_of_storage(width).spans().front();
  if (type.kind != Kind::integer || fits.first == lowest_key) {
    return value;
  }
  return terms_.calculation(
      Op::clamp, Kind::integer,
      {value, terms_.constant(Kind::integer, fits.first), terms_.constant(Kind::integer, fits.last)});
}

void Reasoner::assign(Situation& situation, model::Place place, Term value) {
  if (situation.vars.size() + situation.fields.size() > most_known_values && effects_ == SideEffects::assumed) {
    forget_values(situation);
  }
  const core::Member* member = place.is_member ? &member_at(place) : nullptr;
  if (effects_ == SideEffects::assumed) {
    situation.neighbour_era = new_era();
    if (member != nullptr && !member->is_field) {
      after_call(situation);
      return;
    }
    if (member != nullptr) {
      situation.query_era = new_era();
    }
  }
  (place.is_member ? situation.fields : situation.vars)[place.index] = value;
}

void Reasoner::after_call(Situation& situation) {
  if (effects_ == SideEffects::assumed) {
    situation.fields.clear();
    situation.field_era = situation.query_era = situation.neighbour_era = new_era();
  }
}

Situation Reasoner::merge(Formula condition, const Situation& then, const Situation& otherwise) {
  Situation merged = then;
  for (Key Situation::*era :
       {&Situation::var_era, &Situation::field_era, &Situation::query_era, &Situation::neighbour_era}) {
    merged.*era = then.*era == otherwise.*era ? then.*era : new_era();
  }
  for (const Situation* arm : {&then, &otherwise}) {
    for (const bool is_member : {false, true}) {
      for (const auto& known : is_member ? arm->fields : arm->vars) {
        const model::Place place{is_member, known.first};
        const Term if_taken = read(then, place);
        (is_member ? merged.fields : merged.vars)[place.index] =
            terms_.choice(condition, if_taken, read(otherwise, place));
      }
    }
  }
  return merged;
}

void Reasoner::forget(const model::Actions& actions, Situation& situation) {
  if (!outline_->for_each_deed(actions, [&](const Action& deed) { forget_deed(deed, situation); })) {
    forget_values(situation);
  }
}

void Reasoner::forget_deed(const Action& deed, Situation& situation) {
  if (deed.kind == ActionKind::assign) {
    assign(situation, deed.place, as_stored(deed.place, any_value(type_of(deed.place))));
  } else if (outline_->changes_what_is_asked(deed)) {
    after_call(situation);
  }
}

void Reasoner::forget_values(Situation& situation) {
  situation.vars.clear();
  situation.fields.clear();
  situation.var_era = situation.field_era = situation.query_era = situation.neighbour_era = new_era();
}

}  // namespace stance::lint
