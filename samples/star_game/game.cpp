#include "star_game/game.hpp"

#include <algorithm>
#include <utility>

namespace samples {
namespace {

bool outside_arena(Vec place) {
  constexpr float margin = 30;
  return place.x < -margin || place.x > arena_width + margin || place.y < -margin || place.y > arena_height + margin;
}

}  // namespace

stance::Result<Game> Game::open(const GameOptions& options) {
  stance::Registry types;
  register_player(types);
  register_arena(types);
  stance::World world(types, options.world);
  // The stage names the other machines, so they load with it.
  const auto machine = world.load(options.definitions + "/stage.json", options.load);
  if (!machine) {
    return machine.error();
  }
  const auto stage = world.spawn(*machine, {.name = "stage"});
  if (!stage) {
    return stage.error();
  }
  return Game(std::move(world), *stage);
}

Game::Game(stance::World world, stance::Entity stage) : world_(std::move(world)), stage_(stage) {}

const Stage& Game::stage() const {
  static const Stage blank;  // An edited definition may despawn the stage.
  const auto* stage = world_.object<Stage>(stage_);
  return stage != nullptr ? *stage : blank;
}

stance::Entity Game::hero_entity() const {
  const auto hero = world_.get(stage_, "hero");
  return hero ? hero->as_entity() : stance::Entity{};
}

float Game::tuning(std::string_view constant) const {
  const auto value = world_.constant(world_.machine_of(hero_entity()), constant);
  return value ? static_cast<float>(value->as_float()) : 0;
}

void Game::step(const Input& input) {
  move(input);
  think();
}

void Game::move(const Input& input) {
  if (input.start) {
    world_.send(stage_, "start");
  }
  if (input.pause) {
    world_.send(stage_, "pause");
  }
  const stance::Entity entity = hero_entity();
  auto* hero = world_.object<Player>(entity);
  if (hero == nullptr || world_.paused(entity)) {
    return;
  }
  if (input.goal) {
    move_hero(*hero, *input.goal);
  }
  const float radius = tuning("body_radius") * hero->scale;
  move_bullets(place_of(*hero), radius, hero->smashes);
  move_items(place_of(*hero), radius);
}

void Game::move_hero(Player& hero, Vec goal) const {
  constexpr float edge = 16;
  const Vec allowed{std::clamp(goal.x, edge, arena_width - edge), std::clamp(goal.y, edge, arena_height - edge)};
  const Vec stride = at_most(allowed - place_of(hero), tuning("speed") * frame_time);
  hero.x += stride.x;
  hero.y += stride.y;
}

void Game::move_bullets(Vec hero, float hero_radius, bool smashing) {
  visit_all<Bullet>(world_, "bullet", [&](stance::Entity entity, Bullet& bullet) {
    if (!bullet.solid) {
      return;
    }
    const Vec stride = bullet.pull > 0 ? at_most(hero - place_of(bullet), bullet.pull * frame_time)
                                       : Vec{bullet.vx, bullet.vy} * frame_time;
    bullet.x += stride.x;
    bullet.y += stride.y;
    const bool deadly = bullet.form == Form::bullet && !smashing;
    report_contact(entity, place_of(bullet), hero, hero_radius + (deadly ? bullet_reach : loot_reach));
  });
}

void Game::move_items(Vec hero, float hero_radius) {
  visit_all<Item>(world_, "item", [&](stance::Entity entity, Item& item) {
    item.y += item.fall_speed * frame_time;
    report_contact(entity, place_of(item), hero, hero_radius + item_reach);
  });
}

void Game::report_contact(stance::Entity entity, Vec place, Vec hero, float reach) {
  if (dot(place - hero, place - hero) < reach * reach) {
    world_.send(entity, "touched");
  } else if (outside_arena(place)) {
    world_.send(entity, "left_arena");
  }
}

}  // namespace samples
