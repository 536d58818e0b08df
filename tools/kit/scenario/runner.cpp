#include "kit/scenario/runner.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "core/text.hpp"
#include "kit/inspection/inspection.hpp"
#include "kit/scenario/draws.hpp"
#include "kit/scenario/output_files.hpp"
#include "snapshot/reload.hpp"
#include "stance/world.hpp"
#include "syntax/json.hpp"
#include "world/evaluation.hpp"
#include "world/host.hpp"
#include "world/tasks.hpp"

namespace stance::scenario {
namespace {

/// That `ann.in(stunned)` is false leaves one asking where she is instead.
void note_active_states(const World& world, const model::Expression& condition, Entity self, Diagnostic& failure) {
  constexpr std::size_t most = 5;
  std::vector<Entity> told;
  for (const model::Node& node : condition.nodes) {
    if (node.op != model::Op::in || told.size() == most) {
      continue;
    }
    const model::Node* ref = node.operands.empty() ? nullptr : &condition.nodes[node.operands.front()];
    const Entity entity = ref == nullptr                  ? self
                          : ref->op == model::Op::literal ? detail::to_entity(ref->bits)
                                                          : Entity();
    if (world.alive(entity) && std::find(told.begin(), told.end(), entity) == told.end()) {
      told.push_back(entity);
      failure.notes.push_back(core::printable(world.name(entity)) + " is in " +
                              core::join_words(world.active_states(entity), "and"));
    }
  }
}

/// `what` is "the expectation" or the like. With `entity`, the condition is one of its machine's.
Error false_condition(const World& world, const model::Expression& condition, Entity entity, const char* code,
                      const std::string& what) {
  const Result<Value> value = inspection::evaluate(world, condition, entity);
  const std::string whose = entity ? " for " + core::printable(world.name(entity)) : "";
  Diagnostic failure =
      core::diagnose(condition.where, code,
                     what + " `" + core::printable(condition.text) + "` " + (value ? "is false" : "has no value") +
                         whose + " at tick " + std::to_string(world.ticks()));
  failure.notes.push_back("it read: " + core::printable(inspection::annotate(world, condition, entity)));
  note_active_states(world, condition, entity, failure);
  for (const Diagnostic& cause : value.error().diagnostics) {
    failure.notes.push_back(cause.message);
  }
  return {{std::move(failure)}};
}

bool holds(const host::Reading& condition) {
  const Result<Value> value = condition.value();
  return value && value->as_bool();
}

std::uint64_t most_ticks_of(const std::vector<Step>& steps, double dt) {
  std::uint64_t total = 0;
  for (const Step& step : steps) {
    const std::uint64_t round = most_ticks_of(step.steps, dt);
    const std::uint64_t inside = round > 0 && step.count > endless / round ? endless : round * step.count;
    total += std::min(inside + ticks_of(step, dt), endless - total);
  }
  return total;
}

}  // namespace

std::optional<model::NamedEntity> Runner::find(std::string_view name) const {
  if (const Entity living = world_.find(name)) {
    return model::NamedEntity{host::index_of(world_, world_.machine_of(living)), living};
  }
  if (const auto listed = roster_->find(name)) {
    const Entity entity = listed_[listed->place];
    // After a restore of another run's save, a handle may be one that this world is still to give.
    const bool was_removed = host::Host::of(world_).engine.directory.has_given(entity) && !world_.alive(entity);
    return model::NamedEntity{listed->machine, was_removed ? entity : Entity()};
  }
  // One that was spawned and has been removed. Its handle is lost, and `none` does as well.
  if (const auto spawned = roster_->find_unlisted(name);
      spawned && spawned->number <= inspection::ever_added(world_, host::handle_of(world_, spawned->machine))) {
    return model::NamedEntity{spawned->machine, {}};
  }
  return std::nullopt;
}

Resolver Runner::resolver(core::Report& errors) const {
  return {host::library_of(world_), *roster_, [this](std::string_view name) { return find(name); }, errors};
}

const host::Reading* Runner::condition(const syntax::Json& json, core::Report& errors) {
  std::shared_ptr<const host::Reading>& reading = conditions_[&json];
  if (!reading) {
    if (model::Expression checked = resolver(errors).condition(json); !checked.empty()) {
      reading = std::make_shared<host::Reading>(host::Host::of(world_), std::move(checked));
    }
  }
  return reading.get();
}

Result<> Runner::refresh() {
  const auto& machines = host::library_of(world_).machines;
  machines_have_invariants_ =
      std::any_of(machines.begin(), machines.end(), [](const auto& machine) { return !machine->invariants.empty(); });
  core::Report errors;
  conditions_.clear();
  invariants_.clear();
  invariant_readings_.clear();
  for (const syntax::Json* invariant : scenario_.invariants) {
    if (const host::Reading* const checked = condition(*invariant, errors)) {
      invariants_.push_back(checked->expression());
      invariant_readings_.push_back(checked);
    }
  }
  return errors.finish();
}

Result<> Runner::tick(double dt) {
  if (Result<> ticked = world_.tick(dt); !ticked) {
    return ticked;
  }
  if (const auto broken = machines_have_invariants_ ? inspection::find_broken_invariant(world_) : std::nullopt) {
    return false_condition(world_, *broken->invariant, broken->entity, "broken-invariant", "the invariant");
  }
  for (const host::Reading* const invariant : invariant_readings_) {
    if (!holds(*invariant)) {
      return false_condition(world_, invariant->expression(), {}, "broken-invariant", "the invariant");
    }
  }
  return {};
}

Result<> Runner::send(const Step& step) {
  core::Report errors;
  const Message message = resolver(errors).message(step);
  if (!errors.empty() || !world_.alive(message.to)) {
    return errors.finish();
  }
  return placed(step.where, world_.send(message.to, message.event, message.with, step.delay).error());
}

Result<> Runner::set(const Step& step) {
  core::Report errors;
  const std::vector<Assignment> assignments = resolver(errors).assignments(step);
  if (!errors.empty()) {
    return errors.finish();
  }
  for (const Assignment& assignment : assignments) {
    if (const Result<> done = world_.set(assignment.entity, assignment.name, assignment.value); !done) {
      return placed(assignment.where, done.error());
    }
  }
  return {};
}

Result<> Runner::expect(const Step& step) {
  core::Report errors;
  const host::Reading* const expected = condition(*step.subject, errors);
  if (expected == nullptr || holds(*expected)) {
    return errors.finish();
  }
  return false_condition(world_, expected->expression(), {}, "failed-expect", "the expectation");
}

Result<> Runner::finish(const Step& step) {
  core::Report errors;
  const TaskEnd end = resolver(errors).task_end(step);
  if (!errors.empty()) {
    return errors.finish();
  }
  host::Host& host = host::Host::of(world_);
  const runtime::Row row = host.row_of(end.of);
  std::vector<host::RunningTask> meant = row ? host::running_tasks(row) : std::vector<host::RunningTask>();
  std::erase_if(meant, [&](const host::RunningTask& task) {
    return !std::binary_search(end.states.begin(), end.states.end(), task.state);
  });
  if (meant.size() == 1) {
    host::finish_task(host, row, meant.front().state, step.ok);
    return {};
  }
  const std::string name = core::printable(step.to->string());
  Diagnostic failure = core::diagnose(
      step.subject->where, meant.empty() ? "no-task" : "ambiguous-task",
      name + (meant.empty() ? " is running no task " : " is running more than one task ") +
          core::quote(step.subject->string()) + (step.in != nullptr ? " in " + core::quote(step.in->string()) : "") +
          " at tick " + std::to_string(world_.ticks()),
      meant.empty() ? "" : R"(name its state with "in")");
  failure.notes.push_back(
      name + (row ? " is in " + core::join_words(world_.active_states(end.of), "and") : " has been removed"));
  return Error{{std::move(failure)}};
}

Result<> Runner::save(const Step& step) {
  if (!saves_) {
    const Result<> is_free = check_output(step.path, OutputKind::save);
    return is_free ? world_.save(step.path) : is_free;
  }
  Result<std::string> text = world_.save_text();
  if (text) {
    (*saves_)[step.path] = std::move(*text);
  }
  return text.error();
}

Result<> Runner::restore(const Step& step) {
  const bool is_kept = saves_ && saves_->contains(step.path);
  return refresh_after(step, is_kept ? world_.restore_text(saves_->at(step.path)) : world_.restore(step.path));
}

Result<> Runner::refresh_after(const Step& step, const Result<ReloadReport>& changed) {
  blank_.reset();
  return changed ? refresh() : named_at(step.subject->where, changed.error());
}

Result<> Runner::perform(const Step& step) {
  switch (step.kind) {
    case StepKind::send: return send(step);
    case StepKind::set: return set(step);
    case StepKind::expect: return expect(step);
    case StepKind::finish: return finish(step);
    case StepKind::draw:
      if (!draws_) {
        draws_ = std::make_shared<FixedDraws>(world_);
      }
      draws_->add(*step.subject);
      return {};
    case StepKind::reload: return refresh_after(step, snapshot::reload(world_, step.origins));
    case StepKind::save: return named_at(step.subject->where, save(step).error());
    case StepKind::restore: return restore(step);
    case StepKind::tick:
    case StepKind::seconds:
    case StepKind::until:
    case StepKind::repeat: break;
  }
  return Error{{core::diagnose(step.where, "unsupported-step", "this kind of step cannot be performed")}};
}

const Step* Runner::next_step() const {
  return steps_left() > 0 ? &(*rounds_.back().steps)[rounds_.back().next] : nullptr;
}

bool Runner::takes_tick(const Step& step) const {
  return step.kind == StepKind::tick || step.kind == StepKind::seconds || (step.kind == StepKind::until && waits_);
}

Result<> Runner::look(const Step& step) {
  core::Report errors;
  const host::Reading* const awaited = condition(*step.subject, errors);
  if (awaited == nullptr || holds(*awaited)) {
    end_step();
    return errors.finish();
  }
  waits_ = ticks_in_step_ < ticks_of(step, scenario_.dt);
  if (waits_) {
    return {};
  }
  Error failure = false_condition(world_, awaited->expression(), {}, "failed-expect", "the condition");
  failure.diagnostics.front().message +=
      ", after a wait of " + core::format_float(core::to_seconds(step.length)) + " s";
  return failure;
}

void Runner::end_step() {
  ++rounds_.back().next;
  ticks_in_step_ = 0;
  waits_ = false;
}

void Runner::skip_spent_steps() {
  while (steps_left() > 0) {
    if (Round& round = rounds_.back(); round.next == round.steps->size()) {
      round.next = 0;
      if (--round.left == 0) {
        rounds_.pop_back();
        end_step();
      }
      continue;
    }
    const Step& step = *next_step();
    const bool is_counted = step.kind == StepKind::tick || step.kind == StepKind::seconds;
    if (is_idle(step) || (is_counted && ticks_in_step_ >= ticks_of(step, scenario_.dt))) {
      end_step();
    } else if (step.kind == StepKind::repeat) {
      rounds_.push_back({&step.steps, 0, step.count});
    } else {
      return;
    }
  }
}

std::optional<double> Runner::next_dt() const {
  if (!started_ || failed_ || (tick_limit_ && ticks_taken_ >= *tick_limit_)) {
    return std::nullopt;
  }
  const Step* const step = next_step();
  if (step == nullptr) {
    return tick_limit_ ? std::optional(scenario_.dt) : std::nullopt;
  }
  return takes_tick(*step) ? std::optional(step->dt.value_or(scenario_.dt)) : std::nullopt;
}

bool Runner::done() const {
  const bool other_step_is_next = steps_left() > 0 && !takes_tick(*next_step());
  return failed_ || (started_ && !other_step_is_next && !next_dt());
}

std::uint64_t Runner::ticks_planned() const {
  return tick_limit_.value_or(most_ticks_of(scenario_.steps, scenario_.dt));
}

Result<> Runner::advance() {
  Result<> result;
  const Step* const step = next_step();
  const bool is_until = step != nullptr && step->kind == StepKind::until;
  // Entities may draw as they start, so `draw` steps at the very top come first.
  if (!started_ && (step == nullptr || step->kind != StepKind::draw)) {
    result = start();
  } else if (const std::optional<double> dt = next_dt()) {
    ++ticks_taken_;
    ++ticks_in_step_;
    result = placed(step != nullptr ? step->where : core::Location(), tick(*dt).error());
    result = result && is_until ? look(*step) : result;
  } else if (!done() && is_until) {
    result = look(*step);
  } else if (!done() && step != nullptr) {
    end_step();
    result = perform(*step);
  }
  if (draws_ && !draws_->outcome()) {
    result = draws_->outcome();
  }
  skip_spent_steps();
  failed_ = failed_ || !result;
  return result;
}

Result<> Runner::run() {
  Result<> result;
  while (!done()) {
    result = advance();
  }
  return result;
}

}  // namespace stance::scenario
