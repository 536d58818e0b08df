// Hover, the outline, colours and fixes.
#include "assist/support.hpp"
#include "kit/assist/colours.hpp"
#include "kit/assist/fixes.hpp"
#include "kit/assist/hover.hpp"
#include "kit/assist/outline.hpp"
#include "kit/assist/reading.hpp"

namespace assist_tests {
namespace {

assist::Hover hover_in(const std::string& keys) {
  Desk desk(R"({"entity": "Soldier", "constants": {"low": 20}, "vars": {"size": 0.5}, "initial": "a",
    "states": {"b": {"note": "Lies low."}, "a": {)" +
            keys);
  return assist::hover(desk.project, desk.path, desk.cursor).value_or(assist::Hover{});
}

std::string outline_text(const std::vector<assist::OutlineItem>& items) {
  std::string text;
  for (const assist::OutlineItem& item : items) {
    text += (text.empty() ? "" : " ") + item.name + (item.detail.empty() ? "" : ":" + item.detail);
    text += item.children.empty() ? "" : "(" + outline_text(item.children) + ")";
  }
  return text;
}

/// Each fix's title, with the file as it leaves it.
Files fixed(const Files& files) {
  Desk desk(files);
  Files results;
  for (const assist::Fix& fix : assist::fixes(desk.project, desk.path, {desk.cursor, desk.cursor})) {
    results[fix.title] = fix.change.files.at(0).after();
  }
  return results;
}
Files fixed(const std::string& text) { return fixed(Files{{"guard.json", text}}); }

bool holds(const std::string& text, const std::string& part) {
  UNSCOPED_INFO(text);
  return text.find(part) != std::string::npos;
}

}  // namespace

TEST_CASE("hover gives types, values, notes and meanings, also in a file that is not whole") {
  for (const std::string end : {"}}}", ""}) {
    CHECK(hover_in(R"("enter": "size = l‸ow")" + end).heading == "low: int = 20");
    CHECK(hover_in(R"("enter": "size = hea‸lth")" + end).heading == "health: int");
    CHECK(hover_in(R"("enter": {"log": "{si‸ze}"})" + end).heading == "size: float = 0.5");
    CHECK(hover_in(R"j("enter": "size = cla‸mp(1, 2, 3)")j" + end).heading == "clamp(x, lo, hi) -> number");
    CHECK(hover_in(R"("enter": "size = 1 + low ‸/ 2")" + end).heading == "low / 2: float");
    CHECK(hover_in(R"("transitions": [{"to": "‸b"}])" + end).note == "Lies low.");
    CHECK(holds(hover_in(R"("transitions": [{"af‸ter": 1}])" + end).meaning, "seconds after the state was entered"));
    CHECK(holds(hover_in(R"("transitions": [{"to": "$pre‸vious"}])" + end).meaning, "was active before"));
    CHECK(hover_in(R"("allow": "stuck-‸state")" + end).heading == "stuck-state");
    CHECK(hover_in(R"("note": "l‸ow")" + end).heading.empty());
  }
}

TEST_CASE("a name's places are those of the text as it is, though it was mended") {
  Desk desk(R"({ "vars": { "gold": 0 }  "global": { "exit": , "enter": "go‸ld += gold)");
  const auto symbol = assist::Reading(desk.project, desk.path).symbol_at(desk.cursor);
  REQUIRE((symbol && symbol->occurrences.size() == 3));
  for (const auto& occurrence : symbol->occurrences) {
    CHECK(desk.text_in(occurrence.range) == "gold");
  }
}

TEST_CASE("the outline has the declarations and the tree of states") {
  Desk desk(R"({"vars": {"gold": 0}, "global": {}, "regions": [
    {"name": "legs", "initial": "walk", "states": {"walk": {}, "dead": {"final": true}}},
    {"name": "arms", "sequence": ["gold = 1", {"name": "aim", "wait": 1}, {"wait":)");
  CHECK(outline_text(assist::outline(desk.project, desk.path)) ==
        "gold:var global legs:region(walk:initial dead:final) arms:region(step1:step aim:step step3:step)");
}

TEST_CASE("colours tell the kinds of names, and leave plain text alone") {
  Desk desk(
      R"j({"constants": {"k": 1}, "enums": {"e": ["x"]}, "vars": {"v": {"type": "e"}}, "initial": "s", "states": {"s":
    {"note": "k + 1", "enter": ["let b = in(s) && v == 'x'", {"log": "k is {abs(\u006b) + 2}"}]}}})j");
  std::string found;
  for (const assist::Coloured& token : assist::colours(desk.project, desk.path)) {
    if (token.range.begin > desk.text.find("note")) {
      found += desk.text_in(token.range) + ":" + "knt.vpdfsemy"[static_cast<int>(token.colour)] +
               (token.is_fixed ? "!" : "") + " ";
    }
  }
  CHECK(found == R"(let:k b:p =:. in:f (:. s:s ):. &&:. v:v ==:. x:m {:k abs:f (:. \u006b:v! ):. +:. 2:n }:k )");
}

TEST_CASE("what must stay reachable is coloured as an expression") {
  Desk desk(R"({"vars": {"gold": 0}, "always_reachable": ["gold > 7"]})");
  const auto tokens = assist::colours(desk.project, desk.path);
  REQUIRE_FALSE(tokens.empty());
  CHECK(desk.text_in(tokens.back().range) == "7");
}

TEST_CASE("a suggestion replaces only what is wrong") {
  CHECK(fixed(R"({"vars": {"gold": 0}, "global": {"enter": "go‸dl += 1"}})").at("Change to 'gold'") ==
        R"({"vars": {"gold": 0}, "global": {"enter": "gold += 1"}})");
  CHECK(fixed(R"({"global": {"on_‸enter": []}})").at("Change to 'enter'") == R"({"global": {"enter": []}})");
  CHECK(fixed(R"({"vars": {"a": {"type": "list<fl‸aot>"}}})").at("Change to 'float'") ==
        R"({"vars": {"a": {"type": "list<float>"}}})");
  CHECK(holds(fixed(R"({"enums": {"e": ["calm"]}, "vars": {"a": {"type": "e"}}, "invariants": ["a == 'cl‸am'"]})")
                  .at("Change to 'calm'"),
              "a == 'calm'"));
  CHECK(
      holds(fixed(R"({"initial": "idle", "states": {"idle": {}}, "invariants": ["id‸le"]})").at("Change to 'in(idle)'"),
            R"j(["in(idle)"])j"));
}

TEST_CASE("what is missing can be created") {
  CHECK(
      fixed(R"({"initial": "a", "states": {"a": {"transitions": [{"to": "fl‸ee"}]}}})").at("Create the state 'flee'") ==
      R"({"initial": "a", "states": {"a": {"transitions": [{"to": "flee"}]}, "flee": {}}})");
  const auto var_for = [](const std::string& action) {
    return fixed(R"({"vars": {"n": 1}, "global": {"enter": ")" + action + "\"}}").at("Create the var 'alert'");
  };
  CHECK(holds(var_for("al‸ert += 1"), R"("alert": 0})"));
  CHECK(holds(var_for("al‸ert += dt"), R"("alert": 0.0})"));
  CHECK(holds(var_for("al‸ert = n > 1"), R"("alert": false})"));
  CHECK(holds(
      fixed(R"({"global": {"enter": {"raise": "h‸it", "with": {"by": "self", "n": 2}}}})").at("Create the event 'hit'"),
      R"("hit": {"by": "ref<guard>", "n": "int"})"));
}

TEST_CASE("a var that an included file lacks is created in the definition") {
  const Files files{{"guard.json", R"({"global": {"include": "part.json"}})"}, {"part.json", R"({"enter": "‸n = 1"})"}};
  CHECK(fixed(files).at("Create the var 'n'") == R"({"vars": {"n": 0}, "global": {"include": "part.json"}})");
}

TEST_CASE("a warning is allowed as narrowly as it can be") {
  CHECK(holds(fixed(R"({"constants": {"a‸": 1, "b": 2}})").at("Allow 'unused-constant:a' in this file"),
              R"("allow": "unused-constant:a")"));
  CHECK(holds(fixed(R"({"initial": "a", "states": {"a": {}, "‸b": {"allow": "stuck-state"}}})")
                  .at("Allow 'unreachable-state' here"),
              R"("b": {"allow": ["stuck-state", "unreachable-state"]})"));
  CHECK(fixed(R"({"global": {"enter": "1 +‸"}})").empty());
}

}  // namespace assist_tests
