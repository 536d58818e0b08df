#include <algorithm>

#include "turns/support.hpp"
#include "world/host.hpp"

namespace turns_test {
namespace {

// `doubled` is worked out once for all entities that have the same dt.
constexpr const char* walker = R"({"name": "walker", "events": {"ping": {}},
  "vars": {"walked": 0.0, "doubled": 0.0, "turns": 0, "rang": -1.0, "pinged": -1.0, "tripped": false, "seen": false},
  "global": {"update": ["walked += dt", "doubled += dt * 2", "turns += 1"],
             "transitions": [{"on": "ping", "do": "pinged = now"},
                             {"immediate": true, "if": "tripped && !seen", "do": "seen = true"}]},
  "initial": "wait", "states": {"wait": {"transitions": [{"after": 2, "do": "rang = now"}]}}})";

std::vector<Entity> crowd_of(World& world, int count, int interval) {
  const Machine machine = *world.load_text(walker);
  std::vector<Entity> crowd;
  for (int made = 0; made < count; ++made) {
    crowd.push_back(*world.spawn(machine));
    REQUIRE(world.set_interval(crowd.back(), interval));
  }
  return crowd;
}

std::int64_t turns_of(const World& world, const std::vector<Entity>& crowd) {
  std::int64_t turns = 0;
  for (const Entity entity : crowd) {
    turns += int_of(world, entity, "turns");
  }
  return turns;
}

TEST_CASE("an entity with an interval takes fewer and longer turns, and its timers and messages stay on time") {
  World world;
  const Entity far = crowd_of(world, 8, 8).back();
  CHECK(world.interval(far) == 8);
  world.send(far, "ping", {}, 0.625);
  run(world, 7, 0.125);
  CHECK(int_of(world, far, "turns") == 0);
  CHECK(float_of(world, far, "pinged") == 0.625);
  run(world, 17, 0.125);
  CHECK(int_of(world, far, "turns") == 3);
  CHECK(float_of(world, far, "walked") == 3);
  CHECK(float_of(world, far, "rang") == 2);
  CHECK(*world.time_in_state(far, "wait") == 3);
}

TEST_CASE("an entity looks at its immediate transitions in the ticks of its turns, and after an event") {
  World world;
  const std::vector<Entity> crowd = crowd_of(world, 4, 4);
  world.set(crowd[2], "tripped", true);
  world.set(crowd[3], "tripped", true);
  world.send(crowd[2], "ping");
  run(world, 1, 0.125);
  CHECK(world.get(crowd[2], "seen")->as_bool());
  run(world, 2, 0.125);
  CHECK_FALSE(world.get(crowd[3], "seen")->as_bool());
  run(world, 1, 0.125);
  CHECK(world.get(crowd[3], "seen")->as_bool());
}

TEST_CASE("a crowd is spread evenly over the ticks, whichever of its entities have the interval") {
  World world;
  const std::vector<Entity> all = crowd_of(world, 640, 1);
  std::vector<Entity> far;
  for (std::size_t index = 0; index < all.size(); index += 8) {
    far.push_back(all[index]);
  }
  for (const int interval : {8, 4, 16, 5}) {
    for (const Entity entity : far) {
      world.set_interval(entity, interval);
    }
    for (int tick = 0; tick < 2 * interval; ++tick) {
      const std::int64_t before = turns_of(world, far);
      world.tick(0.125);
      REQUIRE(turns_of(world, far) - before == 80 / interval);
    }
  }
}

TEST_CASE("neighbours share a tick, and each machine is spread over the ticks by itself") {
  World world;
  const std::vector<Entity> walkers = crowd_of(world, 10, 4);
  const Machine other =
      *world.load_text(R"({"name": "other", "vars": {"turns": 0}, "global": {"update": "turns += 1"}})");
  std::vector<Entity> others;
  for (int made = 0; made < 6; ++made) {
    world.set_interval(others.emplace_back(*world.spawn(other)), 4);
  }
  const auto counts = [&](const std::vector<Entity>& crowd) {
    std::string text;
    for (const Entity entity : crowd) {
      text += std::to_string(int_of(world, entity, "turns"));
    }
    return text;
  };
  world.tick(0.125);
  CHECK(counts(walkers) + ' ' + counts(others) == "1110000000 100000");
  run(world, 2, 0.125);
  CHECK(counts(walkers) + ' ' + counts(others) == "1111111100 111100");
  run(world, 2, 0.125);
  CHECK(counts(walkers) + ' ' + counts(others) == "2221111111 211111");
}

TEST_CASE("a save or a snapshot from before the first tick with an interval goes on alike") {
  World world;
  crowd_of(world, 20, 8);
  const std::string save = *world.save_text();
  stance::Snapshot snapshot;
  REQUIRE(world.capture(snapshot));
  run(world, 3, 0.125);
  const std::uint64_t hash = world.hash();
  REQUIRE(world.rewind(snapshot));
  run(world, 3, 0.125);
  CHECK(world.hash() == hash);
  REQUIRE(world.restore_text(save));
  run(world, 3, 0.125);
  CHECK(world.hash() == hash);
}

TEST_CASE("those whose turn it is stay in batches") {
  World world;
  crowd_of(world, 800, 8);
  run(world, 8, 0.125);
  CHECK(stance::host::Host::of(world).engine.main.batched_turns == 800);
}

TEST_CASE("an entity whose interval changes in every tick still gets turns") {
  World world;
  const std::vector<Entity> crowd = crowd_of(world, 64, 8);
  for (int tick = 0; tick < 90; ++tick) {
    for (std::size_t index = 0; index < crowd.size(); ++index) {
      world.set_interval(crowd[index], index % 3 != 0 ? 4 + 4 * static_cast<int>(index % 2) : tick % 2 == 0 ? 4 : 8);
    }
    world.tick(0.125);
  }
  for (const Entity entity : crowd) {
    CHECK(int_of(world, entity, "turns") >= 10);
  }
}

TEST_CASE("no time is lost or counted twice as intervals, dt, pauses and time scales change") {
  const char* const scaled = R"({"extends": "walker.json", "name": "scaled", "events": {"scale": {"by": "float"}},
    "global": {"transitions": ["$inherited", {"on": "scale", "do": "time_scale = event.by"}]}})";
  const Files files{{"walker.json", walker}, {"scaled.json", scaled}};
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    CAPTURE(seed);
    support::Random random(seed);
    World world({}, {.loader = loader_of(files),
                     .driver = seed % 3 == 0 ? Driver::in_order : Driver::batched,
                     .batch_size = 8,
                     .parallel_for = seed % 3 == 2 ? support::on_threads(2) : nullptr});
    const Machine machine = *world.load("scaled.json");
    struct Model {
      Entity entity;
      double scale = 1;
      double lived = 0;
    };
    std::vector<Model> crowd;
    for (int tick = 0; tick < 80; ++tick) {
      while (crowd.size() < 30) {
        crowd.push_back({*world.spawn(machine)});
      }
      for (int left = random.below(6); left > 0; --left) {
        const auto chosen = crowd.begin() + random.below(static_cast<int>(crowd.size()));
        if (const int deed = random.below(10); deed < 5) {
          world.set_interval(chosen->entity, random.one_of<int>({1, 2, 3, 8, 8}));
        } else if (deed < 7) {
          world.pause(chosen->entity, !world.paused(chosen->entity));
        } else if (deed < 9) {
          world.despawn(chosen->entity);
          crowd.erase(chosen);
        } else if (seed % 2 == 0 && !world.paused(chosen->entity)) {
          chosen->scale = random.one_of<double>({0, 0.5, 1, 2});
          world.dispatch(chosen->entity, "scale", {{"by", chosen->scale}});
        }
      }
      const auto dt = random.one_of<double>({0, 0.125, 0.125, 0.25, 1});
      std::vector<std::int64_t> turns;
      for (Model& each : crowd) {
        each.lived += world.paused(each.entity) ? 0 : dt * each.scale;
        turns.push_back(int_of(world, each.entity, "turns"));
      }
      world.tick(dt);
      for (std::size_t index = 0; index < crowd.size(); ++index) {
        if (const Model& each = crowd[index]; int_of(world, each.entity, "turns") != turns[index]) {
          REQUIRE(float_of(world, each.entity, "walked") == each.lived);
          REQUIRE(float_of(world, each.entity, "doubled") == 2 * each.lived);
        } else {
          REQUIRE((world.paused(each.entity) || world.interval(each.entity) > 1));
        }
      }
    }
  }
}

TEST_CASE("all of an entity's turn has the gathered dt, and what reads it from outside has the tick's") {
  struct Probe {
    double now = 0;
    double later = 0;
  };
  stance::Registry types;
  types.add<Probe>("Probe")
      .action(
          "look", [](stance::Context& context, Probe& probe) { probe.now = context.dt(); }, stance::local)
      .action(
          "look_later", [](stance::Context& context, Probe& probe) { probe.later = context.dt(); }, stance::deferred);
  for (const Driver driver : {Driver::in_order, Driver::batched}) {
    World world(types, {.driver = driver});
    const Machine machine = *world.load_text(R"j({"entity": "Probe", "computed": {"step": "dt"}, "initial": "a",
      "states": {"a": {"update": ["look()", "look_later()"], "transitions": [{"if": "now >= 1", "to": "b"}]},
                 "b": {"transitions": [{"after": "step", "to": "a"}]}}})j");
    const Entity entity = *world.spawn(machine);
    world.set_interval(entity, 4);
    run(world, 5, 0.25);
    CHECK(world.object<Probe>(entity)->now == 1);
    CHECK(world.object<Probe>(entity)->later == 1);
    CHECK(*world.time_left(entity, "b") == 1);
    CHECK(float_of(world, entity, "step") == 0.25);
  }
}

TEST_CASE("a task is stepped in the entity's turns, and a result from outside is seen in the next tick") {
  struct Hiker {
    stance::Task errand;
    int steps = 0;
  };
  stance::Registry types;
  types.add<Hiker>("Hiker").task(
      "hike", [](Hiker& hiker, const stance::Task& task) { hiker.errand = task; }, [](Hiker& hiker) { ++hiker.steps; },
      stance::local);
  for (const Driver driver : {Driver::in_order, Driver::batched}) {
    World world(types, {.driver = driver});
    const Entity entity = *world.spawn(*world.load_text(R"j({"entity": "Hiker", "initial": "a",
      "states": {"a": {"task": "hike()", "transitions": [{"on": "$done", "to": "b"}]}, "b": {}}})j"));
    world.set_interval(entity, 4);
    run(world, 6, 0.25);
    CHECK(world.object<Hiker>(entity)->steps == 2);
    world.object<Hiker>(entity)->errand.succeed();
    run(world, 1, 0.25);
    CHECK(world.in(entity, "b"));
  }
}

TEST_CASE("an interval that is set during a tick holds from the next") {
  struct Slower final : stance::Observer {
    void on_log(const stance::LogRecord& log) override { world->set_interval(log.entity, 3); }
    World* world = nullptr;
  } slower;
  World world;
  slower.world = &world;
  world.observe(slower);
  const Entity entity = *world.spawn(*world.load_text(R"({"vars": {"walked": 0.0}, "initial": "a",
    "states": {"a": {"update": ["walked += dt", {"log": "turn"}]}}})"));
  run(world, 4, 0.25);
  CHECK(world.interval(entity) == 3);
  CHECK(float_of(world, entity, "walked") == 0.5);
  run(world, 1, 0.25);
  CHECK(float_of(world, entity, "walked") == 1.25);
}

TEST_CASE("a wrong interval is refused, and a world with none has the save that it always had") {
  World world;
  const Entity entity = crowd_of(world, 1, 1).front();
  CHECK(code_of(world.set_interval(entity, 0)) == "limit");
  CHECK(code_of(world.set_interval(entity, 1001)) == "limit");
  CHECK(code_of(world.set_interval({}, 2)) == "no-such-entity");
  CHECK(world.interval({}) == 0);
  const std::string plain = *world.save_text();
  world.set_interval(entity, 1000);
  CHECK(*world.save_text() != plain);
  world.set_interval(entity, 1);
  CHECK(*world.save_text() == plain);
}

}  // namespace
}  // namespace turns_test
