#include "host/live/image.hpp"

#include <algorithm>
#include <iterator>
#include <span>

#include "host/host.hpp"
#include "runtime/calls.hpp"
#include "runtime/step.hpp"
#include "runtime/trail.hpp"

namespace stance::live {
namespace {

AdditionImage capture_spawn(const runtime::Engine& engine, const Outline& outline, const runtime::Addition& addition) {
  AdditionImage image;
  image.machine = addition.machine;
  const std::vector<Slot>& fields = outline.machines[addition.machine].fields;
  for (std::size_t index = 0; index < addition.places.size(); ++index) {
    const model::Place place = addition.places[index];
    const auto is_it = [&](const Slot& field) { return field.member == place.index; };
    const auto field = static_cast<std::uint32_t>(std::find_if(fields.begin(), fields.end(), is_it) - fields.begin());
    image.settings.push_back({place.is_member, place.is_member ? field : place.index, addition.values[index]});
  }
  image.spawner = addition.spawner;
  if (const runtime::Row spawner = engine.directory.find(addition.spawner); spawner && addition.into != no_index) {
    image.into = spawner.pool().machine->vars[addition.into].name;
  }
  return image;
}

}  // namespace

Camera::Camera(const runtime::Engine& engine, const runtime::Pool& pool)
    : engine_(&engine), machine_(pool.machine.get()) {
  for (StateIndex state = 0; state < machine_->states.size(); ++state) {
    if (!machine_->states[state].has_regions && !machine_->states[state].children.empty()) {
      with_trails_.push_back(state);
    }
  }
  image_.vars.resize(machine_->vars.size());
}

const EntityImage& Camera::capture(runtime::Row row) {
  image_.ref = engine_->directory.ref_of(row);
  image_.ordinal = row.ordinal();
  image_.flags = row.tag() & EntityImage::kept_flags;
  image_.stream = row.stream();
  image_.object = machine_->cpp_type != no_index ? row.chunk->objects[row.lane] : nullptr;
  for (std::size_t var = 0; var < image_.vars.size(); ++var) {
    image_.vars[var] = row.var(var);
  }
  capture_states(row);
  capture_trails(row);
  capture_visits(row);
  capture_events(row);
  return image_;
}

void Camera::capture_states(runtime::Row row) {
  image_.active.clear();
  image_.timers.clear();
  image_.complete.clear();
  if (row.has(runtime::flag::unstarted)) {
    return;
  }
  const Flicks stood = row.has(runtime::flag::frozen) ? engine_->clock - engine_->time_of(row) : 0;
  runtime::for_each_active(*machine_, row, model::root, [&](StateIndex state) {
    const program::StateLayout& placed = row.layout().states[state];
    image_.active.push_back({state, row.entered(state) + stood});
    for (const program::Timer& timer : std::span(row.timers() + placed.first_timer, placed.timers.size())) {
      image_.timers.push_back({timer.started + stood, timer.due == core::never ? core::never : timer.due + stood});
    }
    if (placed.can_complete && state != model::root && runtime::is_complete(*machine_, row, state)) {
      image_.complete.push_back(state);
    }
  });
}

void Camera::capture_trails(runtime::Row row) {
  image_.trails.clear();
  image_.trail_children.clear();
  for (const StateIndex state : with_trails_) {
    std::vector<StateIndex>& all = image_.trail_children;
    const std::size_t first = all.size();
    const std::uint32_t previous = runtime::Trail(row, state).copy_to(all);
    const std::vector<StateIndex>& children = machine_->states[state].children;
    for (StateIndex& rank : std::span(all).subspan(first)) {
      rank = children[rank - 1];
    }
    if (const auto length = static_cast<std::uint32_t>(all.size() - first); length > 0) {
      image_.trails.push_back({state, previous != 0 ? children[previous - 1] : 0, length});
    }
  }
}

void Camera::capture_visits(runtime::Row row) {
  image_.visits.clear();
  image_.kept_timers.clear();
  for (StateIndex state = 1; row.layout().remembers && state < machine_->states.size(); ++state) {
    const program::Visit& visit = row.visit(state);
    if (!visit.happened || row.in(state)) {
      continue;
    }
    image_.visits.push_back({state, visit.timed, visit.timed ? visit.elapsed : 0});
    if (visit.timed) {
      std::copy_n(row.kept_timers(state), row.layout().states[state].timers.size(),
                  std::back_inserter(image_.kept_timers));
    }
  }
}

void Camera::capture_events(runtime::Row row) {
  image_.messages.clear();
  image_.deferred.clear();
  if (engine_->post.first(row) != nullptr) {
    for (const runtime::Post::Message* message : engine_->post.list(row)) {
      image_.messages.push_back({message->due, message->event});
    }
  }
  if (const runtime::EventQueue* deferred = row.deferred()) {
    image_.deferred.assign(deferred->begin(), deferred->end());
  }
}

Waiting capture_waiting(const runtime::Engine& engine, const Outline& outline) {
  const auto is_alive = [&](Word ref) { return static_cast<bool>(engine.directory.find(ref)); };
  Waiting waiting;
  std::copy_if(engine.unstarted.begin(), engine.unstarted.end(), std::back_inserter(waiting.unstarted), is_alive);
  std::copy_if(engine.removals.begin(), engine.removals.end(), std::back_inserter(waiting.removals), is_alive);
  for (const runtime::PauseRequest& request : engine.pauses) {
    if (request.machine != no_index) {
      waiting.pauses.push_back({0, request.machine, request.on});
    } else if (is_alive(request.target)) {
      waiting.pauses.push_back(request);
    }
  }
  for (std::size_t index = 0; index < engine.additions.size(); ++index) {
    const runtime::Addition& addition = engine.additions[index];
    if (addition.existing == 0) {
      waiting.additions.push_back(capture_spawn(engine, outline, addition));
    } else if (is_alive(addition.existing)) {
      waiting.additions.emplace_back().existing = addition.existing;
    }
  }
  return waiting;
}

Result<Word> read_field(host::Host& host, runtime::Row row, const Slot& field) {
  const std::lock_guard lock(host.looking);
  host.looker.clock = host.engine.main.clock;
  std::string why;
  const auto word = runtime::get_member(host.looker, row, row.pool().type->members[field.member], why);
  return word ? Result<Word>(*word) : core::refusal("fault", why);
}

}  // namespace stance::live
