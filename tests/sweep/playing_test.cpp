#include <map>

#include "cli/thread_pool.hpp"
#include "kit/sweep/csv.hpp"
#include "kit/sweep/page.hpp"
#include "support/catch.hpp"
#include "support/random_machines.hpp"
#include "support/seeds.hpp"
#include "world/loading.hpp"

namespace {

using stance::scenario::Runner;
using stance::sweep::Request;
using stance::sweep::Results;
using stance::sweep::Sweep;

Request request_for(const std::string& scenario, std::uint64_t seeds, const stance::Loader& others = {}) {
  Request request{"s.json", seeds};
  request.run.world.loader = [scenario, others](const std::string& path) {
    return path == "s.json" ? scenario : others(path);
  };
  return request;
}

/// Compares each run with one that loads its files afresh, as `stance run` does. Gives how many passed.
std::size_t check_against_single_runs(const stance::Registry& types, const Request& request) {
  const auto sweep = *Sweep::open(types, request);
  std::vector<std::uint64_t> hashes(sweep->plan().runs());
  std::vector<std::uint64_t> faults(hashes.size());
  const Results results = sweep->play({.on_end = [&](std::size_t run, const stance::World& world) {
    hashes[run] = world.hash();
    faults[run] = world.fault_count();
  }});
  std::size_t passed = 0;
  for (std::size_t run = 0; run < hashes.size(); ++run) {
    CAPTURE(run);
    stance::scenario::RunOptions options = request.run;
    options.seed = run % request.seeds;
    options.overrides = sweep->settings(run / request.seeds);
    const auto single = *Runner::open(types, request.path, options);
    const bool is_sound = single->run() && single->world().fault_count() == 0;
    CHECK(single->world().hash() == hashes[run]);
    CHECK(single->world().fault_count() == faults[run]);
    CHECK(is_sound == (results.passed[run] == 1));
    passed += results.passed[run];
  }
  return passed;
}

const std::string dice = R"json({
  "machines": [{"name": "die", "constants": {"sides": 6}, "vars": {"sum": 0, "bonus": 0},
                "initial": "rest",
                "states": {"rest": {"transitions": [{"after": "random()", "to": "roll"}]},
                           "roll": {"enter": "sum += random_int(1, sides) + bonus",
                                    "transitions": [{"after": 0.1, "to": "rest"}]}}}],
  "entities": [{"machine": "die", "name": "it"}], "dt": 0.1, "invariants": ["it.sum != 7"],
  "steps": [{"until": "it.sum > 8", "within": 3}]
})json";

}  // namespace

TEST_CASE("each run of a sweep is the run that its seed and values give alone") {
  const std::uint64_t machines = support::seeds(5);
  stance::Registry types;
  support::register_toy(types);
  for (std::uint64_t seed = 0; seed < machines; ++seed) {
    CAPTURE(seed);
    const support::Recipe recipe{.tasks = support::Tasks::all};
    // The first run outgrows the small layout that a machine begins with, or does not.
    Request request = request_for(R"({"machines": ["m.json"], "dt": 0.25,
      "entities": [{"machine": "m", "name": "boss"}, {"machine": "m", "count": )" +
                                      std::to_string(seed % 3 * 6) + R"(}],
      "steps": [{"repeat": 3, "steps": [{"send": "e0", "to": "boss", "with": {"n": 2}, "delay": 1.5}, {"tick": 4}]}]})",
                                  2, support::toy_loader(support::random_machine(seed, recipe), recipe));
    request.vary = {"boss.a=0,3"};
    request.run.overrides = {"b=1"};
    check_against_single_runs(types, request);
  }
}

TEST_CASE("that holds for constants, and for runs that fail") {
  Request request = request_for(dice, 4);
  request.vary = {"bonus=0,1", "sides=2,6"};
  const std::size_t passed = check_against_single_runs({}, request);
  CHECK(passed > 0);
  CHECK(passed < 16);
}

TEST_CASE("that holds after fixed draws and a reload") {
  const std::string machine = R"json({"name": "m", "constants": {"k": 1}, "vars": {"n": 0},
    "global": {"update": "n += k * random_int(1, 6))json";
  for (const std::string& step : {std::string(R"({"tick": 1})"), R"({"reload": )" + machine + R"( * 2"}}})"}) {
    Request request = request_for(R"({"machines": [)" + machine + R"("}}], "entities": [{"machine": "m", "name": "it"}],
      "steps": [{"tick": 1}, )" + step +
                                      R"(, {"draw": {"it": [6, 6, 6]}}, {"tick": 1}, {"expect": "it.n > 7"}]})",
                                  3);
    request.vary = {"k=1,5"};
    CHECK(check_against_single_runs({}, request) == 6);
  }
}

TEST_CASE("files are read once, and machines are loaded once for each choice of constants") {
  std::map<std::string, int> reads;
  Request request{STANCE_SOURCE_DIR "/definitions/duel/fight.json", 3, {"hero.health=50,60", "low_health=1,2,3"}};
  request.run.ticks = 1;
  request.run.world.loader = [&](const std::string& path) {
    ++reads[path];
    return stance::scenario::read_from_disk(path);
  };
  std::map<std::shared_ptr<const stance::model::Machine>, int> runs;
  (*Sweep::open({}, request))->play({.on_end = [&](std::size_t /*run*/, const stance::World& world) {
    ++runs[stance::host::library_of(world).machines.front()];
  }});
  CHECK(runs.size() == 3);
  CHECK(reads.size() == 3);
  for (const auto& read : reads) {
    CHECK(read.second == 1);
  }
}

TEST_CASE("a state's time is counted inside its own region, and a sequence counts as one state") {
  const auto sweep = *Sweep::open({}, request_for(R"({
    "machines": [{"name": "m", "initial": "idle", "states": {
      "idle": {"sequence": [{"wait": 0.5}, {"wait": 0.5}], "transitions": [{"on": "$done", "to": "busy"}]},
      "busy": {"regions": [
        {"name": "legs", "initial": "walk", "states": {"walk": {"transitions": [{"after": 1, "to": "run"}]}, "run": {}}},
        {"name": "eyes"}]}}}],
    "entities": [{"machine": "m", "count": 2}],
    "steps": [{"tick": 4, "dt": 0.5}, {"tick": 1, "dt": 3}]})",
                                                  3));
  const stance::sweep::StateTimes times = sweep->play({.times_states = true}).times.front();
  using Seconds = std::map<std::string, double>;
  CHECK(times.size() == 2);
  CHECK(times.at("m").whole == 30);
  CHECK(times.at("m").seconds == Seconds{{"busy", 24}, {"idle", 6}});
  CHECK(times.at("m: busy.legs").seconds == Seconds{{"busy.legs.run", 18}, {"busy.legs.walk", 6}});
}

TEST_CASE("the game's shared code is noticed, and its globals are put back before each run") {
  int alarms = 5;
  stance::Registry types;
  types.property(
      "alarms", [&] { return alarms; }, [&](int count) { alarms = count; });
  types.action("ring", [] {});
  types.action(
      "blink", [] {}, stance::local);
  const auto open = [&](const std::string& action) {
    Request request = request_for(R"({"vars": {"n": 0}, "global": {"update": ")" + action + R"("}})", 3);
    request.measures = {action.starts_with("alarms") ? "alarms" : "n"};
    return *Sweep::open(types, request);
  };
  CHECK(open("blink()")->sharing().not_local.empty());
  CHECK(open("ring()")->sharing().not_local == "ring");
  CHECK(open("ring()")->sharing().globals.empty());
  const auto sweep = open("alarms += 1");
  const Results results = sweep->play({.threads = 2, .parallel_for = [](std::size_t /*count*/, const auto& /*job*/) {
                                         FAIL("runs that share a global must not be spread over threads");
                                       }});
  CHECK(to_csv(*sweep, results) == "seed,passed,alarms\r\n0,true,25\r\n1,true,25\r\n2,true,25\r\n");
}

TEST_CASE("a sweep gives the same on any number of threads", "[threads]") {
  Request request = request_for(dice, 12);
  request.vary = {"bonus=0,1", "sides=2,6"};
  request.measures = {"it.sum", "now", "it.state"};
  const auto outputs_on = [&](std::size_t threads) {
    const auto sweep = *Sweep::open({}, request);
    std::size_t most_told = 0;
    const Results results =
        sweep->play({threads, stance::cli::make_thread_pool(threads), true,
                     [&](const stance::sweep::Progress& progress) { most_told = std::max(most_told, progress.runs); }});
    CHECK(most_told > 0);
    return to_csv(*sweep, results) + to_page(*sweep, results, summarise(*sweep, results), "");
  };
  CHECK(outputs_on(1) == outputs_on(5));
}
