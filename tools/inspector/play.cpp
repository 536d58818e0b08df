#include "inspector/play.hpp"

#include <chrono>
#include <optional>
#include <utility>

#include "core/source.hpp"
#include "kit/replay/replay.hpp"
#include "kit/scenario/watch.hpp"

namespace stance::inspector {
namespace {

class EmptyPlay final : public Play {
 public:
  World& world() override { return world_; }

 private:
  World world_;
};

/// A definition ticks for ever. A scenario stops at its end or at a failure, and ticks on from there if told to.
class ScenarioPlay final : public Play {
 public:
  explicit ScenarioPlay(Reading& files) : first_files_(files), files_(&files) {}

  Result<> open(const Registry& types, const StandaloneOptions& options) {
    scenario::RunOptions run = options.run;
    run.world.loader = [this](const std::string& path) { return files_->read(path); };
    Result<scenario::Scenario> read = scenario::read_file(options.file, run.world.loader);
    if (!read) {
      return read.error();
    }
    has_tick_limit_ = run.ticks.has_value();
    if (read->lone_definition && !run.ticks) {
      run.ticks = scenario::endless;
    }
    Result<std::unique_ptr<scenario::Runner>> runner = scenario::Runner::open(types, std::move(*read), run);
    if (!runner) {
      return runner.error();
    }
    runner_ = std::move(*runner);
    watcher_.emplace(world(), runner_->scenario(), WatchOptions{std::chrono::milliseconds(0)});
    return {};
  }

  World& world() override { return runner_->world(); }
  News start() override { return take_steps_between_ticks({}); }
  bool can_tick() const override { return true; }
  double dt() const override { return runner_->next_dt().value_or(runner_->scenario().dt); }

  News tick() override {
    return runner_->done() ? news_of(runner_->tick(dt())) : take_steps_between_ticks(runner_->advance());
  }

  News poll(Reading& files) override {
    files_ = &files;
    News news;
    if (const auto reloaded = watcher_->poll()) {
      news.has_acted = static_cast<bool>(*reloaded);
      is_scenario_edited_ = !runner_->scenario().lone_definition && text_in(files) != text_in(first_files_);
      news.has_other_problems = true;
    }
    files_ = &first_files_;
    if (news.has_acted) {
      stale_names_ = runner_->refresh().error();
      is_outdated_ = is_outdated_ || runner_->done();
    }
    return news;
  }

  Error file_problems() const override {
    Error all = watcher_->error();
    all.diagnostics.insert(all.diagnostics.end(), stale_names_.diagnostics.begin(), stale_names_.diagnostics.end());
    return all;
  }

  Error failure() const override { return failure_; }

  std::string offer() const override {
    return is_scenario_edited_ ? "The scenario has been edited since this run began."
           : is_outdated_      ? "The definitions have been edited since this run ended."
                               : "";
  }

 private:
  std::string text_in(Reading& files) const {
    const Result<std::string>& text = files.read(runner_->scenario().path);
    return text ? *text : "";
  }

  News news_of(const Result<>& result) {
    if (result) {
      return {};
    }
    failure_ = result.error();
    return {false, true, failure_.diagnostics.front().message};
  }

  News take_steps_between_ticks(Result<> result) {
    bool has_acted = false;
    while (!runner_->done() && !runner_->next_dt()) {
      result = runner_->advance();
      has_acted = true;
    }
    News news = news_of(result);
    news.has_acted = has_acted;
    if (result && runner_->done()) {
      news.stop = has_tick_limit_ ? "the run has had the ticks that --ticks gives it" : "the run has come to its end";
    }
    return news;
  }

  Reading& first_files_;
  Reading* files_;  ///< What the world's loader reads.
  std::unique_ptr<scenario::Runner> runner_;
  std::optional<scenario::ScenarioWatch> watcher_;
  bool has_tick_limit_ = false;
  bool is_scenario_edited_ = false;
  bool is_outdated_ = false;
  Error stale_names_;  ///< In the scenario's invariants, after a reload.
  Error failure_;
};

class RecordingPlay final : public Play {
 public:
  explicit RecordingPlay(std::unique_ptr<replay::Replay> replay) : replay_(std::move(replay)) {}

  World& world() override { return replay_->world(); }
  News start() override { return play_calls_between_ticks({}); }
  bool can_tick() const override { return !replay_->done(); }
  double dt() const override { return replay_->next_dt().value_or(0); }
  News tick() override { return play_calls_between_ticks(replay_->done() ? failure_ : replay_->tick()); }
  Error failure() const override { return failure_; }

 private:
  News play_calls_between_ticks(Result<> result) {
    News news;
    while (!replay_->done() && !replay_->next_dt()) {
      result = replay_->advance();
      news.has_acted = true;
    }
    failure_ = result.error();
    news.has_other_problems = !result;
    if (replay_->done()) {
      news.stop = !result             ? failure_.diagnostics.front().message
                  : replay_->is_cut() ? "the recording breaks off here"
                                      : "the recording has ended";
    }
    return news;
  }

  std::unique_ptr<replay::Replay> replay_;
  Error failure_;
};

Result<std::unique_ptr<Play>> open_recording(const StandaloneOptions& options) {
  const scenario::RunOptions& run = options.run;
  if (run.ticks || run.count || run.dt || run.seed || !run.overrides.empty()) {
    return core::refusal(scenario::wrong_call_code, "a recording plays as it was made",
                         "leave out all options but --port and --paused");
  }
  Result<std::unique_ptr<replay::Replay>> replay = replay::Replay::open(options.file);
  if (!replay) {
    return replay.error();
  }
  return std::unique_ptr<Play>(std::make_unique<RecordingPlay>(std::move(*replay)));
}

}  // namespace

Result<std::unique_ptr<Play>> open_play(const Registry& types, const StandaloneOptions& options, Reading& files) {
  if (replay::is_recording(options.file)) {
    return open_recording(options);
  }
  auto play = std::make_unique<ScenarioPlay>(files);
  const Result<> opened = play->open(types, options);
  return opened ? Result<std::unique_ptr<Play>>(std::move(play)) : opened.error();
}

std::unique_ptr<Play> make_empty_play() { return std::make_unique<EmptyPlay>(); }

}  // namespace stance::inspector
