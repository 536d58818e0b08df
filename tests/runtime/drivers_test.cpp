// However entities are run, nobody can tell.
#include <string>

#include "kit/inspection/inspection.hpp"
#include "support/catch.hpp"
#include "support/random_machines.hpp"
#include "support/seeds.hpp"
#include "support/threads.hpp"

namespace {

enum class Listening : std::uint8_t { faults, logs, one_entity, states, everything };

struct Way {
  stance::Driver driver = stance::Driver::in_order;
  Listening listening = Listening::logs;
  std::size_t batch_size = 0;
  std::size_t threads = 0;
  bool changes = false;
};

/// Writes down each change as it is told, with what can be read of the entity at that moment.
class Witness final : public stance::Observer {
 public:
  explicit Witness(stance::World& world) : world_(world) {}

  std::vector<std::string> seen;
  std::vector<stance::ChangeRecord> at_once;
  std::vector<stance::ChangeRecord> afterwards;

 private:
  void on_enter(const stance::StateChange& change) override { note(change, true); }
  void on_exit(const stance::StateChange& change) override { note(change, false); }
  void on_transition(const stance::TransitionRecord& taken) override {
    look(taken.entity, std::string(taken.source) + std::to_string(taken.index));
  }
  void on_event(const stance::EventRecord& event) override { look(event.entity, std::string(event.event)); }
  void on_log(const stance::LogRecord& log) override { look(log.entity, "log"); }
  void on_changes(std::span<const stance::ChangeRecord> changes) override {
    afterwards.insert(afterwards.end(), changes.begin(), changes.end());
  }

  void note(const stance::StateChange& change, bool entered) {
    const std::string path = "global." + std::string(change.state);
    at_once.push_back({change.entity, *world_.state_id(world_.machine_of(change.entity), path), entered});
    look(change.entity, path + (world_.was(change.entity, path) ? " was" : ""));
  }

  void look(stance::Entity entity, std::string text) {
    for (const std::string& state : world_.active_states(entity)) {
      text += " " + state + "@" + std::to_string(*world_.time_in_state(entity, "global." + state));
    }
    seen.push_back(world_.name(entity) + " " + text + " after " + world_.previous_state(entity));
  }

  stance::World& world_;
};

struct Outcome {
  std::string world;
  std::vector<std::string> heard;
  std::vector<std::string> faults;
  bool batched = false;
  std::vector<std::string> seen;
  std::vector<stance::ChangeRecord> changes;
};

constexpr support::Recipe recipe{.tasks = support::Tasks::all};

Outcome run_machine(std::uint64_t seed, const Way& way) {
  stance::Registry types;
  support::register_toy(types);
  stance::World world(types, {.seed = seed,
                              .loader = support::toy_loader(support::random_machine(seed, recipe)),
                              .driver = way.driver,
                              .batch_size = way.batch_size,
                              .parallel_for = way.threads > 0 ? support::on_threads(way.threads) : nullptr});
  *world.load("m.json");
  support::Transcript transcript(world);
  support::Transcript faults(world);
  Witness witness(world);
  for (const stance::model::Machine& machine = *stance::host::library_of(world).machines.front();
       const auto& state : machine.states) {
    const auto index = static_cast<stance::model::StateIndex>(&state - machine.states.data());
    world.state_id(*world.machine("m"), "global." + path_of(machine, index));  // So that ids are alike in all runs.
  }
  world.observe(faults, {.logs = stance::LogLevel::off, .states = false});
  if (way.listening != Listening::faults) {
    world.observe(transcript, {.states = false});
  }
  support::Random random(seed);
  support::populate(world, random, 24);
  const bool hears_states = way.listening >= Listening::states;
  if (way.listening >= Listening::one_entity || way.changes) {
    world.observe(witness, {.logs = hears_states ? stance::LogLevel::trace : stance::LogLevel::off,
                            .states = way.listening >= Listening::one_entity,
                            .why = way.listening == Listening::everything,
                            .only = way.listening == Listening::one_entity ? world.find("m#7") : stance::Entity{},
                            .changes = hears_states || way.changes});
  }
  // A machine that keeps running away is slow, and has shown what it can.
  for (int tick = 0; tick < 12 && faults.lines.size() < 100; ++tick) {
    support::poke_and_tick(world, random);
  }
  REQUIRE((!hears_states || witness.afterwards == witness.at_once));
  return {support::describe(world),
          transcript.lines,
          faults.lines,
          stance::inspection::batched_turns(world) > 0,
          witness.seen,
          witness.afterwards};
}

/// Returns whether it ran batched.
bool require_same(const Outcome& expected, std::uint64_t seed, const Way& way) {
  INFO("seed " << seed << ", batches of " << way.batch_size << ", " << way.threads << " threads\n"
               << support::random_machine(seed, recipe));
  const Outcome found = run_machine(seed, way);
  REQUIRE(found.faults == expected.faults);
  REQUIRE((way.listening == Listening::faults || found.heard == expected.heard));
  REQUIRE(found.world == expected.world);
  REQUIRE((way.listening != Listening::states || found.seen == expected.seen));
  REQUIRE((!way.changes || found.changes == expected.changes));
  return found.batched;
}

}  // namespace

TEST_CASE("batches give what traced entities give one at a time, on random machines") {
  const std::uint64_t seeds = support::seeds(80);
  std::uint64_t batched = 0;
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    // Traced code takes every step by the general algorithm, so this checks the steps that are written out, too.
    const Outcome expected = run_machine(seed, {stance::Driver::in_order, Listening::everything});
    REQUIRE_FALSE(expected.batched);
    REQUIRE_FALSE(require_same(expected, seed, {stance::Driver::in_order, Listening::logs}));
    REQUIRE_FALSE(require_same(expected, seed, {stance::Driver::batched, Listening::states}));
    batched += require_same(expected, seed, {stance::Driver::batched, Listening::faults, 0, 0, seed % 2 == 0}) ? 1 : 0;
    require_same(expected, seed,
                 {stance::Driver::batched, seed % 2 == 0 ? Listening::logs : Listening::one_entity, 2 + seed % 17});
  }
  REQUIRE(batched > seeds * 3 / 4);
}

TEST_CASE("vectors, tables, timer vars and an entity's own lists keep it in batches and on threads", "[threads]") {
  const std::string definition = R"~({
    "tables": {"gears": {"columns": {"speed": "float"}, "rows": [{"speed": 1}, {"speed": 3}]}},
    "vars": {"id": 0, "at": {"type": "vec2"}, "rest": {"type": "timer"}, "label": "", "seen": {"type": "list<float>"},
             "route": {"type": "list<vec2>", "value": [[1, 0], [1, 1], [0, 0]]}},
    "computed": {"gap(to: vec2)": "distance(at, to)"},
    "actions": {"arrive(at_once: bool)": ["route = slice(route, 1) + [route[0]]", "rest = at_once ? 0 : 0.5"]},
    "global": {
      "update": ["let speed = gears[id % 2].speed", "at = approach(at, route[0], rest > 0 ? 0 : speed * dt)",
                 {"for": "stop in [s for s in route sort_by gap(s)]", "do": "seen += [gap(stop)]"}],
      "transitions": [{"if": "at == route[0]", "do": ["arrive(id % 3 == 0)", "label = text('{id} at {at}')"]}]}})~";
  constexpr int entities = 40;
  constexpr int ticks = 12;
  std::size_t jobs = 0;
  const stance::ParallelFor counting = [&](std::size_t count, const auto& job) {
    jobs += count;
    support::on_threads(3)(count, job);
  };
  const auto play = [&](stance::WorldOptions options, std::uint64_t batched_turns) {
    stance::World world({}, std::move(options));
    const stance::Machine machine = *world.load_text(definition, "walker.json");
    for (int id = 0; id < entities; ++id) {
      *world.spawn(machine, {.set = {{"id", id}}});
    }
    for (int tick = 0; tick < ticks; ++tick) {
      world.tick(0.25);
    }
    CHECK(world.fault_count() == 0);
    CHECK(stance::inspection::batched_turns(world) == batched_turns);
    return support::describe(world);
  };
  const std::string expected = play({.driver = stance::Driver::in_order}, 0);
  CHECK(play({.driver = stance::Driver::batched, .batch_size = 8, .parallel_for = counting}, entities * ticks) ==
        expected);
  CHECK(jobs > ticks);
}

TEST_CASE("threads and batch sizes change nothing, on random machines", "[threads]") {
  const std::uint64_t seeds = support::seeds(30);
  std::uint64_t batched = 0;
  for (std::uint64_t seed = 1'000'000; seed < 1'000'000 + seeds; ++seed) {
    const Way way{stance::Driver::batched, Listening::logs, 2 + seed % 9, 2 + seed % 3, seed % 2 == 0};
    batched += require_same(run_machine(seed, {.changes = true}), seed, way) ? 1 : 0;
  }
  REQUIRE(batched > seeds * 3 / 4);
}
