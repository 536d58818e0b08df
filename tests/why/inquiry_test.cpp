#include "kit/why/inquiry.hpp"

#include <string>

#include "kit/why/rehearsal.hpp"
#include "kit/why/repeats.hpp"
#include "stance/stance.hpp"
#include "support/catch.hpp"

namespace {

using Kind = stance::why::Verdict::Kind;

struct Asked {
  explicit Asked(const std::string& definition, const stance::Registry& types = {}) : world(types) {
    const auto loaded = world.load_text(definition);
    INFO(to_string(loaded.error()));
    REQUIRE(loaded);
    entity = *world.spawn(*loaded);
  }

  stance::why::Verdict verdict(std::uint32_t transition) const {
    return stance::why::ask(world, {entity, transition, 0.1, event, with});
  }
  std::string says(std::uint32_t transition) const {
    std::string text;
    for (const stance::why::Finding& finding : verdict(transition).findings) {
      text += (text.empty() ? "" : " ") + to_sentence(world, finding);
    }
    return text;
  }

  stance::World world;
  stance::Entity entity;
  std::string event;
  stance::Values with;
};

struct Turret {
  std::int8_t ammo = 0;
  int shots = 0;
};

}  // namespace

TEST_CASE("a timer loses to one that leaves the state sooner, or at the same time") {
  Asked gun(R"({"vars": {"volleys": 2}, "initial": "firing", "states": {"fading": {}, "firing": {
    "enter": "volleys -= 1", "transitions": [
      {"after": 0.5, "if": "volleys > 0", "to": "firing"}, {"after": 0.5, "to": "fading"}, {"after": 2, "to": "fading"}]}}})");
  CHECK(gun.says(0) == "In 0.5 s it is taken.");
  CHECK(gun.says(1) == "In 0.5 s it is not taken: firing #1 -> firing leaves firing first, just as its timer is due.");
  CHECK(gun.says(2) == "In 0.5 s it is not taken: firing #1 -> firing leaves firing 1.5 s before its timer is due.");
  gun.world.tick(0.5);
  CHECK(gun.says(0) == "In 0.5 s it is not taken: volleys (0) > 0.");
  CHECK(gun.says(1) == "In 0.5 s it is taken.");
}

TEST_CASE("a timer that is far off is reached, and the answer says how") {
  const Asked slow(R"({"initial": "a", "states": {"a": {"transitions": [{"after": 5000, "to": "b"}]}, "b": {}}})");
  const stance::why::Finding found = slow.verdict(0).findings.at(0);
  CHECK(found.fate == stance::why::Fate::taken);
  CHECK(found.doubts.size() == 1);
}

TEST_CASE("a rival whose guard reads the event makes the answer depend on the event") {
  Asked asked(R"({"events": {"hit": {"damage": "int"}}, "initial": "a", "states": {"b": {}, "c": {}, "a": {
    "transitions": [{"on": "hit", "if": "event.damage > 5", "to": "b"}, {"on": "hit", "to": "c"}]}}})");
  CHECK(asked.verdict(1).kind == Kind::unknown);
  CHECK(asked.says(1) == "If hit (damage: 0) is sent now, it is taken.");
  asked.event = "hit";
  asked.with = {{"damage", 9}};
  CHECK(asked.says(1) ==
        "If hit (damage: 9) is sent now, it is not taken: a #1 -> b is above it, and takes the event.");
  asked.world.send(asked.entity, "hit", {{"damage", 2}});
  CHECK(asked.says(0) == "In the next tick it is not taken: event.damage (2) > 5.");
  CHECK(asked.verdict(1).kind == Kind::ready);
}

TEST_CASE("a transition loses to an immediate one") {
  Asked asked(R"({"vars": {"n": 0}, "events": {"go": {}}, "initial": "a", "states": {"b": {}, "c": {}, "a": {
    "transitions": [{"to": "b"}, {"on": "go", "to": "b"}, {"immediate": true, "if": "n > 0", "to": "c"}]}}})");
  CHECK(asked.says(0) == "In the next tick it is taken.");
  asked.world.set(asked.entity, "n", 1);
  CHECK(asked.says(0) == "In the next tick it is not taken: a #3 -> c leaves a before it is tried.");
  CHECK(asked.says(1) == "If go is sent now, it is not taken: a #3 -> c leaves a first.");
}

TEST_CASE("a transition for several events gets an answer for each") {
  const Asked asked(R"({"events": {"hit": {}, "stun": {}}, "initial": "a", "states": {"b": {}, "c": {}, "a": {
    "transitions": [{"on": "stun", "to": "b"}, {"on": ["hit", "stun"], "to": "c"}]}}})");
  CHECK(asked.verdict(1).kind == Kind::unknown);
  CHECK(asked.says(1) ==
        "If hit is sent now, it is taken. "
        "If stun is sent now, it is not taken: a #1 -> b is above it, and takes the event.");
}

TEST_CASE("a transition loses to another region, to an inner state, and to a defer") {
  const Asked asked(R"({"events": {"go": {}, "wait": {}}, "initial": "both", "states": {"x": {}, "y": {}, "both": {
    "transitions": [{"on": "go", "to": "y"}, {"on": "wait", "to": "y"}],
    "regions": [{"name": "arms", "defer": "wait", "transitions": [{"on": "go", "to": "x"}]},
                {"name": "legs", "transitions": [{"on": "go", "to": "y"}]}]}}})");
  CHECK(asked.says(0) ==
        "If go is sent now, it is not taken: both.arms #1 -> x is in an inner state, and takes the event.");
  CHECK(asked.says(1) == "If wait is sent now, it is not taken: an active state defers wait.");
  CHECK(asked.says(2) == "If go is sent now, it is taken.");
  CHECK(asked.verdict(3).findings.at(0).rival == 2);
}

TEST_CASE("an external transition does not hold, and is skipped below one that does") {
  Asked asked(R"({"vars": {"stays": false}, "regions": [
    {"name": "arms", "initial": "ready", "states": {"ready": {}},
     "transitions": [{"if": "stays", "to": "stand"}, {"to": "ready", "external": true}]},
    {"name": "legs", "initial": "stand", "states": {"stand": {}}}]})");
  CHECK(asked.says(1) == "In the next tick it is taken.");
  asked.world.set(asked.entity, "stays", true);
  CHECK(asked.says(0) == "In the next tick it holds: its targets are already active.");
  CHECK(asked.verdict(1).kind == Kind::blocked);
  CHECK(asked.verdict(1).findings.at(0).rival == 0);
}

TEST_CASE("computed values are opened, also another entity's, and a negated value says whose it is") {
  Asked asked(R"({"name": "m", "vars": {"health": 0, "a": {"type": "ref<m>"}}, "computed": {"dead": "health <= 0"},
    "global": {"transitions": [{"if": "!a.dead"}]}})");
  asked.world.set(asked.entity, "a",
                  *asked.world.spawn(asked.world.machine_of(asked.entity), {.set = {{"health", -4}}}));
  CHECK(asked.says(0) ==
        "In the next tick it is not taken: !a.dead (a.dead is true), where a.dead is health (-4) <= 0.");
}

TEST_CASE("asking calls no action and writes no field, and says what it has left out") {
  stance::Registry types;
  types.add<Turret>("Turret").field<&Turret::ammo>("ammo").action("shoot", [](Turret& turret) { ++turret.shots; });
  types.action(
      "beep", [] { FAIL("it was called"); }, stance::cosmetic);
  Asked asked(R"json({"entity": "Turret",
    "global": {"update": ["ammo += 500", "beep()", "shoot()"], "transitions": [{"if": "ammo == 127"}]}})json",
              types);
  const stance::why::Finding found = asked.verdict(0).findings.at(0);
  CHECK(found.fate == stance::why::Fate::taken);
  CHECK(found.doubts == std::vector<std::string>{"The game's shoot() is not called."});
  CHECK(asked.world.object<Turret>(asked.entity)->shots == 0);
  CHECK(asked.world.object<Turret>(asked.entity)->ammo == 0);
}

TEST_CASE("in a crowd, the entities that it names are run with it, and a count is not trusted") {
  Asked asked(R"json({"name": "m", "vars": {"n": 0, "pal": {"type": "ref<m>"}},
    "global": {"transitions": [{"if": "pal != none && pal.n == 7"}, {"after": 0, "if": "count(m) > 5"}]}})json");
  stance::Entity last;
  for (std::size_t made = 0; made < stance::why::Rehearsal::most_entities; ++made) {
    last = *asked.world.spawn(asked.world.machine_of(asked.entity));
  }
  asked.world.set(last, "n", 7);
  asked.world.set(asked.entity, "pal", last);
  CHECK(asked.says(0) == "In the next tick it is taken.");
  CHECK(asked.verdict(1).kind == Kind::unknown);
}

TEST_CASE("a reason is news when it changes, but not while a fraction drifts") {
  stance::why::Repeats repeats;
  std::string told;
  for (const char* text : {"n (1)", "n (1)", "n (2)", "n (3)", "t (0.5)", "t (0.75)", "t (1)", "t (1.25)", "t (1.25)",
                           "t (-2.5)", "u (-2.5)"}) {
    told += repeats.is_news("a #1", text) ? text : "";
  }
  CHECK(told == "n (1)n (2)n (3)t (0.5)t (0.75)t (-2.5)u (-2.5)");
}
