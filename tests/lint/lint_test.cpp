#include "kit/lint/lint.hpp"

#include <cmath>
#include <random>
#include <string>
#include <vector>

#include "kit/lint/logic/preimage.hpp"
#include "kit/lint/rules/warnings.hpp"
#include "lint/support.hpp"
#include "model/operators.hpp"
#include "support/catch.hpp"
#include "syntax/json.hpp"

namespace lint_test {
namespace {

using stance::lint::lint;

const std::string cases_folder = STANCE_SOURCE_DIR "/tests/lint/cases/";

std::string lines_and_codes(const std::vector<stance::Diagnostic>& warnings) {
  std::string text;
  for (const stance::Diagnostic& warning : warnings) {
    text += std::to_string(warning.line) + " " + warning.code + "\n";
  }
  return text;
}

/// A line that must get a warning ends in a comment with the codes.
std::string marks_in(const std::string& path) {
  std::istringstream lines(*read_text(path));
  std::string marks;
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    if (const std::size_t comment = line.rfind(" // "); comment != std::string::npos) {
      std::istringstream codes(line.substr(comment + 4));
      for (std::string code; codes >> code;) {
        marks += std::to_string(number) + " " + code + "\n";
      }
    }
  }
  return marks;
}

}  // namespace

TEST_CASE("each case gets exactly the warnings that it is marked with") {
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(cases_folder)) {
    if (entry.is_regular_file()) {
      const std::string path = entry.path().string();
      const auto warnings = lint({load({{path}})});
      INFO(path << "\n" << stance::Error{warnings});
      CHECK(lines_and_codes(warnings) == marks_in(path));
      ++count;
    }
  }
  CHECK(count > 10);
}

TEST_CASE("a base is judged together with its variants") {
  const stance::model::Origin base{cases_folder + "family/base.json"};
  const stance::model::Origin variant{cases_folder + "family/variant.json"};
  CHECK(lines_and_codes(lint({load({variant})})).empty());
  CHECK(lint({load({base})}).size() == 4);
  for (const auto& together : {lint({load({base, variant})}), lint({load({base}), load({variant})})}) {
    REQUIRE(together.size() == 1);
    CHECK(together[0].message.find("for_nobody") != std::string::npos);
  }
}

TEST_CASE("a family's machines answer for each other") {
  const std::string beast = R"({ "name": "beast", "vars": { "hunger": 0 }, "computed": { "wild": "true" },
    "initial": "den", "states": { "den": { "initial": "asleep", "states": { "asleep": {}, "up": {} },
      "transitions": [{ "after": 1, "to": "up" }] } } })";
  const std::string wolf = R"({ "name": "wolf", "counts_as": "beast", "events": { "howl": {} },
    "vars": { "hunger": 0, "fleas": 0 }, "computed": { "wild": "true" }, "initial": "den", "states": {
      "den": { "initial": "asleep", "states": { "asleep": { "final": true } }, "transitions": [{ "on": "howl", "to": "den" }] } } })";
  const std::string moon = R"json({ "name": "moon", "events": { "howl": {}, "set": {} }, "global": { "transitions": [
    { "every": 1, "do": { "send": "set", "to_all": "beast" } },
    { "every": 2, "do": { "send": "howl", "to_all": "beast" },
      "if": "any([b.hunger > 0 && b.wild && b.in(asleep) for b in entities(beast)])" }] } })json";
  const auto warnings = lint({load({{"beast.json", beast}, {"wolf.json", wolf}, {"moon.json", moon}})});
  REQUIRE(lines_and_codes(warnings) == "2 unhandled-event\n2 unused-var\n");
  CHECK(warnings[1].message == "the var 'fleas' is never used");
}

TEST_CASE("warnings about a sequence speak of its steps") {
  const auto message_for = [](const std::string& steps) {
    const auto warnings = lint({load_text(R"({ "events": { "go": {} }, "initial": "a", "states": { "a": {
      "transitions": [{ "on": "go", "to": "a" }], "sequence": )" +
                                          steps + "} } }")});
    REQUIRE(warnings.size() == 1);
    return warnings[0].message;
  };
  CHECK(message_for(R"([{ "until": true, "wait": 1 }])") ==
        "this `wait` is never tried: 'a.step1' is always left at once, by the `until` on line 2");
  CHECK(message_for(R"([{ "wait": 2, "transitions": [{ "after": 1, "to": "$next" }] }])") ==
        "this `wait` never fires: the timer on line 2 leaves 'a.step1' first");
  CHECK(message_for(R"([{ "transitions": [{ "after": 1, "to": "a" }] }, { "log": "b" }, { "log": "c" }])") ==
        "nothing can reach 'a.step2': the step before it, on line 2, never goes on to the next");
}

TEST_CASE("a long sequence and a long best are checked without running out of stack or time") {
  std::string steps;
  std::string entries;
  for (int count = 0; count < 500; ++count) {
    steps += R"("n = other.n + 1",)";
    entries += R"({ "to": "a", "score": "n % )" + std::to_string(count + 2) + R"(" },)";
  }
  const auto warnings = lint({load_text(R"({ "name": "m", "vars": { "n": 0, "other": { "type": "ref<m>" } },
    "initial": "a", "states": { "a": { "transitions": [{ "every": 1, "best": [)" +
                                        entries + R"(] }],
    "sequence": [{ "until": "other != none" },)" +
                                        steps + "] } } }")});
  CHECK(lines_and_codes(warnings).empty());
}

TEST_CASE("a fault in one use of an included file is reported") {
  const auto warnings = lint({load({{cases_folder + "machine.json", R"({ "regions": [
    { "name": "a", "include": "parts/timed.json", "params": { "level": 2, "period": 1 } },
    { "name": "b", "include": "parts/timed.json", "params": { "level": 2, "period": 0 } }]})"}})});
  REQUIRE(warnings.size() == 1);
  CHECK(warnings[0].code == "certain-fault");
}

TEST_CASE("the caller can allow a code, or a code for one name") {
  const auto subject = load_text(R"({ "constants": { "a": 1, "b": 2 } })");
  CHECK(lint({subject}).size() == 2);
  CHECK(lint({subject}, {{"unused-constant:a"}}).size() == 1);
  CHECK(lint({subject}, {{"unused-constant"}}).empty());
}

TEST_CASE("the manual has each warning's entry, and the entry's example gets that warning") {
  std::string entries;
  for (const stance::lint::WarningEntry& entry : stance::lint::all_warnings()) {
    entries += "\n" + explanation_of(entry);
    const auto warnings = lint({load({{cases_folder + "parts/example.json", std::string(entry.example)}})});
    INFO(entry.code);
    CHECK(!warnings.empty());
    for (const stance::Diagnostic& warning : warnings) {
      CHECK(warning.code == entry.code);
      CHECK(!warning.help.empty());
    }
  }
  std::string documented;
  for (const char* const page : {STANCE_SOURCE_DIR "/docs/lint.md", STANCE_SOURCE_DIR "/docs/lint-values.md"}) {
    const std::string text = *read_text(page);
    documented += text.substr(text.find("\n### "));
  }
  INFO("docs/lint.md and docs/lint-values.md must together have the output of `stance lint --explain all`");
  CHECK(documented == entries);
}

TEST_CASE("huge guards, arrays and blocks are checked without running out of stack or time") {
  std::string chain = "n";
  std::string ladder;
  std::string block;
  for (int count = 0; count < 500; ++count) {
    chain += " + n + n + n + n + n + n + n + n";
    ladder += R"({ "if": "n == )" + std::to_string(count) + R"(", "to": "a" },)";
    block += R"({ "if": "n % 7 > 3", "then": "n = n * 3 + 1", "else": "n = floor(9 / n) + 1" },)";
  }
  const auto warnings = lint({load_text(R"({ "vars": { "n": 0 }, "initial": "a", "states": { "a": { "enter": [)" +
                                        block + R"(], "transitions": [)" + ladder + R"({ "if": ")" + chain +
                                        R"( > 0", "to": "a" }, { "if": "n == 499", "to": "a" }] } } })")});
  CHECK(lines_and_codes(warnings) == "1 shadowed-transition\n");
}

TEST_CASE(
    "deep and doubling calls, chains of lists and large tables are checked without running out of stack or time") {
  const auto number = [](int count) { return std::to_string(count); };
  std::string actions = R"json("deep0()": "n = 1", "wide0()": "n += 1")json";
  for (int level = 1; level < 9'000; ++level) {
    actions += ", \"deep" + number(level) + "()\": \"deep" + number(level - 1) + "()\"";
  }
  for (int level = 1; level <= 12; ++level) {
    const std::string call = "\"wide" + number(level - 1) + "()\"";
    actions += ", \"wide" + number(level) + "()\": [" + call + ", " + call + "]";
  }
  std::string rows;
  std::string block = R"json("let xs0 = range(n)",)json";
  for (int count = 0; count < 300; ++count) {
    rows += R"({ "id": "r)" + number(count) + R"(", "pay": )" + number(count + 1) + "},";
  }
  for (int count = 0; count < 40; ++count) {
    const std::string last = "xs" + number(count);
    block += "\"let xs" + number(count + 1) + " = [" + last + "[i] + " + last + "[i + 1] for i in " + last + "]\",";
  }
  const auto warnings = lint({load_text(
      R"({ "vars": { "n": 0 },
      "tables": { "t": { "columns": { "id": "string", "pay": "int" }, "key": "id", "rows": [)" +
      rows + R"(] } }, "actions": {)" + actions + R"(}, "global": { "enter": [)" + block + R"json("n = xs40[0]"],
      "update": ["n = 0", "deep8999()", "n = 1 % n", "n = 0", "wide12()", "n = 1 % n"],
      "exit": "n = t['r299'].pay + t['r300'].pay",
      "transitions": [{ "if": "t[n].pay > 300", "do": "n = 0" }] } })json")});
  CHECK(lines_and_codes(warnings) == "4 certain-fault\n5 impossible-guard\n");
}

TEST_CASE("a fault in a named action is reported at the call that brings it about") {
  const auto warnings = lint({load_text(R"json({ "vars": { "x": 0.0 }, "actions": { "cut(k: int)": "x = 1 / k" },
    "global": { "enter": "cut(0)", "exit": "cut(2)" } })json")});
  REQUIRE(lines_and_codes(warnings) == "2 certain-fault\n");
  CHECK(warnings[0].message == "'1 / k', in the action on line 1, always faults: division by zero");
}

TEST_CASE("a preimage holds exactly the values that calculate into the set") {
  using namespace stance::lint;
  using stance::model::Kind;
  using stance::model::Op;
  const std::vector<Key> ints{lowest_key, lowest_key + 1, -7, -1, 0, 1, 3, 100, highest_key - 2, highest_key};
  std::vector<Key> floats{nan_key, infinity_key, -infinity_key};
  for (const double number : {-1e308, -2.5, -0.0, 1e-320, 0.5, 3.0, 1e19, 1e308}) {
    floats.push_back(key_of_float(number));
  }
  const std::vector<std::pair<Op, std::size_t>> operations{
      {Op::add, 2},   {Op::subtract, 2}, {Op::multiply, 2},  {Op::negate, 1}, {Op::abs, 1},
      {Op::min, 2},   {Op::clamp, 3},    {Op::divide, 2},    {Op::sqrt, 1},   {Op::round, 1},
      {Op::floor, 1}, {Op::hypot, 2},    {Op::to_single, 1}, {Op::max, 3}};
  std::mt19937_64 random(7);
  int checked = 0;
  for (int round = 0; round < 1500; ++round) {
    const auto& [op, count] = operations[random() % operations.size()];
    const bool on_floats = stance::model::operator_of(op).on_ints.value == nullptr || random() % 2 == 0;
    const std::vector<Key>& keys = on_floats ? floats : ints;
    const Kind kind = on_floats ? Kind::floating : Kind::integer;
    Calculation calculation{op, kind, op == Op::round || op == Op::floor ? Kind::integer : kind};
    while (calculation.arguments.size() < count) {
      calculation.arguments.push_back(word_of_key(kind, keys[random() % keys.size()]));
    }
    const std::size_t open = random() % count;
    const KeySet results(keys[random() % keys.size()], keys[random() % keys.size()]);
    const auto sources = preimage(calculation, open, results);
    for (const Key value : keys) {
      if (sources && !sources->undecided.contains(value)) {
        calculation.arguments[open] = word_of_key(kind, value);
        INFO("round " << round << ", value " << value);
        REQUIRE(sources->values.contains(value) == results.contains(result_of(calculation)));
        ++checked;
      }
    }
  }
  CHECK(checked > 10'000);
}

TEST_CASE("the operands that the linter calls safe are those for which the engine does not fault") {
  using namespace stance::lint;
  using stance::model::Kind;
  const std::vector<double> samples{-1e308, -0x1.0000000000001p63, -0x1p63, -1,          -1e-320, 0, 1e-320,
                                    2,      0x1.fffffffffffffp62,  0x1p63,  std::nan("")};
  int faults = 0;
  for (const stance::model::Operator& row : stance::model::all_operators) {
    const auto safe = row.on_floats.fault != nullptr ? safe_operands(row.op, Kind::floating) : std::nullopt;
    for (std::size_t pair = 0; safe && pair < samples.size() * samples.size(); ++pair) {
      const double last = samples[pair % samples.size()];
      std::vector<stance::core::Word> operands(row.operands, stance::core::from_float(samples[pair / samples.size()]));
      operands.back() = stance::core::from_float(last);
      const char* const fault = stance::model::calculate(row.op, Kind::floating, operands).fault;
      INFO(row.name << " of " << last);
      REQUIRE(safe->values.contains(key_of_float(last)) == (fault == nullptr));
      faults += fault != nullptr ? 1 : 0;
    }
  }
  CHECK(faults > 100);
}

TEST_CASE("SARIF messages hold no placeholder or link by accident") {
  const stance::Diagnostic warning = stance::core::diagnose({}, "stuck-state", R"({0} [a](1) c:\d)");
  const auto document = *stance::syntax::parse_json(stance::lint::to_sarif({warning}, "1.2"), "sarif");
  const auto& run = document->root.find("runs")->items()[0];
  CHECK(run.find("results")->items()[0].find("message")->find("text")->string() == R"({{0}} \[a\](1) c:\\d)");
  const auto* help = run.find("tool")->find("driver")->find("rules")->items()[0].find("help");
  CHECK(help->find("markdown")->string().find(R"("transitions": [{{ "after")") != std::string::npos);
}

TEST_CASE("SARIF has a rule and a place for each result") {
  const auto warnings = lint({load({{"my games/광.json", "{ \"constants\": {\n \"a\": 1, \"b\": 2 } }"}})});
  const auto document = *stance::syntax::parse_json(stance::lint::to_sarif(warnings, "1.2"), "sarif");
  const auto& run = document->root.find("runs")->items()[0];
  CHECK(run.find("tool")->find("driver")->find("rules")->items().size() == 1);
  const auto& result = run.find("results")->items()[1];
  CHECK(result.find("ruleId")->string() == "unused-constant");
  const auto* place = result.find("locations")->items()[0].find("physicalLocation");
  CHECK(place->find("artifactLocation")->find("uri")->string() == "my%20games/%EA%B4%91.json");
  CHECK(place->find("region")->find("startLine")->integer() == 2);
}

}  // namespace lint_test
