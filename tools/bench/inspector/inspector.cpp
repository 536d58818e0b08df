// What the inspector adds to the game thread's time, for 100,000 miners at 60 Hz.
#include <fmt/format.h>

#ifndef STANCE_HAS_INSPECTOR
int main() { fmt::print("This build has no inspector.\n"); }
#else

#include <httplib.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <ctime>
#include <optional>
#include <random>
#include <string>
#include <thread>
#include <vector>

#include "stance/inspector.hpp"
#include "west_world/miner.hpp"

namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t miner_count = 100'000;
constexpr int frames_in_a_run = 120;
constexpr int rounds = 9;

enum Mode : std::uint8_t { bare, no_browser, watched, mode_count };

/// Time on this thread's processor, in seconds, which leaves out what other programs take.
double thread_time() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

/// Asks what the page asks: views back to back, with the census and a "why not?", and the list once a second.
/// Returns how many views showed a watched entity.
int act_as_page(const std::string& url, const std::atomic<bool>& done) {
  const std::size_t path = url.find('/', 8);
  httplib::Client client(url.substr(0, path));
  const auto post = [&](const std::string& name, const std::string& body) {
    const httplib::Result result = client.Post((url.substr(path) + name).c_str(), body, "application/json");
    return result ? result->body : "";
  };
  int views = 0;
  unsigned long long next_frame = 0;
  for (Clock::time_point list_due = Clock::now(); !done;) {
    const std::string view = post(
        "view",
        fmt::format(R"({{"wait": true, "revision": 1, "machine": 0, "transition": 0, "nextFrame": {}}})", next_frame));
    if (const std::size_t last = view.rfind(R"("number":)"); last != std::string::npos) {
      next_frame = std::stoull(view.substr(last + 9, 20)) + 1;
      ++views;
    }
    if (Clock::now() >= list_due) {
      post("entities", "{}");
      list_due += std::chrono::seconds(1);
    }
  }
  return views;
}

struct Run {
  double seconds = 0;  ///< For each frame.
  std::int64_t wealth = 0;
  int views = 0;
};

Run play(const stance::Registry& types, Mode mode) {
  std::vector<samples::Miner> miners(miner_count);
  stance::World world(types);
  const stance::Machine machine = *world.load(STANCE_SOURCE_DIR "/definitions/miner.json");
  std::mt19937 random(1);
  for (samples::Miner& miner : miners) {
    for (std::int32_t* field : {&miner.gold_carried, &miner.money_in_bank, &miner.thirst, &miner.fatigue}) {
      *field = static_cast<std::int32_t>(random() % 8);
    }
    *world.attach(machine, miner);
  }
  std::optional<stance::Inspector> inspector;
  if (mode != bare) {
    inspector = *stance::Inspector::open(world);
  }
  Run run;
  std::atomic<bool> done = mode != watched;
  std::thread page([&, url = inspector ? inspector->url() : ""] { run.views = done ? 0 : act_as_page(url, done); });

  const std::function<void()> step = [&] { world.tick(1.0 / 60); };
  Clock::time_point due = Clock::now();
  for (int frame = 0; frame < frames_in_a_run; ++frame) {
    std::this_thread::sleep_until(due += std::chrono::microseconds(16'667));
    const double began = thread_time();
    inspector ? inspector->frame(step) : step();
    run.seconds += (thread_time() - began) / frames_in_a_run;
  }
  done = true;
  inspector.reset();
  page.join();
  for (const samples::Miner& miner : miners) {
    run.wealth += miner.money_in_bank + miner.thirst;
  }
  return run;
}

double median(std::vector<double> numbers) {
  std::sort(numbers.begin(), numbers.end());
  return numbers[numbers.size() / 2];
}

}  // namespace

int main() {
  stance::Registry types;
  samples::register_miner(types);
  std::array<std::vector<double>, mode_count> times;
  std::array<std::vector<double>, mode_count> ratios;
  for (int round = 0; round < rounds; ++round) {
    const std::array runs{play(types, bare), play(types, no_browser), play(types, watched)};
    for (std::size_t mode = 0; mode < runs.size(); ++mode) {
      if (runs[mode].wealth != runs[bare].wealth || runs[watched].views == 0) {
        fmt::print(stderr, "the inspector changed the run, or watched no one\n");
        return 1;
      }
      times[mode].push_back(runs[mode].seconds);
      ratios[mode].push_back(runs[mode].seconds / runs[bare].seconds);
    }
  }
  constexpr std::array names{"no inspector", "no browser", "one watched"};
  fmt::print("{:<14} {:>11} {:>7} {:>16}\n", "", "ms a frame", "ratio", "least to most");
  for (std::size_t mode = 0; mode < names.size(); ++mode) {
    const auto [least, most] = std::minmax_element(ratios[mode].begin(), ratios[mode].end());
    fmt::print("{:<14} {:>11.3f} {:>7.3f} {:>8.2f} to {:.2f}\n", names[mode], median(times[mode]) * 1e3,
               median(ratios[mode]), *least, *most);
  }
}

#endif
