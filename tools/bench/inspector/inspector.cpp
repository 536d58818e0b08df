// What the inspector adds to the game thread's time, for 100,000 miners at 60 Hz.
#include <fmt/format.h>

#ifndef STANCE_HAS_INSPECTOR
int main() { fmt::print("This build has no inspector.\n"); }
#else

#include <httplib.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <ctime>
#include <random>
#include <string>
#include <thread>
#include <vector>

#include "stance/inspector.hpp"
#include "west_world/miner.hpp"

namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t miner_count = 100'000;
constexpr int frame_count = 600;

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
    const httplib::Result result = client.Post(url.substr(path) + name, body, "application/json");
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

struct Crowd {
  explicit Crowd(const stance::Registry& types) : miners(miner_count), world(types) {
    const stance::Machine machine = *world.load(STANCE_SOURCE_DIR "/definitions/miner.json");
    std::mt19937 random(1);
    for (samples::Miner& miner : miners) {
      for (std::int32_t* field : {&miner.gold_carried, &miner.money_in_bank, &miner.thirst, &miner.fatigue}) {
        *field = static_cast<std::int32_t>(random() % 8);
      }
      *world.attach(machine, miner);
    }
  }

  std::vector<samples::Miner> miners;
  stance::World world;
};

double time_of(const std::function<void()>& work) {
  const double began = thread_time();
  work();
  return thread_time() - began;
}

struct Comparison {
  double ratio = 0;
  int views = 0;
};

/// Both crowds tick in every frame, each first in turn, so that both meet the same noise.
Comparison compare(Crowd& bare, Crowd& inspected, bool is_watched) {
  std::vector<double> ratios;
  int views = 0;
  std::atomic<bool> done = !is_watched;
  std::thread page;
  {
    stance::Inspector inspector = *stance::Inspector::open(inspected.world);
    page = std::thread([&, url = inspector.url()] { views = done ? 0 : act_as_page(url, done); });
    const std::function<void()> step = [&] { inspected.world.tick(1.0 / 60); };
    Clock::time_point due = Clock::now();
    for (int pair = 0; pair < frame_count / 2; ++pair) {
      double without = 0;
      double with = 0;
      for (const bool is_bare_first : {true, false}) {
        std::this_thread::sleep_until(due += std::chrono::microseconds(16'667));
        for (const bool is_bare : {is_bare_first, !is_bare_first}) {
          (is_bare ? without : with) +=
              time_of([&] { is_bare ? void(bare.world.tick(1.0 / 60)) : void(inspector.frame(step)); });
        }
      }
      ratios.push_back(with / without);
    }
    done = true;
  }
  page.join();
  std::sort(ratios.begin(), ratios.end());
  return {ratios[ratios.size() / 2], views};
}

/// Where its memory happens to lie makes one crowd a few percent faster than another, so each is inspected in turn.
/// Returns whether they did the same work.
bool report(const stance::Registry& types, bool is_watched) {
  Crowd one(types);
  Crowd other(types);
  const Comparison first = compare(one, other, is_watched);
  const Comparison second = compare(other, one, is_watched);
  const int views = first.views + second.views;
  fmt::print("{:<20} {:.3f} times the bare tick (the two crowds: {:.3f} and {:.3f}), {} views\n",
             is_watched ? "one entity watched" : "no browser", std::sqrt(first.ratio * second.ratio), first.ratio,
             second.ratio, views);
  return one.world.hash() == other.world.hash() && is_watched == (views > 0);
}

}  // namespace

int main() {
  stance::Registry types;
  samples::register_miner(types);
  if (!report(types, false) || !report(types, true)) {
    fmt::print("The crowds differ, or the page saw nothing.\n");
    return 1;
  }
}

#endif
