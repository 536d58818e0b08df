#include "star_game/session.hpp"

#include <filesystem>
#include <iostream>

namespace samples {

Session::Session(Game& game, SessionOptions options) : game_(game), options_(options) {
  if (options.autopilot_seed) {
    autopilot_.emplace(*options.autopilot_seed);
  }
}

bool Session::over() const { return options_.seconds && game_.world().now() >= *options_.seconds; }

void Session::step(Input input) {
  if (autopilot_) {
    const Input played = autopilot_->play(game_);
    input.goal = played.goal;
    input.start |= played.start;
  }
  game_.step(input);
}

}  // namespace samples
