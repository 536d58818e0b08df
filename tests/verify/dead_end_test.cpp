// What verify says of dead ends is checked against a model of the same small machines that has no engine in it.
// STANCE_SEEDS sets how many there are.
#include <fmt/core.h>

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "kit/scenario/runner.hpp"
#include "kit/verify/verify.hpp"
#include "support/catch.hpp"
#include "support/random_machines.hpp"
#include "support/seeds.hpp"

namespace dead_end_test {
namespace {

using namespace stance;

constexpr int state_count = 4;
constexpr int gone = -1;
constexpr std::array names = {"p", "q"};

struct Walker {
  int state = 0;  ///< Or `gone`.
  bool flag = false;
  int ticks_waited = 0;

  friend bool operator<(const Walker& a, const Walker& b) {
    return std::tie(a.state, a.flag, a.ticks_waited) < std::tie(b.state, b.flag, b.ticks_waited);
  }
};
using Pair = std::array<Walker, 2>;

/// A transition. It leads to either target.
struct Exit {
  enum class Guard : std::uint8_t { none, flag, no_flag, alone };
  enum class Deed : std::uint8_t { none, flip, leave };

  Guard guard = Guard::none;
  Deed deed = Deed::none;
  std::array<int, 2> targets = {};
};

/// A state has a timer, or else an exit for each of two events.
struct Room {
  int wait = 0;
  std::array<Exit, 2> exits;
};

/// A run into a dead end ends in one of these: the walkers without their timers, and whose goal it is.
using Stop = std::pair<Pair, std::size_t>;

struct Truth {
  std::optional<std::uint64_t> shortest;
  std::set<Stop> stops;
};

class Maze {
 public:
  explicit Maze(std::uint64_t seed) {
    support::Random random(seed);
    for (Room& room : rooms_) {
      room.wait = random.percent(25) ? 1 + random.below(2) : 0;
      for (Exit& exit : room.exits) {
        exit.guard = static_cast<Exit::Guard>(room.wait == 0 && random.percent(50) ? random.below(4) : 0);
        exit.deed = static_cast<Exit::Deed>(random.percent(10) ? 2 : random.below(2));
        exit.targets[0] = random.below(state_count);
        exit.targets[1] = random.percent(40) ? random.below(state_count) : exit.targets[0];
      }
    }
    for (int& state : wanted_) {
      state = random.below(state_count);
    }
    explore();
  }

  /// Its goals are two of the machine's, and then one of the scenario's.
  std::string scenario() const {
    std::string states;
    for (std::size_t index = 0; index < rooms_.size(); ++index) {
      const Room& room = rooms_[index];
      states +=
          fmt::format(R"("s{}": {{"transitions": [{}]}},)", index,
                      room.wait > 0 ? write(fmt::format(R"("after": {})", room.wait), room.exits[0])
                                    : write(R"("on": "e0")", room.exits[0]) + write(R"("on": "e1")", room.exits[1]));
    }
    return fmt::format(R"x({{"dt": 1, "entities": [{{"machine": "m", "name": "p"}}, {{"machine": "m", "name": "q"}}],
      "inputs": [{{"send": "e0", "to": "p"}}, {{"send": "e1", "to": "p"}}, {{"send": "e0", "to": "q"}},
                 {{"send": "e1", "to": "q"}}],
      "always_reachable": ["(p == none || p.in(s{})) && q.in(s{})"], "invariants": ["count(m) < 0"],
      "machines": [{{"name": "m", "events": {{"e0": {{}}, "e1": {{}}}}, "vars": {{"flag": false, "score": 0}},
        "always_reachable": ["in(s{})", "in(s{}) && flag"], "global": {{"update": "score += random_int(1, 6)"}},
        "initial": "s0", "states": {{{}}}}}]}})x",
                       wanted_[2], wanted_[3], wanted_[0], wanted_[1], states);
  }

  Truth truth_of(std::size_t goal) const {
    Truth truth;
    for (std::size_t who = 0; who < (goal < 2 ? names.size() : 1); ++who) {
      const std::vector<bool> hopeful = hopeful_for(goal, who);
      for (std::size_t index = 0; index < worlds_.size(); ++index) {
        if (Pair world = worlds_[index]; !hopeful[index] && (goal == 2 || world[who].state != gone)) {
          truth.shortest = std::min(truth.shortest.value_or(depths_[index]), depths_[index]);
          world[0].ticks_waited = world[1].ticks_waited = 0;
          truth.stops.insert({world, who});
        }
      }
    }
    return truth;
  }

 private:
  static std::string write(const std::string& trigger, const Exit& exit) {
    constexpr std::array guards = {"true", "flag", "!flag", "count(m) == 1"};
    constexpr std::array deeds = {"[]", R"("flag = !flag")", R"({"despawn": "self"})"};
    return fmt::format(R"({{{}, "if": "{}", "do": {}, "pick": [{{"to": "s{}"}}, {{"to": "s{}"}}]}},)", trigger,
                       guards.at(static_cast<std::size_t>(exit.guard)), deeds.at(static_cast<std::size_t>(exit.deed)),
                       exit.targets[0], exit.targets[1]);
  }

  /// All that a tick can make of one walker.
  std::vector<Walker> after_tick(Walker walker, bool is_alone, std::optional<std::size_t> event) const {
    if (walker.state == gone) {
      return {walker};
    }
    const Room& room = rooms_.at(static_cast<std::size_t>(walker.state));
    if (room.wait > 0 ? ++walker.ticks_waited < room.wait : !event) {
      return {walker};
    }
    const Exit& exit = room.exits.at(room.wait > 0 ? 0 : *event);
    if (!std::array{true, walker.flag, !walker.flag, is_alone}.at(static_cast<std::size_t>(exit.guard))) {
      return {walker};
    }
    if (exit.deed == Exit::Deed::leave) {
      return {{gone}};
    }
    const bool flag = walker.flag != (exit.deed == Exit::Deed::flip);
    std::vector<Walker> outcomes;
    for (const int target : exit.targets) {
      // An input is due at the tick's start, so a timer that it starts has this whole tick.
      const std::vector<Walker> more =
          room.wait > 0 ? std::vector<Walker>{{target, flag}} : after_tick({target, flag}, is_alone, std::nullopt);
      outcomes.insert(outcomes.end(), more.begin(), more.end());
    }
    return outcomes;
  }

  void explore() {
    std::map<Pair, std::size_t> known = {{Pair{}, 0}};
    for (std::size_t from = 0; from < worlds_.size(); ++from) {
      const Pair world = worlds_[from];
      for (std::size_t input = 0; input <= 4; ++input) {
        const auto next_of = [&](std::size_t who) {
          return after_tick(world[who], world[1 - who].state == gone,
                            input / 2 == who ? std::optional(input % 2) : std::nullopt);
        };
        for (const Walker first : next_of(0)) {
          for (const Walker second : next_of(1)) {
            const auto [entry, is_new] = known.try_emplace({first, second}, worlds_.size());
            if (is_new) {
              worlds_.push_back(entry->first);
              depths_.push_back(depths_[from] + 1);
            }
            ticks_.emplace_back(from, entry->second);
          }
        }
      }
    }
  }

  std::vector<bool> hopeful_for(std::size_t goal, std::size_t who) const {
    std::vector<bool> hopeful;
    for (const Pair& world : worlds_) {
      hopeful.push_back(goal < 2
                            ? world[who].state == wanted_.at(goal) && (goal == 0 || world[who].flag)
                            : (world[0].state == gone || world[0].state == wanted_[2]) && world[1].state == wanted_[3]);
    }
    for (bool has_grown = true; std::exchange(has_grown, false);) {
      for (const auto& [from, to] : ticks_) {
        if (hopeful[to] && !hopeful[from]) {
          hopeful[from] = has_grown = true;
        }
      }
    }
    return hopeful;
  }

  std::array<Room, state_count> rooms_;
  std::array<int, 4> wanted_ = {};
  std::vector<Pair> worlds_ = {Pair{}};
  std::vector<std::uint64_t> depths_ = {0};
  std::vector<std::pair<std::size_t, std::size_t>> ticks_;
};

Loader loader_of(const std::string& text) {
  return [text](const std::string& /*path*/) { return Result<std::string>(text); };
}

Stop end_of(const verify::Counterexample& run) {
  const auto runner = *scenario::Runner::open({}, "run.json", {.world = {.loader = loader_of(run.files.at(0).text)}});
  REQUIRE(runner->run());
  CHECK(runner->ticks_taken() == run.ticks);
  const World& world = runner->world();
  Stop stop{{}, run.stuck_entity == names[1] ? 1U : 0U};
  for (std::size_t who = 0; who < names.size(); ++who) {
    const Entity entity = world.find(names.at(who));
    stop.first.at(who) =
        entity ? Walker{world.active_states(entity).at(0).back() - '0', world.get(entity, "flag")->as_bool()}
               : Walker{gone};
  }
  return stop;
}

verify::Findings search(const std::string& text, verify::Budget budget = {.seconds = {}}) {
  return *verify::verify({}, "it.json", {.budget = budget, .loader = loader_of(text)});
}

/// Counts each kind of result in `tally`.
void check_search(const Maze& maze, std::uint64_t situations, std::map<std::string, std::uint64_t>& tally) {
  const verify::Findings findings = search(maze.scenario(), {.situations = situations, .seconds = {}});
  const bool is_cut = findings.ending == verify::Ending::situations;
  REQUIRE(findings.always_reachable.size() == 3);
  for (std::size_t goal = 0; goal < findings.always_reachable.size(); ++goal) {
    const verify::ConditionResult& result = findings.always_reachable[goal];
    const Truth truth = maze.truth_of(goal);
    INFO(result.condition.text << " within " << situations);
    switch (result.verdict) {
      case verify::Verdict::unknown: CHECK(is_cut); break;
      case verify::Verdict::proved:
        CHECK_FALSE((is_cut || truth.shortest));
        ++tally["proved"];
        break;
      case verify::Verdict::violated:
        REQUIRE(truth.stops.contains(end_of(result.run)));
        CHECK((result.run.is_shortest ? result.run.ticks == truth.shortest : is_cut));
        ++tally[is_cut ? "violated in a part" : result.run.ticks > 0 ? "violated later" : "violated at once"];
        break;
    }
  }
}

/// `n` grows for ever in `far`, which leads nowhere. `first` and `second` are the targets of the timers.
verify::Findings search_past_a_counter(const std::string& first, const std::string& second) {
  return search(
      fmt::format(R"x({{"dt": 1, "entities": [{{"machine": "m"}}], "machines": [{{"name": "m", "vars": {{"n": 0}},
    "always_reachable": ["in(home) || n < 0"], "initial": "home", "states": {{
      "home": {{"transitions": [{{"every": 1, "pick": [{{"to": "{}"}}, {{"to": "hall"}}]}}]}},
      "hall": {{"transitions": [{{"after": 1, "pick": [{{"to": "{}"}}, {{"to": "home"}}]}}]}},
      "far": {{"update": "n += 1"}}, "pit": {{}}}}}}]}})x",
                  first, second),
      {.situations = 6000, .seconds = {}});
}

}  // namespace

TEST_CASE("dead ends are those of a model, also when the search is cut short, and each run plays into one") {
  const std::uint64_t seeds = support::seeds(40);
  std::map<std::string, std::uint64_t> tally;
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    const Maze maze(seed);
    INFO("seed " << seed << ": " << maze.scenario());
    check_search(maze, 100'000, tally);
    check_search(maze, 3 + seed * 7 % 40, tally);
  }
  for (const char* kind : {"proved", "violated later", "violated at once", "violated in a part"}) {
    CAPTURE(kind);
    CHECK(tally[kind] >= seeds / 20);
  }
}

TEST_CASE("a search without end finds a closed dead end, and calls its run the shortest only if it knows") {
  const verify::Findings settled = search_past_a_counter("pit", "far");
  CHECK(settled.ending == verify::Ending::all_violated);
  CHECK(settled.always_reachable.at(0).run.ticks == 1);
  CHECK(settled.always_reachable.at(0).run.is_shortest);

  const verify::Findings doubtful = search_past_a_counter("far", "pit");
  CHECK(doubtful.ending == verify::Ending::situations);
  CHECK(doubtful.always_reachable.at(0).run.ticks == 2);
  CHECK_FALSE(doubtful.always_reachable.at(0).run.is_shortest);

  CHECK(search_past_a_counter("far", "far").always_reachable.at(0).verdict == verify::Verdict::unknown);
}

TEST_CASE("edges take memory only with the key, and count towards the budget") {
  const auto machine = [](const std::string& key) {
    return R"x({"vars": {"n": 0}, "global": {"update": "n = (n + random_int(0, 19)) % 100"}, ")x" + key +
           R"(": ["n >= 0"]})";
  };
  const verify::Findings plain = search(machine("invariants"));
  const verify::Findings with_edges = search(machine("always_reachable"));
  CHECK(with_edges.reached.situations == plain.reached.situations);
  const std::uint64_t edges = 100 * 19 + 20;
  CHECK(with_edges.reached.bytes - plain.reached.bytes >= edges * 8);
  CHECK(with_edges.reached.bytes - plain.reached.bytes < edges * 9);

  const verify::Budget tight{.bytes = plain.reached.bytes + (1U << 20U) + edges * 4, .seconds = {}};
  CHECK(search(machine("invariants"), tight).ending == verify::Ending::complete);
  const verify::Findings cut = search(machine("always_reachable"), tight);
  CHECK(cut.ending == verify::Ending::memory);
  CHECK(cut.always_reachable.at(0).verdict == verify::Verdict::unknown);
}

TEST_CASE("the key changes no hash") {
  const auto hash_with = [](const std::string& key) {
    World world;
    const std::string text = "{" + key + R"("name": "m", "vars": {"word": "a"}, "initial": "a",
      "states": {"a": {"transitions": [{"after": 1, "to": "b"}]}, "b": {}}})";
    REQUIRE(world.spawn(*world.load_text(text)));
    REQUIRE(world.tick(1.5));
    return world.hash();
  };
  CHECK(hash_with(R"x("always_reachable": ["word == 'b' && was(a) && count(m) > time_in_state"],)x") == hash_with(""));
}

}  // namespace dead_end_test
