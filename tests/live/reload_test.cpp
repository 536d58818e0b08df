// What only C++ can see of a reload, and the watcher. The rules themselves are in rules/.
#include <map>

#include "live/camp.hpp"
#include "live/support.hpp"
#include "support/random_machines.hpp"

namespace {

using live_support::code_of;
using stance::World;

constexpr const char* old_door = R"({
  "name": "door", "vars": {"b": 1, "gone": 0, "z": 1}, "events": {"knock": {}, "ring": {}}, "initial": "shut",
  "global": {"transitions": [{"after": 5}, {"every": 9}]}, "states": {"shut": {}, "wide": {}}})";
constexpr const char* new_door = R"({
  "name": "door", "vars": {"a": 0, "b": 0, "z": ""}, "events": {"ring": {}}, "initial": "ajar",
  "global": {"transitions": [{"after": 6}, {"on": "ring", "to": "wide"}]}, "states": {"ajar": {}, "wide": {}}})";

struct Reloads final : stance::Observer {
  void on_reload(const stance::ReloadReport& report) override { texts.push_back(to_string(report)); }
  std::vector<std::string> texts;
};

struct Lever {};

/// Files in memory, and a watcher that reads them at every poll.
class Desk {
 public:
  std::map<std::string, std::string> files = {
      {"lamp.json", R"({"extends": "base.json", "constants": {"k": 1}})"},
      {"base.json", R"({"constants": {"b": 1}, "initial": "on", "states": {"on": {"include": "part.json"}}})"},
      {"part.json", "{}"},
      {"fan.json", R"({"events": {"e": {}}, "constants": {"k": 1}})"}};
  World world{{}, {.loader = [this](const std::string& path) -> stance::Result<std::string> {
                return files.contains(path) ? stance::Result<std::string>(files[path])
                                            : stance::core::refusal("missing-file", "there is no such file");
              }}};
  stance::Watcher watcher{world, {.interval = std::chrono::milliseconds(0)}};

  Desk() { *world.load_all({"lamp.json", "fan.json"}); }

  /// The machines of each reload, or the code of its error.
  std::string poll(int times) {
    std::string told;
    for (; times > 0; --times) {
      if (const auto news = watcher.poll()) {
        told += "[" + code_of(*news);
        for (const std::string& machine : *news ? (*news)->machines : std::vector<std::string>()) {
          told += " " + machine;
        }
        told += "]";
      }
    }
    return told;
  }

  std::int64_t constant(const char* name) const { return world.constant(*world.machine("lamp"), name)->as_int(); }
};

}  // namespace

TEST_CASE("a reload reports what it did, and handles stay valid") {
  World world;
  const stance::Machine door = *world.load_text(old_door);
  const stance::Entity entity = *world.spawn(door, {.set = {{"b", 7}}});
  *world.spawn(door);
  const stance::VarId b = *world.var_id(door, "b");
  const stance::VarId gone = *world.var_id(door, "gone");
  const stance::StateId wide = *world.state_id(door, "wide");
  const stance::EventId ring = *world.event_id("ring");
  world.send(entity, "knock");

  CHECK(to_string(*world.reload_text(new_door)) ==
        "reloaded 'door': 2 entities carry on\n"
        "  door: left state 'shut' (2)\n"
        "  door: reset var 'a' (2)\n"
        "  door: reset var 'z' (2)\n"
        "  door: dropped var 'gone' (2)\n"
        "  door: dropped timer 'every 9' of 'global' (2)\n"
        "  door: retimed timer 'after 6' of 'global' (2)\n"
        "  door: dropped event 'knock' (1)\n"
        "  door: entered state 'ajar' (2)\n");
  CHECK(world.get(entity, b)->as_int() == 7);
  CHECK(code_of(world.get(entity, gone)) == "unknown-name");
  world.dispatch(entity, ring);
  CHECK(world.in(entity, wide));
}

TEST_CASE("a reload with any error changes nothing") {
  World world(camp::types());
  camp::load(world);
  camp::play(world);
  const std::string before = *world.save_text();
  CHECK_FALSE(world.reload_text("{"));
  CHECK(code_of(world.reload_text(R"({"name": "scout"})")) == "entity-changed");
  CHECK(code_of(world.reload_text(R"({"name": "spark", "vars": {"cold": 0}})")) == "unknown-name");
  CHECK(code_of(world.reload_text(old_door)) == "unknown-machine");
  CHECK(*world.save_text() == before);
}

TEST_CASE("from an action a reload waits for the end of the tick, and a save or restore is refused") {
  stance::Registry types;
  types.add<Lever>("Lever").action("pull", [](stance::Context& context) {
    World& world = context.world();
    CHECK_FALSE(world.reload_text("{"));
    CHECK(world.reload_text(new_door)->queued);
    CHECK(world.in(world.find("it"), "shut"));
    CHECK(code_of(world.save_text()) == "re-entrant");
    CHECK(code_of(world.restore_text("")) == "re-entrant");
  });
  World world(types);
  *world.spawn(*world.load_text(old_door), {.name = "it"});
  *world.spawn(*world.load_text(R"j({"entity": "Lever", "global": {"update": "pull()"}})j"));
  Reloads reloads;
  world.observe(reloads);
  world.tick(1);
  CHECK(world.in(world.find("it"), "ajar"));
  CHECK(reloads.texts.size() == 1);
}

TEST_CASE("what C++ asks in an exit action of a reload is carried out under the new definition") {
  stance::Registry types;
  types.add<Lever>("Lever").action("pull", [](stance::Context& context) {
    World& world = context.world();
    world.change_state(context.self(), "y");
    world.dispatch(context.self(), "gone");
    world.dispatch(context.self(), "ring");
    world.detach(world.find("doomed"));
  });
  World world(types);
  const stance::Machine machine = *world.load_text(R"j({"entity": "Lever", "events": {"gone": {}, "ring": {}},
    "initial": "x", "states": {"x": {"exit": "pull()"}, "y": {}}})j");
  const stance::Entity entity = *world.spawn(machine);
  *world.spawn(machine, {.name = "doomed"});
  *world.reload_text(R"({"entity": "Lever", "events": {"ring": {}}, "initial": "a",
    "states": {"a": {}, "b": {}, "c": {}, "y": {"transitions": [{"on": "ring", "to": "c"}]}}})");
  CHECK(world.current_state(entity) == "c");
  CHECK(world.count(machine) == 1);
}

TEST_CASE("reloads that keep causing reloads are cut off") {
  struct Again final : stance::Observer {
    explicit Again(World& reloaded) : world(reloaded) {}
    void on_reload(const stance::ReloadReport& /*report*/) override { code = code_of(world.reload_text("{}")); }

    World& world;
    std::string code;
  };
  World world;
  *world.load_text("{}");
  Again again(world);
  world.observe(again);
  *world.reload_text("{}");
  CHECK(again.code == "limit");
}

TEST_CASE("an observer of one entity goes on hearing it after a reload") {
  World world;
  const stance::Machine door = *world.load_text(old_door);
  *world.spawn(door);
  support::Transcript transcript(world);
  world.observe(transcript, {.only = *world.spawn(door)});
  *world.reload_text(new_door);
  CHECK(transcript.lines == std::vector<std::string>{"0 door#2 exit shut", "0 door#2 enter ajar"});
}

TEST_CASE("the watcher copes with how editors save") {
  Desk desk;
  const std::string edit = R"({"extends": "base.json", "constants": {"k": 2}})";
  CHECK(desk.poll(3).empty());

  SECTION("truncate, then write in parts") {
    desk.files["lamp.json"] = "";
    CHECK(desk.poll(5).empty());
    desk.files["lamp.json"] = edit.substr(0, 20);
    CHECK(desk.poll(1).empty());
  }
  SECTION("gone for a moment") {
    desk.files.erase("lamp.json");
    CHECK(desk.poll(5).empty());
  }
  SECTION("gone for long") {
    desk.files.erase("lamp.json");
    CHECK(desk.poll(30) == "[missing-file]");
  }
  SECTION("two saves of the same size") {
    desk.files["lamp.json"] = camp::edited(edit, "2", "3");
    CHECK(desk.poll(2) == "[ lamp]");
  }
  SECTION("a broken edit is told once, and the last good version runs on") {
    desk.files["lamp.json"] = camp::edited(edit, "constants", "constant");
    CHECK(desk.poll(30) == "[unknown-key]");
    CHECK(desk.watcher.error().diagnostics.size() == 1);
    CHECK(desk.constant("k") == 1);
  }
  desk.files["lamp.json"] = "\xEF\xBB\xBF" + edit;
  CHECK(desk.poll(30) == "[ lamp]");
  CHECK(desk.constant("k") == 2);
  CHECK(desk.watcher.error().diagnostics.empty());
}

TEST_CASE("the watcher follows every file of every machine") {
  Desk desk;
  SECTION("extended and included ones") {
    desk.files["base.json"] = camp::edited(desk.files["base.json"], "1", "5");
    CHECK(desk.poll(3) == "[ lamp]");
    CHECK(desk.constant("b") == 5);
    desk.files["part.json"] = R"({"final": true})";
    CHECK(desk.poll(3) == "[ lamp]");
  }
  SECTION("one that only a broken edit names") {
    desk.files["part.json"] = R"({"include": "new.json"})";
    CHECK(desk.poll(30) == "[missing-file]");
    desk.files["new.json"] = R"({"final": true})";
    CHECK(desk.poll(3) == "[ lamp]");
  }
  SECTION("two that are sound only together") {
    desk.files["lamp.json"] = R"({"events": {"e": {"n": "int"}}})";
    CHECK(desk.poll(3).size() > 2);
    CHECK(!desk.watcher.error().diagnostics.empty());
    desk.files["fan.json"] = desk.files["lamp.json"];
    CHECK(desk.poll(3) == "[ lamp fan]");
  }
  SECTION("a broken edit that is undone") {
    desk.files["part.json"] = "[]";
    CHECK(desk.poll(3).size() > 2);
    desk.files["part.json"] = "{}";
    CHECK(desk.poll(3) == "[]");
    CHECK(desk.watcher.error().diagnostics.empty());
  }
}
