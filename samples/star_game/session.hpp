// One sitting at the game, with or without a window: who plays, for how long, and the edits made meanwhile.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "stance/watcher.hpp"
#include "star_game/autopilot.hpp"
#include "star_game/game.hpp"

#ifdef STANCE_HAS_INSPECTOR
#include "stance/inspector.hpp"
#endif

namespace samples {

struct SessionOptions {
  std::optional<std::uint64_t> autopilot_seed = {};  ///< Without it, a person steers.
  std::optional<int> seconds = {};                   ///< Of game time.
};

class Session {
 public:
  Session(Game& game, SessionOptions options);

  const Game& game() const { return game_; }
  bool over() const;
  /// Takes any edit of the definitions, and plays a frame.
  void step(Input input);
  /// Opens the inspector, which from then on decides when a frame is played. Gives the page's address.
  stance::Result<std::string> inspect();

  /// What is wrong with the definitions as they are now; empty if nothing is.
  const std::string& problem() const { return problem_; }
  /// What the last good edit changed, for a few seconds.
  const std::string& news() const { return news_; }

 private:
  void take_edits();
  void play(Input input);

  Game& game_;
  SessionOptions options_;
  stance::Watcher watcher_;
  std::optional<Autopilot> autopilot_;
#ifdef STANCE_HAS_INSPECTOR
  std::optional<stance::Inspector> inspector_;
#endif
  std::string problem_;
  std::string news_;
  double news_until_ = 0;
};

}  // namespace samples
