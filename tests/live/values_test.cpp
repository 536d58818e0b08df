// Vectors, lists, tables and timer vars in saves, the hash, reloads, recordings and manifests.
#include <map>
#include <regex>

#include "kit/manifest/manifest.hpp"
#include "kit/replay/replay.hpp"
#include "live/camp.hpp"
#include "live/caravan.hpp"
#include "live/support.hpp"
#include "record/manifest_writer.hpp"
#include "support/random_machines.hpp"

namespace {

using camp::edited;
using live_support::code_of;
using live_support::errors_of;
using live_support::fixture;
using live_support::no_errors;
using stance::Entity;
using stance::Value;
using stance::World;

/// Ends with a message, a deferred event, a paused timer var, and a ref in a list to an entity that is gone.
void play_caravan(World& world) {
  using caravan::Point;
  const stance::Machine machine = *world.machine("camel");
  const Entity lost = *world.spawn(machine);
  const Entity ada = *world.spawn(machine, {.name = "ada", .set = {{"place", Point{3, 0}}}});
  const Entity bo = *world.spawn(machine, {.name = "bo", .set = {{"friends", std::array{ada, lost}}}});
  caravan::run(world, 6);
  world.despawn(lost);
  world.object<caravan::Camel>(bo)->tracks.push_back({-1, 0.1F});
  REQUIRE(world.set(ada, "heard", std::array{"\xFF", ""}));
  REQUIRE(world.set(ada, "route", Value::list({Value::list({1, 2.5}), Value::vec2(0, -1)})));
  REQUIRE(world.set(ada, "thirst", 1.0 / 3));
  REQUIRE(world.pause(ada, true));
  caravan::run(world, 4);
  const stance::Values news{{"at", Point{7, 8}}, {"words", std::array{"a", "b"}}, {"wares", std::array{"salt"}}};
  REQUIRE(world.send(bo, "news", news, 2));
  REQUIRE(world.dispatch(bo, "news", news));
  caravan::run(world, 1);
}

World played_caravan(stance::WorldOptions options = {}) {
  World world = caravan::empty(std::move(options));
  play_caravan(world);
  return world;
}

void go_on(World& world) {
  world.pause(world.find("ada"), false);
  caravan::run(world, 50);
}

void require_same_replay(const std::string& path, const World& world, const support::Transcript& transcript) {
  const auto replay = stance::replay::Replay::open(path);
  REQUIRE(errors_of(replay) == no_errors);
  support::Transcript replayed((*replay)->world());
  (*replay)->world().observe(replayed, {.why = true});
  while (!(*replay)->done()) {
    REQUIRE(errors_of((*replay)->tick()) == no_errors);
  }
  CHECK(replayed.lines == transcript.lines);
  for (const Entity entity : world.entities(world.machines().front())) {
    for (const stance::NamedValue& each : world.values(entity)) {
      CAPTURE(each.name);
      // A replay knows a property only in the tick that asks for it.
      CHECK((each.name == "meals" || *(*replay)->world().get(entity, each.name) == each.value));
    }
  }
}

stance::Result<std::shared_ptr<const stance::core::Types>> read_manifest(const std::string& text) {
  return stance::manifest::read_manifest((*stance::syntax::parse_json(text, "types.json"))->root);
}

Value ints(std::size_t count) { return std::vector<int>(count, 1); }

constexpr const char* hoard =
    R"j({"name": "hoard", "vars": {"xs": {"type": "list<int>", "value": [1, 2]}, "grows": false},
  "events": {"gift": {"xs": "list<int>"}, "breed": {}},
  "global": {"update": {"if": "grows", "then": "xs = range(size(xs) + 1)"},
             "transitions": [{"on": "breed", "do": {"spawn": "hoard", "with": {"xs": [1, 2, 3]}}}]}})j";

}  // namespace

TEST_CASE("a save with the richer values goes on like its run, and so does the one of version 1") {
  World original = played_caravan({.driver = GENERATE(stance::Driver::in_order, stance::Driver::batched)});
  const std::string save =
      GENERATE(true, false) ? *original.save_text() : *stance::core::read_file(fixture("values_1.save"));
  World restored = caravan::empty();
  const auto report = restored.restore_text(save);
  REQUIRE(errors_of(report) == no_errors);
  CHECK(report->machines.empty());
  CHECK(restored.hash() == original.hash());
  CHECK(restored.object<caravan::Camel>(restored.find("bo"))->brands.front() == ~std::uint64_t{0});
  CHECK(restored.get(restored.find("ada"), "thirst")->as_float() == 1.0 / 3);
  go_on(original);
  go_on(restored);
  CHECK(*restored.save_text() == *original.save_text());
  CHECK(original.fault_count() + restored.fault_count() == 0);
}

TEST_CASE("the hash counts what vectors, lists and timer vars hold") {
  CHECK(played_caravan().hash() == 0x13FA'BFD0'AF3B'EA92U);
  const stance::Values changes{{"goal", Value::vec2(4, 1)},
                               {"sky", Value::vec3(0, 0, 0)},
                               {"thirst", 1.0 / 3 + 1.0 / 705'600'000},
                               {"heard", std::array{"", "\xFF"}},
                               {"odds", std::array{true, false}},
                               {"route", std::array{Value::vec2(1, 2.5), Value::vec2(0, 1)}},
                               {"names", Value::list({})},
                               {"coat", Value::vec3(0.5, 0.25, 9)},
                               {"meals", std::array{5}}};
  World world = played_caravan();
  const Entity ada = world.find("ada");
  const std::uint64_t hash = world.hash();
  for (const stance::NamedValue& change : changes) {
    CAPTURE(change.name);
    const Value before = *world.get(ada, change.name);
    REQUIRE(world.set(ada, change.name, change.value));
    CHECK(world.hash() != hash);
    REQUIRE(world.set(ada, change.name, before));
    CHECK(world.hash() == hash);
  }
}

TEST_CASE("a long timer var keeps every flick through a save and a reload") {
  const std::string definition = R"({"name": "m", "vars": {"t": {"type": "timer", "value": 1e9}}})";
  World world;
  *world.spawn(*world.load_text(definition));
  world.tick(1.0 / 705'600'000);
  *world.restore_text(*world.save_text());
  *world.reload_text(edited(definition, "1e9", "5"));
  CHECK(world.save_text()->find(R"("t": 705599999999999999)") != std::string::npos);
}

TEST_CASE("a rewind brings back lists that were changed in place, and swept") {
  World world = played_caravan();
  World untouched = played_caravan();
  stance::Snapshot snapshot;
  REQUIRE(world.capture(snapshot));
  for (int round = 0; round < 2; ++round) {
    go_on(world);
    for (int number = 0; number < 3000; ++number) {
      REQUIRE(world.set(world.find("bo"), "heard", std::array{std::to_string(number)}));
    }
    REQUIRE(world.rewind(snapshot));
    CHECK(*world.save_text() == *untouched.save_text());
  }
  go_on(world);
  go_on(untouched);
  CHECK(world.hash() == untouched.hash());
}

TEST_CASE("a damaged vector, list or timer var in a save is refused with its cause") {
  World world;
  const Entity other = *world.spawn(*world.load_text(R"({"name": "other"})"));
  const Entity it =
      *world.spawn(*world.load_text(R"({"name": "m", "enums": {"e": ["a"]}, "events": {"go": {"f": "float"}},
    "vars": {"v": {"type": "vec2", "value": [1, 2]}, "t": {"type": "timer", "value": 1}, "rs": {"type": "list<ref<m>>"},
             "vs": {"type": "list<vec3>", "value": [[3, 4, 5]]}, "es": {"type": "list<e>", "value": ["a"]}}})"));
  REQUIRE(world.set(it, "rs", std::array{it}));
  REQUIRE(other.index == 0);
  const std::string save = *world.save_text();
  const std::uint64_t hash = world.hash();
  for (const auto& [from, to, cause] :
       std::vector<std::array<const char*, 3>>{{"[1.0, 2.0]", "[1]", "expected two numbers"},
                                               {"[1.0, 2.0]", "7", "expected two numbers"},
                                               {"[1.0, 2.0]", R"([1, "inf"])", "not finite"},
                                               {"[[3.0, 4.0, 5.0]]", "[3, 4, 5]", "expected three numbers"},
                                               {"[[3.0, 4.0, 5.0]]", R"([[3, 4, "nan"]])", "not finite"},
                                               {"[[3.0, 4.0, 5.0]]", "null", "expected an array"},
                                               {R"(["a"])", R"(["b"])", "not a member"},
                                               {R"("rs": ["1:1"])", R"("rs": ["0:1"])", "another machine"},
                                               {R"("rs": ["1:1"])", R"("rs": ["9:1"])", "never had"},
                                               {"705600000", "-1", "whole number from 0"},
                                               {"705600000", "705600000000000001", "whole number from 0"},
                                               {"list<vec3>", "list<list<vec3>>", "not a type"},
                                               {"list<vec3>", "list<timer>", "only a var"},
                                               {R"("f": "float")", R"("f": "timer")", "only a var"}}) {
    const auto refused = world.restore_text(edited(save, from, to));
    INFO(to << ": " << errors_of(refused) << save);
    CHECK(code_of(refused) == "damaged-save");
    CHECK(errors_of(refused).find(cause) != std::string::npos);
    CHECK(world.hash() == hash);
  }
}

TEST_CASE("a save with any of its types replaced is refused, or is a world that runs") {
  World world = played_caravan();
  const std::string save = *world.save_text();
  const std::regex type(R"re("(list<[^"]*|vec.|timer|int)")re");
  std::size_t loaded = 0;
  for (std::sregex_iterator found(save.begin(), save.end(), type); found != std::sregex_iterator(); ++found) {
    for (const char* wrong : {"vec2", "timer", "string", "list<int>", "list<float>", "list<ref>", "list<vec3>"}) {
      std::string changed = save;
      changed.replace(static_cast<std::size_t>(found->position(1)), static_cast<std::size_t>(found->length(1)), wrong);
      if (world.restore_text(changed)) {
        ++loaded;
        caravan::run(world, 2);
        REQUIRE(errors_of(world.restore_text(*world.save_text())) == no_errors);
      }
    }
  }
  CHECK(loaded > 10);
}

TEST_CASE("a save tells the built-in types from enums that have their names") {
  const auto load = [](World& world) {
    *world.load_text(R"({"name": "own", "enums": {"timer": ["egg", "sand"], "vec2": ["up", "down"]},
      "vars": {"t": {"type": "timer"}, "vs": {"type": "list<vec2>"}}})");
    *world.load_text(R"({"name": "plain", "vars": {"t": {"type": "timer"}, "vs": {"type": "list<vec2>"}}})");
  };
  World world;
  World restored;
  load(world);
  load(restored);
  const Entity own = *world.spawn(*world.machine("own"), {.set = {{"t", "sand"}, {"vs", std::array{"down"}}}});
  const Entity plain =
      *world.spawn(*world.machine("plain"), {.set = {{"t", 2}, {"vs", std::array{Value::vec2(1, 2)}}}});
  REQUIRE(errors_of(restored.restore_text(*world.save_text())) == no_errors);
  CHECK(restored.values(own) == world.values(own));
  CHECK(restored.values(plain) == world.values(plain));
}

TEST_CASE("a reload reports the lists that it resets and the timers that a table retimes") {
  const std::string before = R"j({"name": "m", "enums": {"e": ["a", "b"]}, "events": {"go": {"es": "list<e>"}},
    "tables": {"t": {"columns": {"s": "float"}, "rows": [{"s": 5}]}, "unread": {"columns": {}, "rows": []}},
    "vars": {"es": {"type": "list<e>"}, "v": {"type": "vec2"}},
    "global": {"transitions": [{"after": "t[0].s"}, {"every": 3}]}})j";
  World world;
  const stance::Machine machine = *world.load_text(before);
  *world.spawn(machine, {.set = {{"es", std::array{"a"}}}});
  world.send(*world.spawn(machine, {.set = {{"es", std::array{"a", "b"}}}}), "go", {{"es", std::array{"b"}}});
  const std::string after = edited(edited(edited(before, R"("a", "b")", R"("c", "a")"), "vec2", "vec3"), ": 5", ": 6");
  CHECK(to_string(*world.reload_text(after)) ==
        "reloaded 'm': 2 entities carry on\n"
        "  m: reset var 'es' (1)\n"
        "  m: reset var 'v' (2)\n"
        "  m: retimed timer 'after t[0].s' of 'global' (2)\n"
        "  m: dropped event 'go' (1)\n");
  CHECK(world.reload_text(edited(after, R"("rows": [])", R"("rows": [{}])"))->changes.empty());
}

TEST_CASE("a file of rows is watched, and its edits are recorded") {
  const live_support::Scratch scratch;
  std::map<std::string, std::string> files{{"camel.json", caravan::camel}, {"legs.json", caravan::legs}};
  World world(caravan::types(), {.loader = [&](const std::string& path) { return files.at(path); }});
  const stance::Machine machine = *world.load("camel.json");
  support::Transcript transcript(world);
  world.observe(transcript);
  stance::Recorder recorder = *stance::Recorder::start(world, scratch / "run.replay");
  stance::Watcher watcher(world, {.interval = std::chrono::milliseconds(0)});
  play_caravan(world);
  const std::string save = *world.save_text();

  files["legs.json"] = edited(caravan::legs, "0.75", "\"long\"");
  CHECK_FALSE(watcher.poll());
  CHECK(watcher.poll()->error().diagnostics.at(0).file == "legs.json");
  files["legs.json"] = edited(caravan::legs, "0.75", "8");
  CHECK_FALSE(watcher.poll());
  CHECK((*watcher.poll())->machines == std::vector<std::string>{"camel"});
  CHECK(world.table(machine, "legs")->at(0).at(1) == stance::NamedValue{"rest", 8.0});
  CHECK(world.restore_text(save)->machines == std::vector<std::string>{"camel"});
  go_on(world);
  REQUIRE(recorder.finish());
  require_same_replay(scratch / "run.replay", world, transcript);
}

TEST_CASE("a recording with the richer values plays like its run, and so does the one of version 1") {
  const live_support::Scratch scratch;
  World world = caravan::empty();
  support::Transcript transcript(world);
  world.observe(transcript);
  stance::Recorder recorder = *stance::Recorder::start(world, scratch / "run.replay");
  play_caravan(world);
  go_on(world);
  REQUIRE(recorder.finish());
  require_same_replay(scratch / "run.replay", world, transcript);
  require_same_replay(fixture("values_1.replay"), world, transcript);
}

TEST_CASE("a manifest with vectors and lists stands in for its types, and so does the one of version 1") {
  const std::string text = GENERATE(true, false)
                               ? *stance::record::write_manifest(stance::core::freeze(caravan::types()))
                               : *stance::core::read_file(fixture("values_1.types"));
  const auto types = read_manifest(text);
  REQUIRE(errors_of(types) == no_errors);
  const auto loader = [](const std::string& path) -> stance::Result<std::string> {
    return std::string(path == "legs.json" ? caravan::legs : caravan::camel);
  };
  World world(stance::core::registry_of(*types), {.loader = loader});
  const Entity it = *world.spawn(*world.load("camel.json"), {.start = false});
  World real = caravan::empty();
  for (const stance::NamedValue& each : real.values(*real.spawn(*real.machine("camel"), {.start = false}))) {
    CAPTURE(each.name);
    CHECK(*world.get(it, each.name) == each.value);
  }
  REQUIRE(world.set(it, "tracks", std::array{Value::vec2(0.1, 1)}));
  CHECK(*world.get(it, "tracks") == Value(std::array{caravan::Point{0.1F, 1}}));
  CHECK_FALSE(world.set(it, "place", Value::vec2(1e300, 0)));
  REQUIRE(world.set(it, "near", std::array{it}));
  REQUIRE(world.set(it, "shade", Value::vec2(5, 6)));
  caravan::run(world, 16);
  CHECK(*world.get(it, "route") == Value::list({Value::vec2(5, 6)}));
  CHECK(world.fault_count() == 0);
}

TEST_CASE("a manifest refuses a vector or a list that does not fit its type") {
  const auto code_for = [](const std::string& field) {
    return code_of(read_manifest(R"({"stance_types": 1, "enums": [{"name": "vec3", "members": ["up"]}],
      "types": [{"name": "T", "fields": [{"name": "f", )" +
                                 field + "}]}]}"));
  };
  CHECK(code_for(R"("type": "list<vec2>", "storage": "f32", "value": [[1, "inf"]])").empty());
  CHECK(code_for(R"("type": "vec3", "value": "up")").empty());
  CHECK(code_for(R"("type": "list<built-in vec3>", "value": [[1, 2, 3]])").empty());
  CHECK(code_for(R"("type": "vec2", "value": [1, 2, 3])") == "type-mismatch");
  CHECK(code_for(R"("type": "list<int>", "value": 1)") == "type-mismatch");
  CHECK(code_for(R"("type": "list<int>", "value": [[1]])") == "type-mismatch");
  CHECK(code_for(R"("type": "int", "value": [1])") == "type-mismatch");
  CHECK(code_for(R"("type": "vec2", "storage": "i8")") == "type-mismatch");
  CHECK(code_for(R"("type": "list<list<int>>")") == "unknown-type");
  CHECK(code_for(R"("type": "timer")") == "unknown-type");
}

TEST_CASE("every call of the host's keeps to the limit on items, in a replay too") {
  const live_support::Scratch scratch;
  World world({}, {.max_list_items = 10});
  const stance::Machine machine = *world.load_text(hoard);
  support::Transcript transcript(world);
  world.observe(transcript);
  stance::Recorder recorder = *stance::Recorder::start(world, scratch / "run.replay");

  CHECK(code_of(world.spawn(machine, {.set = {{"xs", ints(11)}}})) == "limit");
  const Entity it = *world.spawn(machine, {.set = {{"xs", ints(9)}}});
  CHECK(code_of(world.spawn(machine)) == "limit");
  const Entity small = *world.spawn(machine, {.set = {{"xs", ints(1)}}});
  CHECK(code_of(world.set(it, "xs", ints(10))) == "limit");
  CHECK(code_of(world.send(it, "gift", {{"xs", ints(1)}})) == "limit");
  CHECK(code_of(world.dispatch(it, "gift", {{"xs", ints(1)}})) == "limit");
  CHECK(code_of(world.reload_text(edited(hoard, R"("grows": false)",
                                         R"("grows": false, "ys": {"type": "list<int>", "value": [1]})"))) == "limit");
  CHECK(world.reload_text(edited(hoard, "[1, 2]}", "[1, 2, 3, 4, 5, 6, 7]}")));
  CHECK(world.reload_text(hoard));

  // What has been removed or delivered, or was never sent, takes no room.
  world.despawn(small);
  REQUIRE(world.set(it, "xs", ints(0)));
  CHECK(code_of(world.send(small, "gift", {{"xs", ints(10)}})) == "no-such-entity");
  CHECK(world.send(it, "gift", {{"xs", ints(4)}}, 1));
  world.tick(1);
  REQUIRE(world.set(it, "grows", true));
  const std::uint64_t faults = world.fault_count();
  caravan::run(world, 10);
  CHECK(world.fault_count() == faults);
  world.tick(1);
  CHECK(world.fault_count() == faults + 1);
  REQUIRE(recorder.finish());
  require_same_replay(scratch / "run.replay", world, transcript);
}

TEST_CASE("a world opens what it saved when it was full of items, and a smaller one refuses that") {
  World world({}, {.max_list_items = 10});
  const Entity it = *world.spawn(*world.load_text(hoard));
  REQUIRE(world.send(it, "gift", {{"xs", ints(5)}}, 5));
  REQUIRE(world.dispatch(it, "breed"));
  REQUIRE(world.fault_count() == 0);
  const std::string save = *world.save_text();
  stance::Snapshot snapshot;
  REQUIRE(world.capture(snapshot));
  for (const bool rewinds : {true, false}) {
    caravan::run(world, 30);
    REQUIRE((rewinds ? errors_of(world.rewind(snapshot)) : errors_of(world.restore_text(save))) == no_errors);
    CHECK(code_of(world.set(it, "xs", ints(3))) == "limit");
  }
  World smaller({}, {.max_list_items = 9});
  *smaller.load_text(hoard);
  CHECK(code_of(smaller.restore_text(save)) == "limit");
}
