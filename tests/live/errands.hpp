// A game with tasks, which keeps its own books of them.
#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/exceptions.hpp"
#include "stance/stance.hpp"

namespace errands {

using stance::Task;
using stance::TaskStatus;

struct Point {
  float x = 0;
  float y = 0;
};

struct Walker {
  int steps = 0;
};

/// Counts how many there are.
struct alignas(64) Tally {
  Tally() { ++alive; }
  Tally(const Tally& other) : count(other.count) { ++alive; }
  Tally& operator=(const Tally&) = default;
  ~Tally() { --alive; }

  static inline int alive = 0;
  int count = 0;
};

class Game {
 public:
  std::map<int, Task> jobs;   ///< Those of `move_to` that have neither been ended nor cancelled.
  std::vector<Task> handles;  ///< All that there have been.
  std::vector<std::string> story;
  int stray_cancels = 0;

  stance::Registry types() {
    stance::Registry types;
    types.add_vector<Point>();
    types.add<Walker>("Walker")
        .field<&Walker::steps>("steps")
        .task<Tally>(
            "move_to", [this](Task task, Tally& job, std::string_view goal) { return start(task, job, goal); }, nullptr,
            [this](const Walker* walker, const Tally& job) {
              stray_cancels += jobs.erase(job.count) == 1 ? 0 : 1;
              story.emplace_back(walker != nullptr ? "cancel" : "cancel without object");
            })
        .task<Tally>("pace",
                     [](Walker& walker, Tally& done, int count) {
                       ++walker.steps;
                       return ++done.count < count ? TaskStatus::running : TaskStatus::success;
                     })
        .task("tour", [this](Task /*task*/, const std::vector<Point>& stops, Point home, const std::string& name) {
          story.push_back(name + " " + std::to_string(stops.size()) + " " +
                          std::to_string(static_cast<int>(stops.back().y + home.x)));
        });
    return types;
  }

  void end(int job, bool succeeds) {
    const Task task = jobs.at(job);
    jobs.erase(job);
    succeeds ? task.succeed() : task.fail();
  }
  void end_latest(bool succeeds = true) { end(jobs.rbegin()->first, succeeds); }

 private:
  TaskStatus start(const Task& task, Tally& job, std::string_view goal) {
    story.push_back("go " + std::string(goal));
    if (goal == "void" && stance::core::has_exceptions()) {
      throw std::runtime_error("no such place");
    }
    job.count = static_cast<int>(handles.size());
    handles.push_back(task);
    jobs.emplace(job.count, task);
    if (goal == "here") {
      end(job.count, true);
    }
    return TaskStatus::running;
  }
};

inline constexpr const char* scout = R"j({
  "name": "scout", "entity": "Walker", "events": {"noise": {}},
  "vars": {"post": "A", "failures": 0, "stops": {"type": "list<vec2>", "value": [[1, 2]]}},
  "global": {"transitions": [{"on": "noise", "to": "look"}, {"on": "$failed", "do": "failures += 1", "to": "rest"}]},
  "initial": "patrol",
  "states": {
    "patrol": {"task": "move_to(post)", "transitions": [{"on": "$done", "to": "rest"}]},
    "look": {"task": "move_to('noise')", "transitions": [{"on": "$done", "to": "rest"}]},
    "drill": {"task": "pace(4)", "transitions": [{"on": "$done", "to": "rest"}]},
    "trip": {"enter": "stops += [vec2(3, failures + 4)]", "task": "tour(stops, vec2(10, 0), text('{post}!'))"},
    "stay": {"task": "move_to('here')"},
    "rest": {}
  }})j";

/// It has all that a save can hold of tasks, ownership, time scale and families.
inline constexpr const char* leader = R"j({
  "name": "leader", "entity": "Walker", "counts_as": "leader", "events": {"noise": {}},
  "vars": {"round": 0, "friend": {"type": "ref<leader>"}, "cool": {"type": "timer", "value": 3}},
  "global": {"enter": "friend = self", "transitions": [{"on": "noise", "to": "walk"}]},
  "regions": [
    {"name": "legs", "loop": true,
     "transitions": [{"on": "$failed", "to": "breathe"}],
     "sequence": [
       {"name": "walk", "enter": ["round += 1", {"spawn": "dust", "owned": true}],
        "task": "move_to(round % 3 == 2 ? 'here' : round % 5 == 4 ? 'void' : 'A')", "wait": 2},
       {"name": "breathe", "enter": "time_scale = 0.5 + round % 3", "wait": 0.4},
       {"name": "drill", "task": "pace(3)"}]},
    {"name": "head", "initial": "far",
     "transitions": [{"every": 0.7, "best": [{"to": "far", "score": "round % 2"}, {"to": "near", "score": 0.5}]}],
     "states": {"far": {"task": "move_to('B')", "enter": {"spawn": "dust", "owned": "head"}},
                "near": {"task": "move_to('here')"}}}
  ]})j";

inline stance::World world_of(const stance::Registry& types, stance::WorldOptions options) {
  options.loader = [](const std::string& path) -> stance::Result<std::string> {
    const std::map<std::string, std::string> files{{"scout.json", scout},
                                                   {"leader.json", leader},
                                                   {"dust.json", R"({"global": {"exit": {"log": "settles"}}})"},
                                                   {"chief.json", R"({"extends": "leader.json", "name": "chief"})"}};
    return files.at(path);
  };
  stance::World world(types, std::move(options));
  *world.load_all({"scout.json", "leader.json", "chief.json", "dust.json"});
  return world;
}

inline stance::World world_of(Game& game, stance::WorldOptions options = {}) {
  return world_of(game.types(), std::move(options));
}

/// Leaves tasks that run, have a result and have ended, and owned spawns that wait and are withdrawn.
inline void play(stance::World& world, Game& game) {
  const stance::Entity ann = *world.spawn(*world.machine("leader"), {.name = "ann", .set = {{"time_scale", 8}}});
  const stance::Entity bob = *world.spawn(*world.machine("chief"), {.name = "bob"});
  world.set(ann, "friend", bob);
  world.tick(0.125);
  world.change_state(*world.spawn(*world.machine("scout"), {.name = "cy"}), "trip");
  world.change_state(bob, "near");
  world.change_state(*world.spawn(*world.machine("chief")), "drill");
  game.end_latest(false);
}

}  // namespace errands
