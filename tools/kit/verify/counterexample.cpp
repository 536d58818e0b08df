#include "kit/verify/counterexample.hpp"

#include <deque>
#include <utility>

#include "core/text.hpp"
#include "kit/inspection/inspection.hpp"
#include "kit/scenario/output_files.hpp"
#include "kit/verify/scenario_writer.hpp"
#include "kit/wording/wording.hpp"
#include "syntax/json_writer.hpp"
#include "world/listing.hpp"

namespace stance::verify {
namespace {

using syntax::JsonWriter;

std::string on_one_line(const syntax::Json& json) { return JsonWriter().value(json).take(); }

std::string tell_members(const syntax::Json& object) {
  std::string text;
  for (const syntax::JsonMember& member : object.members()) {
    text += (text.empty() ? "" : ", ") + member.key + " = " + on_one_line(member.value);
  }
  return text;
}

std::string tell_input(const scenario::Step& input) {
  if (input.kind == scenario::StepKind::set) {
    return "set " + tell_members(*input.subject);
  }
  const bool has_fields = input.with != nullptr && !input.with->members().empty();
  return "send " + std::string(input.subject->string()) + " to " + std::string(input.to->string()) +
         (has_fields ? " with " + tell_members(*input.with) : "") +
         (input.delay > 0 ? " in " + core::format_float(input.delay) + " s" : "");
}

/// " on got_coin if lives > 0"
std::string tell_cause(const model::Library& library, const model::Transition& transition) {
  std::vector<std::string> events;
  for (const model::EventIndex event : transition.events) {
    events.push_back(library.events[event].name);
  }
  if (transition.on_done) {
    events.emplace_back("$done");
  }
  if (transition.on_failed) {
    events.emplace_back("$failed");
  }
  std::string text = events.empty() ? "" : " on " + core::join_words(events, "or");
  if (transition.is_timer()) {
    text += (transition.trigger == model::Trigger::after ? " after " : " every ") + transition.duration.text;
  }
  return transition.guard.empty() ? text : text + " if " + transition.guard.text;
}

std::string tell_entity(const World& world, Entity entity) {
  const std::vector<std::string> states = world.active_states(entity);
  std::string text = world.name(entity) + (states.empty() ? "" : " in " + core::join_words(states, "and"));
  const char* joint = ": ";
  for (const NamedValue& value : world.values(entity)) {
    text += std::exchange(joint, ", ") + value.name + " = " + inspection::to_short_text(world, value.value);
  }
  const double scale = host::Host::of(world).row_of(entity).own_clock().scale;
  return scale == 1 ? text : text + joint + "time_scale = " + core::format_float(scale);
}

class Narrator final : private Witness {
 public:
  explicit Narrator(Subject& subject) : subject_(subject), broken_(subject.invariants().size()) {
    subject.listen(*this);
    subject.choices().on_draw = [this](Entity entity, const std::string& draw, const std::string& outcome) {
      const std::string name = subject_.world().name(entity);
      script_.add_draw(name, outcome);
      tell(Beat::Kind::draw, name, draw + " gives " + outcome);
    };
  }

  /// The message of the first fault at `where` is kept.
  void await_fault(core::Location where) { awaited_ = where; }
  const std::optional<std::string>& fault() const { return fault_; }

  /// Stops early if the invariant breaks or the fault comes, as they can where C++ hides something. False if the run
  /// cannot be played, or what is waited for does not happen.
  bool play(const Moves& moves, std::optional<std::size_t> invariant) {
    for (const std::string_view move : moves) {
      ByteReader reader(move.data());
      const std::uint32_t input = reader.take_index();
      subject_.choices().read(reader);
      if (move.data() == moves.front().data()) {
        subject_.world().start();
        script_.flush_draws();
      } else if (!play_tick(input)) {
        return false;
      }
      if (invariant ? broken_[*invariant] : fault_.has_value()) {
        return true;
      }
    }
    return !invariant && !awaited_;
  }

  /// So that `verify` finds the same dead end in the counterexample, and the inspector offers the inputs.
  void keep_goals() { script_.keep_goals(); }

  /// `first` leads the entities at the end. `outcome` is what the run does.
  Counterexample finish(std::optional<std::size_t> invariant, Entity first, const std::string& outcome,
                        const Destination& to) {
    constexpr std::size_t most_told = 10;
    const World& world = subject_.world();
    run_.is_shortest = !subject_.relevance().blind_spot || run_.ticks <= (invariant ? 1U : 0U);
    run_.story.insert(run_.story.end(), closing_.begin(), closing_.end());
    if (first) {
      run_.ending.push_back(tell_entity(world, first));
    }
    for (const Machine machine : world.machines()) {
      for (const Entity entity : host::own_entities(world, machine)) {
        if (entity != first && run_.ending.size() < most_told) {
          run_.ending.push_back(tell_entity(world, entity));
        }
      }
    }
    if (invariant) {
      broken_[*invariant] = false;
    }
    run_.files = script_.write(subject_, broken_, std::string(scenario::counterexample_note) + outcome, to);
    return std::move(run_);
  }

 private:
  bool play_tick(std::uint32_t input) {
    ++run_.ticks;
    if (const std::optional<Subject::TaskEnd> end = subject_.task_end(input)) {
      script_.add_task_end(*end);
      tell(Beat::Kind::input, subject_.host().engine.name_of(end->row),
           end->task.function->name + " in " + model::path_of(*end->row.pool().machine, end->task.state) +
               (end->succeeds ? " succeeds" : " fails"));
    } else if (input != 0 && input <= subject_.scenario().inputs.size()) {
      const scenario::Step& step = subject_.scenario().inputs[input - 1];
      script_.add_input(step);
      tell(Beat::Kind::input, "", tell_input(step));
    }
    if (!subject_.apply(input)) {
      return false;
    }
    subject_.tick();
    script_.end_tick();
    for (std::size_t index = 0; index < broken_.size(); ++index) {
      broken_[index] = broken_[index] || subject_.find_breach(subject_.invariants()[index]);
    }
    return true;
  }

  void tell(Beat::Kind kind, std::string entity, std::string text) {
    Beat beat{kind, run_.ticks, std::move(entity), std::move(text)};
    if (run_.story.size() < Counterexample::opening_beats) {
      run_.story.push_back(std::move(beat));
      return;
    }
    closing_.push_back(std::move(beat));
    if (closing_.size() > Counterexample::closing_beats) {
      closing_.pop_front();
      ++run_.beats_left_out;
    }
  }

  void entered(const runtime::Actor& actor, model::StateIndex state) override {
    if (actor.machine().states[state].children.empty()) {
      tell(Beat::Kind::enter, actor.engine().name_of(actor), model::path_of(actor.machine(), state));
    }
  }

  void took(const runtime::Actor& actor, model::TransitionIndex transition) override {
    tell(Beat::Kind::take, actor.engine().name_of(actor),
         wording::name_transition(actor.machine(), transition) +
             tell_cause(actor.engine().library, actor.machine().transitions[transition]));
  }

  void faulted(runtime::Row row, core::Location where, std::string_view message) override {
    tell(Beat::Kind::fault, row ? subject_.host().engine.name_of(row) : "", std::string(message));
    if (awaited_ && !fault_ && where.offset == awaited_->offset &&
        core::position_of(where).file == core::position_of(*awaited_).file) {
      fault_ = message;
    }
  }

  Subject& subject_;
  ScenarioWriter script_;
  Counterexample run_;
  std::deque<Beat> closing_;
  std::vector<bool> broken_;
  std::optional<core::Location> awaited_;
  std::optional<std::string> fault_;
};

}  // namespace

std::optional<Counterexample> confirm_breach(Subject& fresh, const Moves& moves, std::size_t invariant,
                                             const Destination& to) {
  Narrator narrator(fresh);
  if (!narrator.play(moves, invariant)) {
    return std::nullopt;
  }
  const Subject::Invariant& broken = fresh.invariants()[invariant];
  const Entity entity = fresh.find_breach(broken).value_or(Entity{});
  Counterexample run = narrator.finish(invariant, entity, "breaks: " + broken.condition->text, to);
  run.reading = inspection::annotate(fresh.world(), *broken.condition, entity);
  return run;
}

std::optional<Counterexample> confirm_dead_end(Subject& fresh, const DeadEndRun& run, std::size_t goal,
                                               const Destination& to) {
  Narrator narrator(fresh);
  if (!narrator.play(run.moves, std::nullopt)) {
    return std::nullopt;
  }
  const Subject::Goal& lost = fresh.goals()[goal];
  runtime::Row stuck;
  if (lost.machine != model::no_index) {
    std::uint32_t place = 0;
    fresh.host().engine.pools[lost.machine]->for_each(
        [&](runtime::Row row) { stuck = place++ == run.place ? row : stuck; });
    if (!stuck) {
      return std::nullopt;
    }
  }
  if (fresh.is_met(lost, stuck)) {
    return std::nullopt;
  }
  const Entity entity = stuck ? fresh.host().entity_of(stuck) : Entity{};
  narrator.keep_goals();
  Counterexample told =
      narrator.finish(std::nullopt, entity, "ends where this can never be true again: " + lost.condition->text, to);
  told.is_shortest = run.is_shortest;
  told.reading = inspection::annotate(fresh.world(), *lost.condition, entity);
  told.stuck_entity = stuck ? fresh.world().name(entity) : "";
  return told;
}

std::optional<FaultResult> confirm_fault(Subject& fresh, const Moves& moves, core::Location where,
                                         const Destination& to) {
  Narrator narrator(fresh);
  narrator.await_fault(where);
  narrator.play(moves, std::nullopt);
  const std::optional<std::string> message = narrator.fault();
  if (!message) {
    return std::nullopt;
  }
  return FaultResult{remark_at(where, *message), narrator.finish(std::nullopt, {}, "faults: " + *message, to)};
}

}  // namespace stance::verify
