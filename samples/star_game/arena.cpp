#include "star_game/arena.hpp"

#include <cmath>

#include "star_game/vec.hpp"

namespace samples {

void Bullet::launch(float degrees, float speed) {
  const Vec velocity = direction(degrees) * speed;
  vx = velocity.x;
  vy = velocity.y;
}

void Gun::aim_at(float target_x, float target_y) {
  heading = std::atan2(target_y - y, target_x - x) / radians_per_degree;
}

void register_arena(stance::Registry& types) {
  const auto width = [] { return arena_width; };
  const auto height = [] { return arena_height; };
  types.add<Stage>("Stage")
      .field<&Stage::score>("score")
      .field<&Stage::best>("best")
      .field<&Stage::wave>("wave")
      .field<&Stage::banner>("banner")
      .property("width", width, stance::local)
      .property("height", height, stance::local);
  types.add<Bullet>("Bullet")
      .field<&Bullet::x>("x")
      .field<&Bullet::y>("y")
      .field<&Bullet::vx>("vx")
      .field<&Bullet::vy>("vy")
      .field<&Bullet::pull>("pull")
      .field<&Bullet::points>("points")
      .field<&Bullet::form>("form")
      .field<&Bullet::solid>("solid")
      .action<&Bullet::launch>("launch", stance::local);
  types.add<Gun>("Gun")
      .field<&Gun::x>("x")
      .field<&Gun::y>("y")
      .field<&Gun::heading>("heading")
      .field<&Gun::glow>("glow")
      .action<&Gun::aim_at>("aim_at", stance::local);
  types.add_enum<Power>(
      "item_power", {{"magnet", Power::magnet}, {"giant", Power::giant}, {"coin", Power::coin}, {"star", Power::star}});
  types.add<Item>("Item")
      .field<&Item::x>("x")
      .field<&Item::y>("y")
      .field<&Item::fall_speed>("fall_speed")
      .field<&Item::power>("power");
}

}  // namespace samples
