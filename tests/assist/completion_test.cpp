#include "assist/support.hpp"
#include "core/tables.hpp"
#include "core/text.hpp"
#include "kit/assist/glossary.hpp"
#include "kit/assist/roles.hpp"

namespace assist_tests {
namespace {

const char* const thief = R"j({"vars": {"loot": 0, "spot": {"type": "vec2"}}, "constants": {"greed": 1},
  "computed": {"rich": "loot > greed", "near(to: vec2)": "distance(spot, to) < 1"},
  "initial": "sneak", "states": {"sneak": {}, "run": {}}})j";

/// With these keys in the state `patrol`.
Files guard_with(const std::string& keys) {
  return {{"thief.json", thief}, {"guard.json", R"j({
  "entity": "Soldier",
  "enums": {"mood": ["calm", "angry"], "side": ["left", "right"]},
  "constants": {"low": 20},
  "vars": {"shots": 0, "temper": {"type": "mood"}, "prey": {"type": "ref<thief>"}, "광산": 0},
  "tables": {"arms": {"columns": {"id": "string", "power": "int"}, "key": "id", "rows": [{"id": "axe", "power": 2}]}},
  "actions": {"turn(n: int, to: side)": "shots = n"},
  "events": {"hit": {"damage": "int", "from": "side"}, "push": {"damage": "int"}},
  "initial": "patrol",
  "states": {
    "patrol": { )j" + keys + R"(
    },
    "fight": {"initial": "swing", "states": {"swing": {}, "rest": {}}},
    "camp": {"initial": "rest", "states": {"rest": {}}}
  }
})"}};
}

Words offered(const Files& files) {
  Desk desk(files);
  return labels_of(assist::complete(desk.project, desk.path, desk.cursor));
}
Words offered(const std::string& keys) { return offered(guard_with(keys)); }
Words offered_in_file(const std::string& text) { return offered(Files{{"guard.json", text}}); }
Words offered_in_guard(const std::string& guard) { return offered(R"("transitions": [{"if": ")" + guard + "\"}]"); }

bool has(const Words& words, const std::string& word) { return std::count(words.begin(), words.end(), word) == 1; }

/// The text after that item is taken.
std::string accept(const Files& files, const std::string& label, bool as_snippet = false) {
  Desk desk(files);
  const assist::Completions found = assist::complete(desk.project, desk.path, desk.cursor);
  const auto* item = stance::core::find_where(found.items, [&](const auto& each) { return each.label == label; });
  REQUIRE(item != nullptr);
  return desk.text.replace(found.begin, found.end - found.begin, as_snippet ? item->snippet : item->text);
}

bool gives(const std::string& keys, const std::string& label, const std::string& wanted, bool as_snippet = false) {
  const std::string text = accept(guard_with(keys), label, as_snippet);
  INFO(text);
  CHECK(text == guard_with(wanted).at("guard.json"));
  return true;
}

}  // namespace

TEST_CASE("every key has a role, and every built-in a meaning") {
  using assist::Role;
  for (auto role = Role::definition; role <= Role::scenario_step;
       role = static_cast<Role>(static_cast<int>(role) + 1)) {
    for (const stance::syntax::Key& key : assist::keys_of(role)) {
      INFO(key.name);
      CHECK(assist::role_of_member(role, key.name));
    }
  }
  for (const stance::model::ActionForm& form : stance::model::action_forms) {
    for (const stance::syntax::Key& key : form.keys) {
      INFO(key.name);
      CHECK(assist::role_of_member(Role::action, key.name));
    }
  }
  for (const std::string_view name : assist::built_in_names()) {
    INFO(name);
    CHECK(assist::find_term(name) != nullptr);
  }
}

TEST_CASE("keys are those of the object, but for the ones that it has") {
  const Words state = offered(R"("enter": "shots = 0", "‸")");
  CHECK((has(state, "transitions") && has(state, "update") && !has(state, "enter") && !has(state, "vars")));
  CHECK(has(offered(R"("transitions": [{"on": "hit", ‸}])"), "to"));
  CHECK(has(offered(R"("enter": {‸})"), "spawn"));
  CHECK(offered(R"("enter": {"log": "hi", ‸})") == Words{"level", "note", "allow"});
  CHECK(offered(R"("enter": {"raise": "hit", "with": {"damage": 1, "‸"}})") == Words{"from"});
  CHECK(offered(R"("enter": {"spawn": "thief", "with": {‸}})") == Words{"loot", "spot"});
  CHECK(offered(R"("enter": {"restart": "prey", "with": {‸}})") == Words{"loot", "spot"});
  const Words step = offered(R"("sequence": [{"‸"}])");
  CHECK((has(step, "wait") && has(step, "log")));
  CHECK((has(offered_in_file("{‸}"), "states") && has(offered_in_file("{\"‸"), "machines")));
  CHECK(offered_in_file(R"({"tables": {"t": {"columns": {"a": "int", "b": "int"}, "rows": [{"a": 1, ‸}]}}})") ==
        Words{"b"});
}

TEST_CASE("a key comes with what is missing of its quotes and its colon") {
  gives(R"("tra‸")", "transitions", R"("transitions": )");
  gives(R"("tra‸)", "transitions", R"("transitions": )");
  gives(R"(tra‸)", "transitions", R"("transitions": [$0])", true);
  gives(R"("ent‸re": "shots = 0")", "enter", R"("enter": "shots = 0")");
  gives(R"("transitions": [{"to": ‸}])", "camp", R"("transitions": [{"to": "camp"}])");
  gives(R"("final": ‸)", "true", R"("final": true)");
  CHECK(accept({{"guard.json", "{‸}"}}, "$schema", true) == R"({"\$schema": "$0"})");
}

TEST_CASE("a state is offered by a reference that is not ambiguous") {
  CHECK(offered(R"("transitions": [{"to": "‸"}])") ==
        Words{"camp", "fight", "patrol", "camp.rest", "fight.rest", "swing", "$previous"});
  CHECK(offered(R"("transitions": [{"to": "fight.‸"}])") == Words{"rest", "swing"});
  gives(R"("transitions": [{"to": "fight.s‸"}])", "swing", R"("transitions": [{"to": "fight.swing"}])");
  CHECK(offered(R"("initial": "‸", "states": {"a": {}, "b": {}})") == Words{"a", "b"});
  CHECK(has(offered(R"("sequence": [{"transitions": [{"to": "‸"}]}])"), "$next"));
  CHECK(has(offered_in_guard("!in(‸"), "swing"));
  CHECK(offered_in_guard("was(camp.‸)") == Words{"rest"});
  CHECK(offered_in_guard("prey.in(‸)") == Words{"run", "sneak"});
}

TEST_CASE("other strings get the names of their kind") {
  CHECK(offered(R"("transitions": [{"on": ["hit", "‸"]}])") == Words{"hit", "push", "$done", "$failed"});
  CHECK(offered(R"("defer": "‸")") == Words{"hit", "push"});
  CHECK(offered(R"("enter": {"spawn": "‸"})") == Words{"guard", "thief"});
  CHECK(offered(R"("enter": {"spawn": "thief", "into": "‸"})") == Words{"prey"});
  CHECK(offered(R"("transitions": [{"resume": "‸"}])") == Words{"shallow", "deep"});
  CHECK(has(offered(R"("allow": "‸")"), "unreachable-state"));
  CHECK(offered(R"("note": "‸")").empty());
  CHECK(offered_in_file(R"({"entity": "‸"})") == Words{"Soldier"});
  CHECK(has(offered_in_file(R"({"vars": {"a": {"type": "‸"}}})"), "timer"));
  CHECK(offered_in_file(R"({"vars": {"a": {"type": "list<ref<‸>>"}}})") == Words{"guard", "Soldier"});
  CHECK(has(offered_in_file(R"j({"computed": {"f(a: ‸)": "1"}})j"), "vec2"));
  CHECK(offered_in_file(R"({"enums": {"e": ["x"]}, "vars": {"a": {"value": "‸", "type": "e"}}})") == Words{"x"});
}

TEST_CASE("an expression gets what is in scope there") {
  const Words guard = offered_in_guard("shots > 1 && ‸");
  for (const char* name : {"shots", "광산", "low", "arms", "health", "sees", "dt", "clamp", "self"}) {
    INFO(name);
    CHECK(has(guard, name));
  }
  for (const char* name : {"shoot", "turn", "event", "sender", "resumed", "loot"}) {
    INFO(name);
    CHECK_FALSE(has(guard, name));
  }
  CHECK(offered(R"("update": "‸")") ==
        Words{"prey", "shots", "temper", "광산", "turn", "health", "shoot", "time_scale", "let"});
  CHECK(has(offered(R"("enter": "shots = ‸")"), "resumed"));
  CHECK(has(offered(R"("transitions": [{"on": "hit", "do": "shots = ‸"}])"), "event"));
  CHECK(offered(R"("transitions": [{"on": ["hit", "push"], "if": "event.‸"}])") == Words{"damage"});
  const Words bound = offered(R"j("update": ["let a = 1", {"for": "i in range(a)", "do": "shots = ‸"}, "let z = 1"])j");
  CHECK((bound.at(0) == "i" && bound.at(1) == "a" && !has(bound, "z")));
  CHECK(offered_in_file(R"j({"computed": {"f(gap: float)": "1 + ‸"}})j").at(0) == "gap");
  CHECK(offered_in_guard("shots ‸").empty());
  CHECK(offered_in_guard("shots > 1‸").empty());
}

TEST_CASE("members go by the type before the dot") {
  const Words of_thief{"loot", "spot", "rich", "near", "in", "time_scale", "as"};
  CHECK(offered_in_guard("prey.‸") == of_thief);
  CHECK(offered_in_guard("1 < max(2, first(entities(thief)).lo‸") == of_thief);
  CHECK(offered_in_guard("any([t.‸ for t in entities(thief)])") == of_thief);
  CHECK(offered_in_guard("any([true for t in entities(thief) if t.‸") == of_thief);
  CHECK(offered(R"("transitions": [{"on": "hit", "if": "sender.as(thief).‸"}])") == of_thief);
  CHECK(offered(R"("transitions": [{"on": "hit", "if": "sender.‸"}])") == Words{"as"});
  CHECK(offered_in_guard("(prey.spot * 2).‸") == Words{"x", "y"});
  CHECK(offered_in_guard("arms['axe'].‸") == Words{"id", "power"});
  CHECK(offered_in_guard("nobody.‸").empty());
  CHECK(offered(R"("enter": {"log": "{{loot}} {prey.‸"})") == of_thief);
  CHECK(offered(R"("enter": {"log": "{shots} and prey.‸"})").empty());
  CHECK(offered(R"j("enter": "let s = text('at {prey.spot.‸}')")j") == Words{"x", "y"});
}

TEST_CASE("quotes get the members of the enum that is wanted") {
  CHECK(offered_in_guard("temper == '‸") == Words{"calm", "angry"});
  CHECK(offered_in_guard("temper != ‸").at(0) == "'calm'");
  CHECK(offered(R"j("enter": "turn(max(1, 2), 'l‸')")j") == Words{"left", "right"});
  CHECK(offered(R"("enter": {"raise": "hit", "with": {"from": "'‸'"}})") == Words{"left", "right"});
  CHECK(offered_in_guard("arms['‸']") == Words{"axe"});
  CHECK(offered_in_guard("count(‸)") == Words{"guard", "thief"});
}

TEST_CASE("a function comes with its parameters") {
  gives(R"("enter": "tu‸")", "turn", R"j("enter": "turn(${1:n}, ${2:to})")j", true);
  gives(R"("enter": "shots = cla‸")", "clamp", R"j("enter": "shots = clamp(${1:x}, ${2:lo}, ${3:hi})")j", true);
  gives(R"j("enter": "shots = ma‸(1, 2)")j", "max", R"j("enter": "shots = max(1, 2)")j");
  Desk desk(guard_with(R"("enter": "shots = prey.‸")"));
  CHECK(assist::complete(desk.project, desk.path, desk.cursor).items.at(3).detail == "near(to: vec2) -> bool");
}

TEST_CASE("the word is found among escapes and other scripts") {
  gives(R"("enter": "\uad11\uc0b0\t= 1 + 광‸ + 2")", "광산", R"("enter": "\uad11\uc0b0\t= 1 + 광산 + 2")");
  gives(R"("enter": "\uad11‸ = 1")", "광산", R"("enter": "광산 = 1")");
}

TEST_CASE("a missing quote, comma or bracket does not hide what follows") {
  for (const char* keys : {R"("transitions": [{"to": "‸)", R"("transitions": [{"to": "sw‸ }])",
                           R"("transitions": [{"to": "‸, "if": "true"}])", R"("transitions": [{"if": "true" "to": ‸}])",
                           R"("exit": , "transitions": [{"if": "true", {"to": "‸"}])",
                           "/* \" { */ \"enter\": [\"shots = 1\" \"transitions\": [{\"to\": \"‸\"}] // \"",
                           "\"enter\": \"shots = \\q\n      \"transitions\": [{\"to\": \"‸\"}]"}) {
    INFO(keys);
    CHECK(has(offered(keys), "swing"));
  }
  CHECK(offered("// ‸").empty());
  CHECK(offered(R"("final": true‸)").at(0) == "true");
  CHECK(offered(R"("enter": "shots = 1"‸)").empty());
}

TEST_CASE("an included file and a variant see the whole machine") {
  Files files = guard_with(R"("include": "part.json", "params": {"pause": 1})");
  files["part.json"] = R"({"transitions": [{"after": "@pause", "if": "sho‸)";
  CHECK(has(offered(files), "shots"));
  files = guard_with(R"("include": "part.json", "params": {‸})");
  files["part.json"] = R"({"transitions": [{"after": "@pause", "to": "@next"}]})";
  CHECK(offered(files) == Words{"pause", "next"});
  files["guard.json"] = guard_with(R"("include": "part.json", "params": {"next": "‸"})").at("guard.json");
  CHECK((has(offered(files), "low") && has(offered(files), "camp")));
  files = guard_with("");
  files["veteran.json"] = R"({"extends": "guard.json", "constants": {"‸"}})";
  CHECK(offered(files) == Words{"low"});
  files["veteran.json"] = R"({"extends": "guard.json", "states": {"patrol": {"enter": ["$‸"]}}})";
  CHECK(offered(files) == Words{"$inherited"});
}

TEST_CASE("a scenario gets its entities, and what they have") {
  const auto in_step = [](const std::string& step) {
    Files files = guard_with("");
    files["test.json"] =
        R"({"machines": ["guard.json"], "entities": [{"machine": "guard", "name": "ann"}], "steps": [)" + step;
    return offered(files);
  };
  CHECK(in_step(R"({"expect": "‸)").at(0) == "ann");
  CHECK(has(in_step(R"({"expect": "ann.prey.‸)"), "loot"));
  CHECK(has(in_step(R"({"expect": "ann.in(‸)"), "swing"));
  CHECK(in_step(R"({"send": "hit", "to": "‸)") == Words{"ann"});
  CHECK(in_step(R"({"send": "hit", ‸)") == Words{"note", "to", "delay", "with"});
  CHECK(in_step(R"({"send": "hit", "with": {"from": "‸)") == Words{"left", "right"});
  CHECK(has(in_step(R"({"set": {"‸)"), "ann.health"));
  CHECK(in_step(R"({"set": {"ann.temper": "‸)") == Words{"calm", "angry"});
}

TEST_CASE("a scenario's set gets the calls of stand-ins, with their arguments and answers") {
  const auto in_set = [](const std::string& typed) {
    return offered(Files{{"types.json", R"({"stance_types": 1, "enums": [{"name": "pose", "members": ["up", "down"]}],
        "types": [{"name": "Spy", "functions": [{"name": "spot", "parameters": ["ref", "pose"], "result": "pose"}]}]})"},
                         {"test.json", R"({"types": "types.json", "machines": [{"name": "spy", "entity": "Spy"}],
        "entities": [{"machine": "spy", "name": "ann"}], "steps": [{"set": {)" +
                                           typed}});
  };
  CHECK(has(in_set(R"("‸)"), "ann.spot(ref, pose)"));
  CHECK(in_set(R"x("ann.spot(‸)": "up"}}]})x") == Words{"ann"});
  CHECK(in_set(R"x("ann.spot(ann, ‸)": "up"}}]})x") == Words{"'up'", "'down'"});
  CHECK(in_set(R"x("ann.spot(ann, 'up')": "‸)x") == Words{"up", "down"});
}

TEST_CASE("the game's own query is not offered an answer, and is refused one") {
  const std::string start =
      R"({"machines": [{"name": "m", "entity": "Soldier"}], "entities": [{"machine": "m", "set": {)";
  const Words keys = offered(Files{{"test.json", start + R"("‸)"}});
  CHECK((has(keys, "health") && !has(keys, "sees(float)")));
  Desk desk(Files{{"test.json", start + R"x("sees(2)": true}}]})x"}});
  CHECK(desk.project.errors().at(0).message == "'sees' is the game's own code, whose answer cannot be set");
}

TEST_CASE("JSON that is not ours gets nothing") {
  CHECK(offered(Files{{"package.json", R"({"version": "1", "scripts": {}, "‸)"}}).empty());
  CHECK(offered(Files{{"map.json", R"({"tiles": ")" + std::string(5000, 'x') + R"(", "‸)"}}).empty());
  CHECK(offered(Files{{"list.json", R"([{"‸"}])"}}).empty());
}

TEST_CASE("a form's field is completed as if it stood in the file") {
  Desk desk(guard_with(R"("enter": "let a = 1", "transitions": [{"on": "hit"}])"));
  desk.path = path_of("guard.json");
  const auto field = [&](const Words& keys, const std::string& typed) {
    Words all{"states", "patrol"};
    all.insert(all.end(), keys.begin(), keys.end());
    return assist::complete_field(desk.project, desk.path, all, typed, typed.size());
  };
  const assist::Completions found = field({"transitions", "0", "if"}, "'\"' == '' && event.da");
  CHECK((labels_of(found) == Words{"damage", "from"} && found.begin == 19 && found.end == 21));
  CHECK(has(labels_of(field({"transitions", "1", "to"}, "")), "swing"));
  CHECK(has(labels_of(field({"enter", "0"}, "sh")), "shots"));
  CHECK(labels_of(field({"enter", "1"}, "shots = ")).at(0) == "a");
  CHECK(has(labels_of(field({"exit", "0", "log"}, "{")), "shots"));
}

}  // namespace assist_tests
