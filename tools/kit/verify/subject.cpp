#include "kit/verify/subject.hpp"

#include <utility>

#include "core/text.hpp"
#include "kit/inspection/inspection.hpp"
#include "runtime/field.hpp"
#include "runtime/frame.hpp"
#include "world/values.hpp"

namespace stance::verify {
namespace {

/// Nothing for a member that only its accessors reach.
std::optional<Value> value_in_place(void* object, const core::Member& member) {
  if (member.storage != core::Storage::none) {
    return number_of(member.type.kind, runtime::load_in_place(object, member));
  }
  if (member.components == core::Storage::none) {
    return std::nullopt;
  }
  std::vector<Value> components;
  for (std::size_t axis = 0; axis < core::width_of(member.type.kind); ++axis) {
    components.emplace_back(core::as_float(runtime::with_storage(member.components, [&](auto sample) {
      return runtime::Field<decltype(sample)>(object, member.offset + axis * sizeof(sample)).load();
    })));
  }
  return Value::list(std::move(components));
}

bool is_true_for(host::Host& host, runtime::Row row, const runtime::Executable& code, program::Address routine) {
  const runtime::Scratch::Scope scope(host.evaluator.scratch);
  host.evaluator.now = host.engine.time_of(row);
  host.evaluator.clock = host.engine.main.clock;
  return runtime::evaluate({row, &host.evaluator, &code}, routine).value_or(0) != 0;
}

/// For code from Subject::compile. `row` is empty for a scenario's.
bool is_true_for(host::Host& host, runtime::Row row, const runtime::Executable& code) {
  if (row) {
    return is_true_for(host, row, code, code.program.computed.front());
  }
  core::Word no_tag = 0;
  runtime::Chunk no_chunk;
  no_chunk.tags = &no_tag;
  return is_true_for(host, {&no_chunk, 0}, code, code.program.computed.front());
}

/// The search would play each sound millions of times, and with arguments that it has not kept.
Registry without_cosmetic_calls(const Registry& registry) {
  const auto types = std::make_shared<core::Types>(*core::freeze(registry));
  const auto silence = [](std::vector<core::Function>& functions) {
    for (core::Function& function : functions) {
      if (function.cosmetic) {
        function.thunk = {[](detail::Call& /*call*/) {}};
      }
    }
  };
  silence(types->functions);
  for (core::CppType& type : types->classes) {
    silence(type.functions);
  }
  return core::registry_of(types);
}

}  // namespace

Remark remark_at(core::Location where, std::string text) {
  const core::Position position = core::position_of(where);
  return {std::move(text), std::string(position.file), position.line};
}

Subject::Subject(std::unique_ptr<scenario::Runner> runner)
    : runner_(std::move(runner)), cells_(host::library_of(runner_->world())) {}

Subject::~Subject() { host().engine.listener = &host().observers; }

Result<std::unique_ptr<Subject>> Subject::open(const Registry& types, const std::string& path, const Options& options) {
  scenario::RunOptions run;
  run.dt = options.dt;
  run.manifest = options.manifest;
  run.world.loader = options.loader;
  run.world.driver = Driver::in_order;
  run.world.batch_size = 16;  // Small chunks keep an entity's data close together.
  auto runner = scenario::Runner::open(without_cosmetic_calls(types), path, run);
  if (!runner) {
    return runner.error();
  }
  auto subject = std::make_unique<Subject>(std::move(*runner));
  subject->manifest_ = options.manifest.empty() ? subject->scenario().manifest : options.manifest;
  if (const Result<> prepared = subject->prepare(); !prepared) {
    return prepared.error();
  }
  return subject;
}

Result<> Subject::prepare() {
  runtime::Engine& engine = host().engine;
  engine.dice = &choices_;
  world().observe(tracer_, {.logs = LogLevel::off});

  Premises premises;
  premises.dt = scenario().dt;
  core::Report errors;
  const scenario::Roster roster(scenario(), engine.library);
  const auto find = [this](std::string_view name) -> std::optional<model::NamedEntity> {
    const Entity entity = world().find(name);
    return entity ? std::optional(model::NamedEntity{host::index_of(world(), world().machine_of(entity)), entity})
                  : std::nullopt;
  };
  scenario::Resolver names(engine.library, roster, find, errors);
  for (const scenario::Step& step : scenario().inputs) {
    add_input(step, names, premises);
  }
  for (const syntax::Json* goal : scenario().always_reachable) {
    scenario_goals_.push_back(names.condition(*goal));
  }
  if (!errors.empty()) {
    return errors.finish();
  }
  for (const auto& pool : engine.pools) {
    add_starting_values(*pool, premises);
    if (pool->live > 0) {
      premises.machines.push_back(pool->index);
    }
  }
  for (const model::Expression& condition : runner_->invariants()) {
    premises.conditions.push_back(&condition);
  }
  for (const model::Expression& condition : scenario_goals_) {
    premises.conditions.push_back(&condition);
  }
  relevance_ = find_relevance(engine.library, cells_, premises);
  if (property_input_ && !relevance_.blind_spot) {
    relevance_.blind_spot = property_input_;
  }
  add_invariants();
  add_goals();
  return {};
}

void Subject::add_input(const scenario::Step& step, scenario::Resolver& names, Premises& premises) {
  Input& input = inputs_.emplace_back();
  if (step.kind == scenario::StepKind::send) {
    input.message = names.message(step);
    input.event = *world().event_id(input.message.event);
    input.delay = step.delay;
    const model::EventIndex event = *host::event_named(host(), input.message.event);
    for (const NamedValue& field : input.message.with) {
      const auto index = core::index_of(host().engine.library.events[event].fields, field.name);
      premises.values.push_back({cells_.of_field(event, index.value_or(0)), field.value});
    }
    return;
  }
  for (const scenario::Assignment& assignment : names.assignments(step)) {
    const runtime::Pool& pool = host().row_of(assignment.entity).pool();
    const model::Place place = *host::place_named(host(), pool, assignment.name);
    if (host::is_global(place)) {
      // Situations do not hold it, so what one run set would show in all the others.
      property_input_ = {assignment.where, "the whole game's " + core::quote(assignment.name)};
      input.is_left_out = true;
      continue;
    }
    input.settings.push_back(
        {assignment.entity, *world().var_id(host::handle_of(world(), pool.index), assignment.name), assignment.value});
    if (host::is_time_scale(place)) {
      premises.values.push_back({Cells::time_scale, assignment.value});
      continue;
    }
    premises.values.push_back({cells_.of_place(pool.index, place), assignment.value});
    if (place.is_member && !pool.type->members[place.index].is_field) {
      property_input_ = {assignment.where, "the registered property " + core::quote(assignment.name)};
    }
  }
}

void Subject::add_starting_values(const runtime::Pool& pool, Premises& premises) const {
  constexpr std::size_t longest_number = 21;  // With its '#'.
  premises.longest_name = std::max(premises.longest_name, pool.machine->name.size() + longest_number);
  const auto add_fields = [&](void* object) {
    for (std::uint32_t index = 0; index < pool.type->members.size(); ++index) {
      if (std::optional<Value> value = value_in_place(object, pool.type->members[index])) {
        premises.values.push_back({cells_.of_place(pool.index, {true, index}), std::move(*value)});
      }
    }
  };
  pool.for_each([&](runtime::Row row) {
    premises.longest_name = std::max(premises.longest_name, host().engine.name_of(row).size());
    premises.values.push_back({Cells::time_scale, row.own_clock().scale});
    for (std::uint32_t var = 0; var < pool.machine->vars.size(); ++var) {
      premises.values.push_back({cells_.of_place(pool.index, {false, var}), *read_place(host(), row, {false, var})});
    }
    if (pool.type != nullptr) {
      add_fields(row.chunk->objects[row.lane]);
    }
  });
  if (pool.type != nullptr && pool.type->can_be_made()) {
    runtime::ObjectStore store;
    core::Thrown why;
    void* const fresh = store.create(pool.type->spec, why);
    if (fresh == nullptr) {
      throw core::Thrown(why);  // It ends the search.
    }
    add_fields(fresh);
    store.destroy(pool.type->spec, fresh);
  }
}

std::shared_ptr<runtime::Executable> Subject::compile(const model::Expression& condition, runtime::Pool* pool) const {
  static const model::Machine no_machine;
  runtime::Engine& engine = host().engine;
  const program::Layout* layout = pool != nullptr ? pool->layout.get() : nullptr;
  const auto root = static_cast<std::uint32_t>(condition.nodes.size() - 1);
  std::shared_ptr<runtime::Executable> code =
      runtime::make_executable(program::compile_parts(engine.library, pool != nullptr ? pool->index : model::no_index,
                                                      layout, condition, {root}),
                               pool != nullptr ? pool->machine.get() : &no_machine, layout,
                               pool != nullptr ? pool->uses.data() : nullptr, engine);
  engine.hold(std::shared_ptr<const runtime::Held>(code, &code->held));
  host().evaluator.prepare(code->program, nullptr);
  return code;
}

void Subject::add_invariants() {
  for (const auto& pool : host().engine.pools) {
    for (std::uint32_t place = 0; place < pool->machine->invariants.size(); ++place) {
      invariants_.push_back({&pool->machine->invariants[place], pool->index, place, nullptr});
    }
  }
  std::uint32_t place = 0;
  for (const model::Expression& condition : runner_->invariants()) {
    invariants_.push_back({&condition, model::no_index, place++, compile(condition, nullptr)});
  }
}

void Subject::add_goals() {
  for (const auto& pool : host().engine.pools) {
    for (const model::Expression& condition : pool->machine->always_reachable) {
      goals_.push_back({&condition, pool->index, compile(condition, pool.get())});
    }
  }
  for (const model::Expression& condition : scenario_goals_) {
    goals_.push_back({&condition, model::no_index, compile(condition, nullptr)});
  }
}

std::vector<Subject::TaskEnd> Subject::task_ends() const {
  std::vector<TaskEnd> ends;
  for (const auto& pool : host().engine.pools) {
    if (pool->layout->task_slots > 0) {
      pool->for_each([&](runtime::Row row) {
        for (const host::RunningTask& task : host::running_tasks(row)) {
          ends.insert(ends.end(), {{row, task, true}, {row, task, false}});
        }
      });
    }
  }
  return ends;
}

std::uint32_t Subject::count_inputs() const {
  return static_cast<std::uint32_t>(1 + inputs_.size() + task_ends().size());
}

std::optional<Subject::TaskEnd> Subject::task_end(std::uint32_t input) const {
  if (input <= inputs_.size()) {
    return std::nullopt;
  }
  const std::vector<TaskEnd> ends = task_ends();
  const std::size_t place = input - 1 - inputs_.size();
  return place < ends.size() ? std::optional(ends[place]) : std::nullopt;
}

bool Subject::apply(std::uint32_t input) {
  if (const std::optional<TaskEnd> end = task_end(input)) {
    host::finish_task(host(), end->row, end->task.state, end->succeeds);
    return true;
  }
  if (input == 0 || input > inputs_.size()) {
    return input == 0;
  }
  const Input& chosen = inputs_[input - 1];
  if (chosen.is_left_out) {
    return false;
  }
  if (chosen.message.to) {
    return world().alive(chosen.message.to) &&
           world().send(chosen.message.to, chosen.event, chosen.message.with, chosen.delay);
  }
  return std::all_of(chosen.settings.begin(), chosen.settings.end(), [&](const Setting& setting) {
    return world().alive(setting.entity) && world().set(setting.entity, setting.var, setting.value);
  });
}

std::optional<Entity> Subject::find_breach(const Invariant& invariant) const {
  host::Host& all = host();
  std::optional<Entity> breach;
  if (invariant.code) {
    return is_true_for(all, {}, *invariant.code) ? breach : std::optional(Entity{});
  }
  const runtime::Pool& pool = *all.engine.pools[invariant.machine];
  pool.for_each([&](runtime::Row row) {
    if (!breach && !is_true_for(all, row, *pool.usual, pool.usual->program.invariants[invariant.place])) {
      breach = all.entity_of(row);
    }
  });
  return breach;
}

bool Subject::is_met(const Goal& goal, runtime::Row row) const {
  return !(row && row.has(runtime::flag::unstarted)) && is_true_for(host(), row, *goal.code);
}

}  // namespace stance::verify
