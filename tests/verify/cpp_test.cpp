// Machines over C++ types: fields count as vars, and functions and properties leave nothing proved.
#include <memory>
#include <string>
#include <vector>

#include "core/source.hpp"
#include "kit/verify/verify.hpp"
#include "support/catch.hpp"

namespace {

using stance::verify::Verdict;

struct Point {
  float x = 0;
  float y = 0;
};

struct Tank {
  std::int8_t level = 0;
  float heat = 1;
  std::string label;
  Point at = {1, 0};
  std::vector<int> marks;
  int unseen = 0;
};

stance::verify::Findings verify_tank(const std::string& update, const std::string& invariant) {
  stance::Registry types;
  types.add_vector<Point>();
  types.add<Tank>("Tank")
      .field<&Tank::level>("level")
      .field<&Tank::level>("depth")
      .field<&Tank::heat>("heat")
      .field<&Tank::label>("label")
      .field<&Tank::at>("at")
      .field<&Tank::at>("spot")
      .field<&Tank::marks>("marks")
      .query("is_full", [](const Tank& tank) { return tank.level > 4; })
      .property("twice", [](const Tank& tank) { return tank.level * 2; })
      .action("fill", [](Tank& tank) { tank.level = static_cast<std::int8_t>((tank.level + 1) % 5); })
      .action("creep", [](Tank& tank) { tank.level = ++tank.unseen > 3 ? 1 : 0; });
  const std::string text =
      R"({"entity": "Tank", "invariants": [")" + invariant + R"("], "global": {"update": )" + update + "}}";
  return *stance::verify::verify(
      types, "tank.json", {.loader = [&](const std::string& /*path*/) { return stance::Result<std::string>(text); }});
}

Verdict verdict_on(const std::string& update, const std::string& invariant) {
  return verify_tank(update, invariant).invariants.front().verdict;
}

}  // namespace

TEST_CASE("a task of the game's proves nothing, and each of its starts in the search is cancelled or ended") {
  int alive = 0;
  struct Job {
    std::shared_ptr<int> counted;
  };
  stance::Registry types;
  types.add<Tank>("Tank").task<Job>("drain", [&](Tank& /*tank*/, stance::Task /*task*/, Job& job, int amount) {
    CHECK(amount == 3);
    job.counted = {&++alive, [](int* count) { --*count; }};
  });
  const std::string text =
      R"x({"entity": "Tank", "vars": {"n": 3}, "invariants": ["n == 3", "!in(dry)"], "initial": "wet",
    "states": {"wet": {"task": "drain(n)", "transitions": [{"on": "$done", "to": "dry"}]}, "dry": {}}})x";
  const auto findings = *stance::verify::verify(
      types, "tank.json", {.loader = [&](const std::string& /*path*/) { return stance::Result<std::string>(text); }});
  CHECK(findings.invariants.at(0).verdict == Verdict::unknown);
  CHECK(findings.invariants.at(1).verdict == Verdict::violated);
  CHECK(alive == 0);
}

TEST_CASE("fields count as vars") {
  CHECK(verdict_on(R"(["level += 1", "heat += 0.5"])", "level > 0") == Verdict::proved);
  CHECK(verify_tank(R"("level += 1")", "depth < 100").invariants.front().run.ticks == 100);
  CHECK(verify_tank(R"("label = label == 'a' ? 'b' : 'a'")", "label != 'b'").invariants.front().run.ticks == 2);
}

TEST_CASE("so do fields that are vectors and lists") {
  CHECK(verdict_on(R"x(["at += vec2(dt, 1)", "level = 1"])x", "level == 1") == Verdict::proved);
  CHECK(verify_tank(R"("at.y += 1")", "spot.y < 3").invariants.front().run.ticks == 3);
  CHECK(verify_tank(R"("marks += [1]")", "sum(marks) < 4").invariants.front().run.ticks == 4);
  CHECK(verdict_on(R"x("marks = slice([1] + marks, 0, 3)")x", "sum(marks) < 4") == Verdict::proved);
  CHECK(verify_tank(R"(["at *= 2", "level = 1"])", "level >= 0").faults.at(0).run.ticks == 128);
}

TEST_CASE("a float field that nothing reads still faults when it overflows") {
  const auto findings = verify_tank(R"(["heat *= 2", "level = 1"])", "level == 1");
  CHECK(findings.invariants.front().verdict == Verdict::proved);
  REQUIRE(findings.faults.size() == 1);
  CHECK(findings.faults.front().run.ticks == 128);
}

TEST_CASE("a float field is compared as a float") {
  CHECK(verdict_on(R"("heat = 0.7")", "heat == 0.7 && heat >= 0.7") == Verdict::proved);
  CHECK(verdict_on(R"("heat = 0.7")", "heat + 0 >= 0.7") == Verdict::violated);
  CHECK(verify_tank(R"("heat = 0.7")", "time_in_state != heat").invariants.front().run.ticks == 42);
  CHECK(verdict_on(R"("heat = 0.71")", "time_in_state != heat") == Verdict::proved);
}

TEST_CASE("functions and properties leave an invariant unknown at best") {
  CHECK(verdict_on(R"x("fill()")x", "level < 5") == Verdict::unknown);
  CHECK(verdict_on(R"x("creep()")x", "level == 0") == Verdict::unknown);
  CHECK(verdict_on(R"("level = 1")", "twice == 2") == Verdict::unknown);
  CHECK(verdict_on(R"("level = 1")", "!self.is_full()") == Verdict::unknown);
  CHECK(verdict_on(R"({"log": "{twice}"})", "level == 0") == Verdict::proved);

  const auto broken = verify_tank(R"x("fill()")x", "level < 3").invariants.front();
  CHECK(broken.verdict == Verdict::violated);
  CHECK(broken.run.ticks == 3);
  CHECK_FALSE(broken.run.is_shortest);
}

TEST_CASE("a cosmetic action is not called and hides nothing, and its arguments matter only if they can fault") {
  struct Heavy : Tank {};
  int calls = 0;
  stance::Registry types;
  types.action("beep", [&](double /*pitch*/) { ++calls; }, {.deferred = true, .cosmetic = true});
  types.action("save", [] {}).query("hour", [] { return 1; });
  types.add<Tank>("Tank").action(
      "flash", [&](Tank& /*tank*/, stance::Context& /*context*/, int /*times*/) { ++calls; }, stance::cosmetic);
  types.add<Heavy, Tank>("Heavy");
  const auto search = [&](const std::string& calling) {
    const std::string text = R"x({"entity": "Heavy", "vars": {"n": 0, "score": 0}, "invariants": ["n < 3"],
      "always_reachable": ["n == 0"], "global": {"update": ["n = (n + 1) % 3", "score += 1", )x" +
                             calling + "]}}";
    return *stance::verify::verify(
        types, "tank.json", {.loader = [&](const std::string& /*path*/) { return stance::Result<std::string>(text); }});
  };
  const auto found = search(R"x("beep(score)", {"if": "score > n", "then": "flash(random_int(0, 1000000000))"})x");
  CHECK(found.invariants.at(0).verdict == Verdict::proved);
  CHECK(found.always_reachable.at(0).verdict == Verdict::proved);
  CHECK(found.reached.situations == 5);
  CHECK(search(R"x("flash(6 % (2 - n))")x").faults.at(0).run.ticks == 2);
  CHECK(calls == 0);

  const auto hidden = search(R"x("beep(1)", "save()")x");
  CHECK(hidden.always_reachable.at(0).verdict == Verdict::unknown);
  CHECK(hidden.is_blind_spot_an_action);
  const auto asked = search(R"x("beep(hour())", "save()")x");
  CHECK(asked.invariants.at(0).verdict == Verdict::unknown);
  CHECK_FALSE(asked.is_blind_spot_an_action);
}

TEST_CASE("only an action can be cosmetic") {
  stance::Registry types;
  types.property(
      "hour", [] { return 1; }, stance::cosmetic);
  types.add<Tank>("Tank")
      .query(
          "is_full", [] { return true; }, stance::cosmetic)
      .task(
          "drain", [] { return stance::TaskStatus::success; }, stance::cosmetic);
  const auto refused = stance::World(types).load_text("{}");
  REQUIRE_FALSE(refused);
  REQUIRE(refused.error().diagnostics.size() == 3);
  for (const stance::Diagnostic& each : refused.error().diagnostics) {
    CHECK(each.message.ends_with("cannot be cosmetic"));
    CHECK(each.help.starts_with("only an action can be"));
  }
}

TEST_CASE("an inherited field is one value, and an object's class or the registry's property leaves nothing proved") {
  struct Heavy : Tank {};
  stance::Registry types;
  types.property("hour", [] { return 1; });
  types.add<Tank>("Tank").field<&Tank::level>("level");
  types.add<Heavy, Tank>("Heavy");
  const auto verdict = [&](const std::string& type, const std::string& invariant) {
    const std::string text =
        R"({"entity": ")" + type + R"(", "invariants": [")" + invariant + R"("], "global": {"update": "level += 1"}})";
    const auto read = [&](const std::string& path) -> stance::Result<std::string> {
      return path == "tank.json" ? stance::Result<std::string>(text) : stance::core::refusal("missing-file", path);
    };
    return stance::verify::verify(types, "tank.json", {.loader = read})->invariants.front().verdict;
  };
  CHECK(verdict("Heavy", "self.as(Tank).level >= 0") == Verdict::proved);
  CHECK(verdict("Heavy", "self.as(Tank).level < 9") == Verdict::violated);
  CHECK(verdict("Tank", "self.as(Heavy) == none") == Verdict::unknown);
  CHECK(verdict("Tank", "hour == 1") == Verdict::unknown);
}
