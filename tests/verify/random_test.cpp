// What verify says of random machines is checked against runs that know nothing of it.
#include <map>
#include <string>
#include <vector>

#include "kit/inspection/inspection.hpp"
#include "kit/verify/situation.hpp"
#include "support/catch.hpp"
#include "support/random_machines.hpp"

namespace {

using namespace stance;
using Files = std::map<std::string, std::string>;

Loader loader_for(Files files) {
  return [files = std::move(files)](const std::string& path) -> Result<std::string> {
    const auto found = files.find(path.substr(path.rfind('/') + 1));
    return found != files.end() ? Result<std::string>(found->second) : core::file_error(path, "missing-file", "none");
  };
}

/// Writes down what a tick does that a search depends on.
class Minutes final : public verify::Witness {
 public:
  std::string text;

  void entered(const runtime::Actor& /*actor*/, model::StateIndex state) override { note(" enter ", state); }
  void took(const runtime::Actor& /*actor*/, model::TransitionIndex transition) override { note(" take ", transition); }
  void faulted(runtime::Row /*row*/, core::Location where, std::string_view /*message*/) override {
    note(" fault ", where.offset);
  }

 private:
  void note(const char* what, std::uint32_t number) { text += what + std::to_string(number); }
};

constexpr const char* toy_scenario = R"({
  "machines": ["m.json"], "dt": 0.1,
  "entities": [{"machine": "m", "name": "boss", "set": {"a": 3}}, {"machine": "m", "name": "other", "set": {"c": 6}}],
  "inputs": [
    {"send": "e0", "to": "boss", "with": {"n": 2}}, {"send": "e1", "to": "other", "delay": 0.25, "with": {"n": 5}},
    {"send": "e2", "to": "other", "with": {"n": 1}}, {"set": {"boss.c": 8}}, {"set": {"other.a": 0, "other.lit": true}},
    {"send": "parcel", "to": "boss", "delay": 0.25, "with": {"at": [1, 2], "note": "hi", "ns": [3, 0]}},
    {"set": {"other.time_scale": 0.3}}, {"set": {"boss.time_scale": 2.5}},
    {"set": {"other.path": [[1, 1]], "other.pets": ["boss", null], "boss.cool": 0.35}}
  ]})";

struct Moment {
  std::string before;
  core::Flicks clock = 0;
  std::uint32_t input = 0;
  std::string outcomes;
  std::string minutes;
  std::string after;
};

std::string random_outcomes(support::Random& random) {
  constexpr int count = 20;
  std::string bytes;
  verify::put_unsigned(bytes, count);
  for (int made = 0; made < count; ++made) {
    verify::put_unsigned(bytes, static_cast<std::uint64_t>(random.percent(40) ? 0 : random.below(10)));
  }
  return bytes;
}

/// Fills in `minutes` and `after`.
Moment live_through(Moment moment, verify::Subject& subject, verify::SituationCoder& coder, Minutes& minutes) {
  verify::ByteReader outcomes(moment.outcomes.data());
  subject.choices().read(outcomes);
  subject.apply(moment.input);
  subject.tick();
  moment.minutes = std::exchange(minutes.text, {});
  moment.after = coder.encode(verify::Phase::ticked);
  return moment;
}

/// Has a few states, bounded vars, and a score that sometimes matters.
class SmallMachine {
 public:
  /// With `has_values`, also a timer, a vector, lists, a table, a function and named actions. With `has_behaviour`,
  /// sequences, tasks, `best`, time scale, and owned entities of a family.
  SmallMachine(std::uint64_t seed, bool has_values, bool has_behaviour)
      : random_(seed), has_values_(has_values), has_behaviour_(has_behaviour) {}

  std::string scenario() {
    std::string text = R"({"types": "types.json", "dt": 0.5, "entities": [{"machine": "m", "name": "it"}],
      "inputs": [{"send": "e", "to": "it"}, {"set": {"it.b": true}}], "invariants": [)";
    for (int made = 0; made < 3; ++made) {
      text += fill("\"!(it.in(S) && it.a == D && " +
                   one_of({"it.b", "!it.b", has_behaviour_ ? "count(pet) == D" : "count(m) == 1"}) + ")\",");
    }
    text += R"x(], "machines": [
      {"name": "pet", "vars": {"age": 0}, "computed": {"fierce": "false"}},
      {"name": "cub", "counts_as": "pet", "vars": {"fierce": false, "days": 0}, "computed": {"age": "days"},
       "global": {"update": ["days = min(days + 1, 2)", "fierce = days == 1"]}},
      {"name": "m", "entity": "Arm", "events": {"e": {}}, "initial": "s0",
      "tables": {"t": {"columns": {"n": "int"}, "rows": [{"n": 2}, {"n": 0}, {"n": 1}]}},
      "computed": {"over(n: int, bound: int)": "n > bound"},
      "actions": {"put(n: int)": "a = n % 4", "earn(n: int)": ["let sum = score + n", "score = sum"]},
      "vars": {"a": 0, "b": false, "score": 0, "far": 0.0, "cool": {"type": "timer"}, "at": {"type": "vec2"},
               "ns": {"type": "list<int>"}, "word": ""}, "states": {)x";
    for (const char* state : {"s0", "s1", "s2"}) {
      text += std::string("\"") + state + R"(": {"enter": )" + action();
      text += has_behaviour_ && random_.percent(50) ? ", " + job() : "";
      text += R"(, "update": )" + action();
      text += R"(, "transitions": [)" + transition();
      text += ", " + transition() + "]},";
    }
    return text + "}}]}";
  }

 private:
  std::string one_of(const std::vector<std::string>& texts) { return fill(random_.one_of(texts)); }

  /// S becomes a state, and D a digit.
  std::string fill(const std::string& pattern) {
    std::string text;
    for (const char letter : pattern) {
      text += letter == 'S'   ? "s" + std::to_string(random_.below(3))
              : letter == 'D' ? std::to_string(random_.below(4))
                              : std::string(1, letter);
    }
    return text;
  }

  std::string job() {
    return one_of({R"x("task": "reach(score)")x", R"x("task": "reach(6 % a)")x",
                   R"x("sequence": [{"wait": D}, "a = D", {"task": "reach(D)", "until": "b"}])x",
                   R"x("sequence": [{"wait_for": "e"}, {"enter": "b = !b", "wait": 0.D5}], "loop": "a < D")x"});
  }

  std::string condition() {
    if (has_behaviour_ && random_.percent(40)) {
      return one_of({"count(pet) == D", "any([p.age == D for p in entities(pet)])", "dt > 0.5", "time_scale < 1",
                     "any([p.fierce for p in entities(pet)])"});
    }
    if (has_values_ && random_.percent(50)) {
      return one_of({"cool == 0", "cool > 0.5", "size(ns) > D", "contains(ns, D)", "over(a, D)", "at.y == D",
                     "time_in_state > t[a % 3].n", "any([time_in_state > n for n in ns])", "word == 'D'"});
    }
    return one_of({"a == D", "a < D", "b", "!b", "chance(0.5)", "time_in_state > D", "was(S)", "now < D", "true"});
  }

  std::string action() {
    if (has_behaviour_ && random_.percent(50)) {
      return one_of({R"("time_scale = D * 0.5")", R"("time_scale = a - 1")",
                     R"x({"if": "count(pet) < 2", "then": {"spawn": "cub", "owned": true}})x",
                     R"x({"if": "count(pet) == 0", "then": {"spawn": "pet", "owned": "S", "with": {"age": "a"}}})x"});
    }
    if (has_values_ && random_.percent(60)) {
      return one_of({R"("cool = D")", R"x("ns = slice([a] + ns, 0, 2)")x", R"x("put(a + D)")x", R"x("earn(a)")x",
                     R"x("at = vec2(at.y, a)")x", R"("score += t[a].n")", R"("score = ns[0]")",
                     R"x("ns = [random_int(0, 1) for i in range(a) if i > 0]")x", R"x("word = text('{a}')")x",
                     R"x({"for": "n in ns", "do": "put(a + n)"})x",
                     R"x({"for": "n in range(a)", "do": "earn(6 % (2 - n))"})x",
                     R"x(["let was_b = b", "b = cool > 0", {"if": "was_b", "then": "put(D)"}])x"});
    }
    return one_of({R"("a = (a + D) % 4")", R"("a = D")", R"("b = !b")", R"("score += a")", R"("far += dt * D")",
                   R"x("score += random_int(0, 1000000)")x", R"x("a = random_int(0, D)")x",
                   R"(["score = 6 % a", "b = false"])", R"({"if": "score > 2", "then": "far += random_int(1, 6) * 1"})",
                   R"([{"cancel": "e"}, {"send": "e", "delay": D}])"});
  }

  std::string transition() {
    if (has_behaviour_ && random_.percent(50)) {
      return one_of({R"({"on": "$done", "to": "S"})", R"({"on": "$failed", "to": "S"})",
                     R"({"every": 1, "best": [{"to": "S", "score": "a"}, {"to": "S", "score": D, "if": "b"}]})"});
    }
    std::string text = "{" + one_of({"", R"("on": "e", )", R"("after": D.5, )", R"("every": 0.75, )"});
    text += R"("if": ")" + condition() + "\", ";
    return text + one_of({R"("to": "S"})", R"("to": "S"})", R"("to": "$previous", "keep_time": true})",
                          R"("pick": [{"to": "S"}, {"to": "S", "weight": "a"}]})"});
  }

  support::Random random_;
  bool has_values_;
  bool has_behaviour_;
};

Loader small_files(const std::string& scenario) {
  return loader_for({{"it.json", scenario}, {"types.json", R"({"stance_types": 1, "types": [
    {"name": "Arm", "functions": [{"name": "reach", "parameters": ["int"], "task": true}]}]})"}});
}

std::unique_ptr<scenario::Runner> open_text(const std::string& text, std::uint64_t seed) {
  return *scenario::Runner::open({}, "it.json", {.seed = seed, .world = {.loader = small_files(text)}});
}

void check_counterexample(const verify::ConditionResult& result) {
  const auto runner = open_text(result.run.files.front().text, 0);
  const Result<> played = runner->run();
  REQUIRE_FALSE(played);
  CHECK(played.error().diagnostics.front().code == "broken-invariant");
  CHECK(played.error().diagnostics.front().message.find(result.condition.text) != std::string::npos);
  CHECK(runner->ticks_taken() == result.run.ticks);
}

void check_against_a_run(const std::string& text, const verify::Findings& findings, std::uint64_t seed) {
  support::Random random(seed);
  const auto runner = open_text(text, seed);
  World& world = runner->world();
  REQUIRE(runner->start());
  for (std::uint64_t tick = 1; tick <= 25; ++tick) {
    if (const auto input = static_cast<std::size_t>(random.below(4)); input < runner->scenario().inputs.size()) {
      REQUIRE(runner->perform(runner->scenario().inputs[input]));
    } else if (random.percent(60)) {
      host::Host& host = host::Host::of(world);
      const runtime::Row row = host.row_of(world.find("it"));
      for (const host::RunningTask& task : host::running_tasks(row)) {
        host::finish_task(host, row, task.state, random.percent(50));
      }
    }
    REQUIRE(world.tick(runner->scenario().dt));
    for (std::size_t index = 0; index < findings.invariants.size(); ++index) {
      const verify::ConditionResult& result = findings.invariants[index];
      const bool is_safe = result.verdict == verify::Verdict::proved || tick < result.run.ticks;
      if (is_safe && !inspection::evaluate(world, runner->invariants()[index])->as_bool()) {
        FAIL("a run breaks " << result.condition.text << " at tick " << tick);
      }
    }
  }
  CHECK((world.fault_count() == 0 || !findings.is_exhaustive() || !findings.faults.empty()));
}

void check_putting_back(verify::Subject& subject, std::uint64_t seed) {
  verify::SituationCoder coder(subject);
  Minutes minutes;
  subject.listen(minutes);
  REQUIRE(subject.world().start());
  minutes.text.clear();

  support::Random random(seed);
  std::vector<Moment> moments;
  std::string situation(coder.encode(verify::Phase::started));
  while (moments.size() < 30 && situation.size() < 1000) {
    const auto input = static_cast<std::uint32_t>(random.below(static_cast<int>(subject.count_inputs())));
    const Moment next{situation, subject.host().engine.clock, input, random_outcomes(random), {}, {}};
    moments.push_back(live_through(next, subject, coder, minutes));
    situation = moments.back().after;
    if (moments.back().minutes.size() > 5000) {  // It runs away, which is slow.
      break;
    }
  }
  for (std::size_t tried = 0; tried < moments.size(); ++tried) {
    const Moment moment = random.one_of(moments);
    coder.decode(moment.before, moment.clock);
    const Moment again = live_through(moment, subject, coder, minutes);
    REQUIRE(again.minutes == moment.minutes);
    REQUIRE(again.after == moment.after);
  }
}

}  // namespace

TEST_CASE("a world that is put back into a situation goes on as the one that was in it") {
  Registry types;
  support::register_toy(types);
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    const std::string machine = support::random_machine(seed, {.functions = false});
    INFO("seed " << seed << ": " << machine);
    const Files files = {{"toys.json", toy_scenario},
                         {"m.json", machine},
                         {"spark.json", support::spark_machine()},
                         {"ember.json", support::ember_machine()}};
    const auto subject = *verify::Subject::open(types, "toys.json", {.loader = loader_for(files)});
    check_putting_back(*subject, seed);
  }
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const std::string text = SmallMachine(seed, seed % 2 == 0, true).scenario();
    INFO("seed " << seed << ": " << text);
    check_putting_back(**verify::Subject::open({}, "it.json", {.loader = small_files(text)}), seed);
  }
}

TEST_CASE("the lists and texts of the situations that were tried do not pile up") {
  const Files files = {{"m.json", R"x({"vars": {"ns": {"type": "list<int>"}, "n": 0, "label": ""},
    "global": {"update": ["ns = range(100)", "n += 1", "label = text('{n}')"]}, "invariants": ["size(ns) > 0"]})x"}};
  const auto subject = *verify::Subject::open({}, "m.json", {.loader = loader_for(files)});
  verify::SituationCoder coder(*subject);
  REQUIRE(subject->world().start());
  subject->tick();
  const std::string situation(coder.encode(verify::Phase::ticked));
  for (int tried = 0; tried < 4000; ++tried) {
    coder.decode(situation, 0);
    subject->tick();
  }
  const runtime::Engine& engine = subject->host().engine;
  CHECK(coder.encode(verify::Phase::ticked) == situation);
  CHECK(engine.blocks.bytes() < 400'000);
  CHECK(engine.strings.size() < 2000);
  CHECK(engine.list_items.used() == 100);
}

TEST_CASE("no run breaks what is proved, or sooner than a counterexample, and each of those plays to its failure") {
  std::map<verify::Verdict, int> verdicts;
  for (std::uint64_t seed = 0; seed < 160; ++seed) {
    const std::string text = SmallMachine(seed, seed >= 50 && seed < 120, seed >= 100).scenario();
    INFO("seed " << seed << ": " << text);
    const verify::Findings findings =
        *verify::verify({}, "it.json", {.budget = {.situations = 1500, .seconds = {}}, .loader = small_files(text)});
    for (const verify::ConditionResult& result : findings.invariants) {
      ++verdicts[result.verdict];
      if (result.verdict == verify::Verdict::violated) {
        check_counterexample(result);
      }
    }
    for (const verify::FaultResult& fault : findings.faults) {
      const auto runner = open_text(fault.run.files.front().text, 0);
      CHECK(runner->run());
      CHECK(runner->world().fault_count() > 0);
    }
    for (std::uint64_t run = 0; run < 4; ++run) {
      check_against_a_run(text, findings, seed * 4 + run);
    }
  }
  CHECK(verdicts[verify::Verdict::proved] >= 50);
  CHECK(verdicts[verify::Verdict::violated] >= 50);
}
