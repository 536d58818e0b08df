#include "star_game/player.hpp"

namespace samples {

void register_player(stance::Registry& types) {
  types.add_enum<Form>("bullet_form", {{"bullet", Form::bullet}, {"coin", Form::coin}, {"star", Form::star}});
  types.add<Player>("Player")
      .field<&Player::x>("x")
      .field<&Player::y>("y")
      .field<&Player::lives>("lives")
      .field<&Player::pull_radius>("pull_radius")
      .field<&Player::scale>("scale")
      .field<&Player::smashes>("smashes")
      .field<&Player::hurtable>("hurtable")
      .field<&Player::bullets_become>("bullets_become");
}

}  // namespace samples
