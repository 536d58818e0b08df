#include "star_game/session.hpp"

#include <filesystem>
#include <iostream>
#include <utility>

namespace samples {
namespace {

/// The screen is narrower than a terminal.
std::string without_folders(stance::Error error) {
  for (stance::Diagnostic& diagnostic : error.diagnostics) {
    diagnostic.file = std::filesystem::path(diagnostic.file).filename().string();
  }
  return to_string(error);
}

}  // namespace

Session::Session(Game& game, SessionOptions options) : game_(game), options_(options), watcher_(game.world()) {
  if (options.autopilot_seed) {
    autopilot_.emplace(*options.autopilot_seed);
  }
}

bool Session::over() const { return options_.seconds && game_.world().now() >= *options_.seconds; }

void Session::step(Input input) {
  take_edits();
#ifdef STANCE_HAS_INSPECTOR
  if (inspector_) {
    inspector_->show(watcher_.error());
    inspector_->frame([&] { play(input); });
    return;
  }
#endif
  play(input);
}

stance::Result<std::string> Session::inspect() {
#ifdef STANCE_HAS_INSPECTOR
  auto opened = stance::Inspector::open(game_.world());
  if (!opened) {
    return opened.error();
  }
  return inspector_.emplace(std::move(*opened)).url();
#else
  return stance::Error{{{.code = "no-inspector", .message = "this build has no inspector; it needs cpp-httplib"}}};
#endif
}

void Session::play(Input input) {
  if (autopilot_) {
    const Input played = autopilot_->play(game_);
    input.goal = played.goal;
    input.start |= played.start;
  }
  game_.step(input);
}

void Session::take_edits() {
  constexpr double news_time = 3;
  if (const auto edit = watcher_.poll()) {
    std::cerr << (*edit ? to_string(**edit) : to_string(edit->error()));
    problem_ = *edit ? "" : without_folders(edit->error());
    news_ = *edit ? to_string(**edit) : "";
    news_until_ = game_.world().now() + news_time;
  } else if (game_.world().now() > news_until_) {
    news_.clear();
  }
}

}  // namespace samples
