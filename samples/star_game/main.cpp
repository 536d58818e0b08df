#include <spdlog/sinks/stdout_color_sinks.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <chrono>
#include <cstdint>
#include <iostream>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <thread>

#include "stance/recorder.hpp"
#include "stance/spdlog.hpp"
#include "star_game/session.hpp"
#include "star_game/window/window.hpp"

namespace {

struct Arguments {
  std::string definitions = STAR_GAME_DEFINITIONS;
  std::string recording;
  std::optional<std::uint64_t> seed;
  std::optional<int> seconds;
  bool autopilot = false;
  bool headless = false;
  bool inspect = false;
};

void describe_arguments(CLI::App& app, Arguments& arguments) {
  app.add_flag("--autopilot", arguments.autopilot, "Watch the game play itself");
  app.add_flag("--headless", arguments.headless, "The autopilot plays at full speed, with no window");
  app.add_flag("--inspect", arguments.inspect, "Show the machines in a browser; with --headless, in real time");
  app.add_option("--seed", arguments.seed, "Default: any, or 0 with --headless");
  app.add_option("--seconds", arguments.seconds, "Stop after this much game time. Default with --headless: 120")
      ->check(CLI::Range(0, 1'000'000'000).description(""));
  app.add_option("--definitions", arguments.definitions, "The folder of stage.json")->type_name("FOLDER");
  app.add_option("--record", arguments.recording, "Write a recording for `stance replay`")->type_name("FILE");
}

int fail(const stance::Error& error) {
  std::cerr << error;
  return 1;
}

void play_headless(samples::Session& session, bool in_real_time) {
  while (!session.over()) {
    if (in_real_time) {
      std::this_thread::sleep_for(std::chrono::nanoseconds(std::chrono::seconds(1)) / samples::frames_per_second);
    }
    session.step({});
  }
  const samples::Stage& stage = session.game().stage();
  std::cout << "After " << session.game().world().now() << " s: wave " << stage.wave << ", score " << stage.score
            << ", best " << std::max(stage.best, stage.score) << ".\n";
}

int play(samples::Game& game, const Arguments& arguments) {
  const auto logger = std::make_shared<spdlog::logger>("game", std::make_shared<spdlog::sinks::stdout_color_sink_st>());
  logger->set_pattern("%^%v%$");
  const stance::SpdlogObserver logging(game.world(), logger);
  const bool piloted = arguments.autopilot || arguments.headless;
  samples::Session session(game, {piloted ? arguments.seed : std::nullopt, arguments.seconds});
  if (arguments.inspect) {
    const stance::Result<std::string> url = session.inspect();
    if (!url) {
      return fail(url.error());
    }
    std::cout << *url << '\n' << std::flush;
  }
  if (arguments.headless) {
    play_headless(session, arguments.inspect);
  } else if (!samples::play_in_window(session)) {
    return 1;
  }
  return game.world().fault_count() == 0 ? 0 : 1;
}

int play_and_record(samples::Game& game, const Arguments& arguments) {
  auto recorder = stance::Recorder::start(game.world(), arguments.recording);
  if (!recorder) {
    return fail(recorder.error());
  }
  const int status = play(game, arguments);
  const auto finished = recorder->finish();
  return finished ? status : fail(finished.error());
}

}  // namespace

int main(int argc, char** argv) {
  CLI::App app("Dodge bullets and collect stars. Edit the definitions while it runs, and it follows.", "star_game");
  Arguments arguments;
  describe_arguments(app, arguments);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  arguments.seed = arguments.seed.value_or(arguments.headless ? 0 : std::random_device()());
  if (arguments.headless && !arguments.seconds) {
    arguments.seconds = 120;
  }

  auto game = samples::Game::open({.definitions = arguments.definitions, .world = {.seed = *arguments.seed}});
  if (!game) {
    return fail(game.error());
  }
  return arguments.recording.empty() ? play(*game, arguments) : play_and_record(*game, arguments);
}
