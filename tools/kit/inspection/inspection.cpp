#include "kit/inspection/inspection.hpp"

#include <algorithm>
#include <span>

#include "core/text.hpp"
#include "core/value_text.hpp"
#include "model/moves.hpp"
#include "syntax/short_text.hpp"
#include "syntax/value_json.hpp"
#include "world/evaluation.hpp"
#include "world/values.hpp"

namespace stance::inspection {

using host::Host;

namespace {

std::string explain_obstacle(const program::Obstacle& obstacle) {
  const core::Position position = core::position_of(obstacle.where);
  return "    " + core::printable(position.file) + ":" + std::to_string(position.line) + ":" +
         std::to_string(position.column) + ": " + obstacle.reason + "\n    help: " + obstacle.help + "\n";
}

std::size_t bytes_per_entity(const program::Layout& layout) {
  std::size_t bytes = sizeof(Entity);  // Its slot in the directory.
  for (const program::Column column : layout.columns) {
    bytes += column.width;
  }
  return bytes;
}

}  // namespace

Result<Value> evaluate(const World& world, const model::Expression& expression, Entity entity) {
  return evaluate_part(world, expression, static_cast<std::uint32_t>(expression.nodes.size() - 1), entity);
}

Result<Value> evaluate_part(const World& world, const model::Expression& expression, std::uint32_t node,
                            Entity entity) {
  Host& host = Host::of(world);
  return entity && !world.alive(entity) ? host::no_such_entity()
                                        : evaluate_part(host, expression, node, {host.row_of(entity)});
}

std::string annotate(const World& world, const model::Expression& expression, Entity entity) {
  Host& host = Host::of(world);
  return entity && !world.alive(entity) ? expression.text : annotate(host, expression, {host.row_of(entity)});
}

std::string to_text(const World& world, const Value& value) {
  return core::to_text(value, [&](Entity entity) { return world.name(entity); });
}

std::string to_short_text(const World& world, const Value& value) {
  constexpr std::size_t most_items = 20;
  const auto name_of = [&](Entity entity) { return world.name(entity); };
  return syntax::to_short_text(value, name_of, most_items);
}

std::string to_short_text(const World& world, const Values& fields) {
  std::string text;
  for (const NamedValue& field : fields) {
    text += (text.empty() ? "" : ", ") + field.name + ": " + to_short_text(world, field.value);
  }
  return text;
}

void write_value(syntax::JsonWriter& writer, const World& world, const Value& value) {
  const auto by_name = [&](syntax::JsonWriter& out, Entity entity) {
    world.alive(entity) ? out.value(world.name(entity)) : out.null();
  };
  syntax::write_value(writer, value, {by_name});
}

std::optional<BrokenInvariant> find_broken_invariant(const World& world) {
  Host& host = Host::of(world);
  std::optional<BrokenInvariant> broken;
  for (const auto& pool : host.engine.pools) {
    const auto& invariants = pool->machine->invariants;
    if (invariants.empty()) {
      continue;
    }
    pool->for_each([&](runtime::Row row) {
      for (std::size_t index = 0; index < invariants.size() && !broken && !row.has(runtime::flag::unstarted); ++index) {
        const auto holds = evaluate_routine(host, row, pool->usual->program.invariants[index], {core::Kind::boolean});
        if (!holds || !holds->as_bool()) {
          broken = {host.entity_of(row), &invariants[index]};
        }
      }
    });
  }
  return broken;
}

std::vector<TimerView> timers_of(const World& world, Entity entity) {
  const Host& host = Host::of(world);
  std::vector<TimerView> timers;
  if (const runtime::Row row = host.row_of(entity)) {
    for (const program::Timer& timer : std::span(row.timers(), row.layout().timer_slots)) {
      if (timer.due != core::never) {
        timers.push_back({timer.transition, core::to_seconds(timer.due - host.engine.time_of(row))});
      }
    }
  }
  return timers;
}

std::vector<MessageView> messages_of(const World& world, Entity entity) {
  const runtime::Engine& engine = Host::of(world).engine;
  const runtime::Row row = Host::of(world).row_of(entity);
  std::vector<MessageView> messages;
  const auto add_view = [&](const runtime::Event& event, core::Flicks due, bool deferred) {
    messages.push_back({engine.library.events[event.index].name, host::fields_of(engine, event),
                        detail::to_entity(event.sender),
                        core::to_seconds(std::max<core::Flicks>(due - engine.clock, 0)), deferred});
  };
  if (!row) {
    return messages;
  }
  if (const runtime::EventQueue* deferred = row.deferred()) {
    std::for_each(deferred->begin(), deferred->end(), [&](const runtime::Event& event) { add_view(event, 0, true); });
  }
  for (const runtime::Post::Message* message : engine.post.list(row)) {
    add_view(message->event, message->due, false);
  }
  return messages;
}

std::string describe_event(const World& world, const EventRecord& record) {
  Host& host = Host::of(world);
  const runtime::Row row = host.row_of(record.entity);
  const runtime::Event* const event = row ? &runtime::actor_of(host.engine.main, row).state().event : nullptr;
  if (event == nullptr) {
    return std::string(record.event);
  }
  if (event->index == core::no_index) {
    return std::string(record.event) + " of " + model::path_of(*row.pool().machine, event->completed);
  }
  const std::string fields = to_short_text(world, host::fields_of(host.engine, *event));
  return std::string(record.event) + (fields.empty() ? "" : " (" + fields + ")") + " from " +
         name_sender(world, record.sender, record.entity);
}

std::string name_sender(const World& world, Entity sender, Entity recipient) {
  if (!sender || sender == recipient) {
    return sender ? "itself" : "the game";
  }
  return world.alive(sender) ? world.name(sender) : "an entity that has been removed";
}

std::vector<model::StateIndex> states_of(const World& world, Entity entity) {
  std::vector<model::StateIndex> states;
  if (const runtime::Row row = Host::of(world).row_of(entity)) {
    runtime::for_each_active(*row.pool().machine, row, model::root,
                             [&](model::StateIndex state) { states.push_back(state); });
    states.erase(states.begin());
  }
  return states;
}

std::vector<std::size_t> census(const World& world, Machine machine) {
  const runtime::Pool* pool = Host::of(world).pool_of(machine);
  if (pool == nullptr) {
    return {};
  }
  std::vector<std::size_t> counts(pool->machine->states.size());
  for (const auto& chunk : pool->chunks) {
    for (const program::Track& track : std::span(pool->layout->tracks).subspan(1)) {
      const std::uint16_t* const active = chunk->column<std::uint16_t>(track.state);
      for (std::uint32_t lane = 0; lane < chunk->size; ++lane) {
        counts[active[lane]] += chunk->gone == 0 || (chunk->tags[lane] & runtime::flag::gone) == 0 ? 1 : 0;
      }
    }
  }
  counts[model::root] = pool->live;
  return counts;
}

bool is_needless(const model::Machine& machine, model::TransitionIndex index) {
  const model::Transition& implied = machine.transitions[index];
  if (implied.shorthand != model::Shorthand::done && implied.shorthand != model::Shorthand::at_once) {
    return false;
  }
  const model::State& step = machine.states[implied.source];
  const auto inside = std::span(machine.states).subspan(implied.source, step.end - implied.source);
  const auto is_final = [](const model::State& state) { return state.final; };
  const auto overrules = [&](model::TransitionIndex each) {
    const model::Transition& own = machine.transitions[each];
    return own.shorthand == model::Shorthand::none && own.trigger == implied.trigger &&
           own.on_done == implied.on_done && own.guard.empty() && own.pick.empty() && !own.to_previous &&
           !can_hold(machine, own);
  };
  return (implied.on_done && step.task.empty() && std::none_of(inside.begin(), inside.end(), is_final)) ||
         std::any_of(step.transitions.begin(), step.transitions.end(), overrules);
}

std::string explain(const World& world, Machine machine, bool bytecode) {
  const Host& host = Host::of(world);
  const runtime::Pool* pool = host.pool_of(machine);
  if (pool == nullptr) {
    return {};
  }
  const program::Layout& layout = *pool->layout;
  const program::Batching& plan = host.plans[pool->index];
  std::string text = core::printable(pool->machine->name) + ": " + (plan.turns ? "in order" : "batched") + "\n";
  if (plan.turns) {
    text += explain_obstacle(*plan.turns);
  } else if (plan.settling && layout.has_immediates) {
    text += "  the settling that opens each tick goes in order:\n" + explain_obstacle(*plan.settling);
  }
  text += !layout.states.front().busy_within ? "  entities are visited only for their timers and messages\n"
          : layout.can_sleep()               ? "  entities are skipped while their states only wait\n"
                                             : "  every entity takes a turn in every tick\n";
  text += "  " + std::to_string(bytes_per_entity(layout)) + " bytes an entity, beside its object" +
          (layout.list_vars.empty() ? "" : ", the items of its lists") + " and its messages\n";
  if (bytecode) {
    const auto code = program::compile(host.engine.library, pool->index, layout, {});
    text += program::disassemble(code, host.engine.library, *pool->machine);
  }
  return text;
}

std::uint64_t ever_added(const World& world, Machine machine) {
  const runtime::Pool* pool = Host::of(world).pool_of(machine);
  return pool != nullptr ? pool->ever_added : 0;
}

std::uint64_t batched_turns(const World& world) { return Host::of(world).engine.main.batched_turns; }

}  // namespace stance::inspection
