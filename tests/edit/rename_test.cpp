#include "kit/edit/rename.hpp"

#include "edit/projects.hpp"

namespace edit_test {
namespace {

/// In the texts, ‹name› marks each place that must change, and the first of them is asked for.
void check_rename(const Texts& marked, const std::string& new_name) {
  const std::string open = "‹";
  const std::string close = "›";
  Texts before;
  Texts after;
  std::optional<std::pair<std::string, std::uint32_t>> first;
  for (const auto& [name, text] : marked) {
    std::size_t at = 0;
    for (std::size_t begin = text.find(open); begin != std::string::npos; begin = text.find(open, at)) {
      const std::size_t end = text.find(close, begin);
      before[name] += text.substr(at, begin - at);
      first = first ? first : std::pair(name, static_cast<std::uint32_t>(before[name].size()));
      before[name] += text.substr(begin + open.size(), end - begin - open.size());
      after[name] += text.substr(at, begin - at) + new_name;
      at = end + close.size();
    }
    before[name] += text.substr(at);
    after[name] += text.substr(at);
  }
  Project project = project_of(before);
  CHECK(to_string(stance::Error{project.errors()}).empty());
  const stance::project::Symbol* const symbol = project.symbol_at(path_of(first->first), first->second);
  REQUIRE(symbol != nullptr);
  commit(project, stance::edit::rename(project, *symbol, new_name));
  for (const auto& [name, text] : after) {
    CHECK(text_of(project, name) == text);
  }
}

stance::Result<stance::edit::Change> rename_at(Project& project, const std::string& file, const std::string& before,
                                               const std::string& new_name) {
  const stance::project::Symbol* const symbol = project.symbol_at(path_of(file), offset_after(project, file, before));
  REQUIRE(symbol != nullptr);
  return stance::edit::rename(project, *symbol, new_name);
}

}  // namespace

TEST_CASE("a state is renamed in paths, variants, parts and scenarios, and not its namesakes") {
  check_rename(
      {{"a.json", R"x({"allow": "stuck-state:‹fight›", "vars": {"fight": 0}, "initial": "‹fight›", // fight
                   "states": {"‹fight›": {"initial": "x", "states": {"x": {"include": "part.json", "params": {"then": "‹fight›.x", "s": "‹fight›"}}},
                                "enter": [{"log": "fight {in( ‹fight› . x )} {fight}"}, {"spawn": "other", "owned": "global.‹fight›"}]}}})x"},
       {"part.json", R"x({"transitions": [{"after": 1, "if": "was(@s) && in(@s.x) && in(‹fight›)", "to": "@then"}]})x"},
       {"b.json", R"({"extends": "a.json", "states": {"‹fight›": {"enter": null}}})"},
       {"c.json",
        R"({"extends": "a.json", "initial": "calm", "states": {"‹fight›": null, "calm": {}}, "allow": null})"},
       {"other.json",
        R"x({"uses": {"it": "a"}, "computed": {"c": "it.in(‹fight›) || in(fight)"}, "initial": "fight", "states": {"fight": {}}})x"},
       {"run.json",
        R"x({"machines": ["b.json"], "entities": [{"machine": "b", "name": "e"}], "steps": [{"expect": "e.in(‹fight›.x)"}]})x"}},
      "싸움");
  check_rename({{"a.json", R"({"regions": [{"name": "‹legs›", "sequence": [{"name": "legs", "wait": 1}]}]})"},
                {"b.json", R"({"extends": "a.json", "regions": {"‹legs›": {"sequence": {"legs": {"wait": 2}}}}})"}},
               "arms");
}

TEST_CASE("a var is renamed through refs, families, `with` and a reload") {
  check_rename(
      {{"enemy.json",
        R"x({"vars": {"‹hp›": 1}, "global": {"update": ["‹hp› -= 1", {"log": "\"hp\"\t{‹hp›:03} {text('it''s {‹hp›}')}"}]}})x"},
       {"ghost.json", R"({"counts_as": "enemy", "computed": {"‹hp›": "0"}})"},
       {"hero.json", R"x({"vars": {"hp": 9}, "global": {"enter": {"spawn": "enemy", "with": {"‹hp›": "hp"}},
                                   "update": "hp = sum([e.‹hp› for e in entities(enemy)])"}})x"},
       {"later/enemy.json", R"({"vars": {"‹hp›": 2}})"},
       {"run.json", R"({"machines": ["enemy.json"], "entities": [{"machine": "enemy", "set": {"‹hp›": 3}}],
                                 "steps": [{"set": {"enemy#1.‹hp›": 4}}, {"reload": "later/enemy.json"}]})"}},
      "health");
  check_rename({{"a.json", R"({"vars": {"‹n›": 0}, "regions": [{"name": "r", "include": "part.json"}]})"},
                {"b.json", R"({"constants": {"‹n›": 0}, "regions": [{"name": "r", "include": "part.json"}]})"},
                {"part.json", R"({"update": {"log": "{‹n›}"}})"}},
               "count_of");
}

TEST_CASE("events, fields, enums and members are renamed in the whole world") {
  const auto world = [](const std::string& event, const std::string& field, const std::string& type,
                        const std::string& member) {
    Texts texts{
        {"a.json",
         R"x({"enums": {"TYPE": ["MEMBER", "calm"]}, "events": {"EVENT": {"FIELD": "TYPE"}, "other": {"how": "int"}},
                    "constants": {"usual": "MEMBER", "word": "wild"}, "computed": {"pick": "now > 1 ? 'MEMBER' : usual"},
                    "vars": {"all": {"type": "list<TYPE>", "value": ["MEMBER"]}},
                    "tables": {"t": {"columns": {"k": "TYPE"}, "key": "k", "rows": [{"k": "calm"}, {"k": "MEMBER"}]}},
                    "initial": "s", "states": {"s": {"defer": ["EVENT"], "transitions": [{"on": "EVENT", "if": "event.FIELD == pick && t['MEMBER'].k != 'MEMBER' && word == 'wild'"}]}}})x"},
        {"b.json", R"({"events": {"EVENT": {"FIELD": "TYPE"}}, "enums": {"TYPE": ["MEMBER", "calm"]},
                    "global": {"enter": [{"raise": "EVENT", "with": {"FIELD": "'MEMBER'"}}, {"cancel": "EVENT"}]}})"},
        {"run.json",
         R"({"machines": ["b.json"], "entities": [{"machine": "b", "name": "e"}], "inputs": [{"send": "EVENT", "to": "e", "with": {"FIELD": "MEMBER"}}]})"}};
    for (auto& [name, text] : texts) {
      for (const auto& [hole, word] : Texts{{"EVENT", event}, {"FIELD", field}, {"TYPE", type}, {"MEMBER", member}}) {
        for (std::size_t at = text.find(hole); at != std::string::npos; at = text.find(hole)) {
          text.replace(at, hole.size(), word);
        }
      }
    }
    return texts;
  };
  check_rename(world("‹hit›", "how", "mood", "wild"), "удар");
  check_rename(world("hit", "‹how›", "mood", "wild"), "sender");
  check_rename(world("hit", "how", "‹mood›", "wild"), "temper");
  check_rename(world("hit", "how", "mood", "‹wild›"), "none");
}

TEST_CASE("a text that is compared with what gives a member is that member") {
  check_rename(
      {{"a.json",
        R"x({"enums": {"plan": ["‹flee›"]}, "vars": {"mode": {"type": "plan"}}, "constants": {"usual": "‹flee›"},
                               "computed": {"wanted": "usual", "is_it": "'‹flee›' == usual || contains(['x', '‹flee›'], wanted)"},
                               "global": {"update": "mode = wanted"}})x"},
       {"run.json",
        R"({"machines": ["a.json"], "entities": [{"machine": "a", "name": "it"}], "steps": [{"expect": "it.wanted == '‹flee›'"}]})"}},
      "run");
}

TEST_CASE("a machine that has its file's name may get any file's name") {
  Project project = project_of({{"orc.json", R"x({"computed": {"n": "count(orc)"}})x"}});
  commit(project, rename_at(project, "orc.json", "(o", "big-orc"));
  CHECK(text_of(project, "big-orc.json") == R"x({"computed": {"n": "count('big-orc')"}})x");
}

TEST_CASE("functions, bound names, columns, params and entities are renamed") {
  check_rename(
      {{"a.json", R"x({"actions": {"‹heal›(n: int)": []}, "vars": {"heal": 0}, "global": {"enter": "‹heal›(heal)"}})x"},
       {"b.json", R"x({"extends": "a.json", "actions": {"‹heal›(m: float)": []}})x"},
       {"c.json", R"x({"extends": "a.json", "actions": {"‹heal›": null}, "global": null})x"}},
      "mend");
  check_rename({{"a.json", R"x({"computed": {"f(‹n›: int, m: int)": "‹n› + m", "g(n: int)": "n"}})x"}}, "k");
  check_rename(
      {{"a.json",
        R"x({"global": {"enter": [{"for": "‹i› in range(2)", "do": {"log": "{‹i›}"}}, "let i = size([j for j in [1]])"]}})x"}},
      "j");
  check_rename(
      {{"a.json",
        R"x({"tables": {"t": {"columns": {"‹id›": "string"}, "key": "‹id›", "rows": "rows.json"}}, "computed": {"id": "first(t).‹id›"}})x"},
       {"rows.json", R"([{"‹id›": "id"}])"}},
      "name");
  check_rename(
      {{"a.json", R"({"regions": [{"name": "r", "include": "part.json", "params": {"‹wait›": 1}}]})"},
       {"part.json", R"({"note": "For @‹wait› s", "transitions": [{"after": "@‹wait›"}, {"after": "2 * @‹wait›"}]})"}},
      "seconds");
  check_rename(
      {{"a.json", R"({"uses": {"‹boss›": "a"}, "vars": {"r": {"type": "ref"}}, "global": {"enter": "r = ‹boss›"}})"},
       {"run.json",
        R"({"machines": ["a.json"], "entities": [{"machine": "a", "name": "‹boss›", "set": {"r": "‹boss›"}}],
                                 "steps": [{"draw": {"‹boss›": [0.5]}}, {"expect": "‹boss›.r == ‹boss›"}]})"}},
      "chief");
}

TEST_CASE("a name is written with escapes where the file has them") {
  Project project = project_of({{"a.json", R"({"vars": {"caf\u00e9": 0}, "global": {"update": "caf\u00e9 += 1"}})"}});
  commit(project, rename_at(project, "a.json", "{\"caf", "th𠮷"));
  CHECK(text_of(project, "a.json") ==
        R"({"vars": {"th\ud842\udfb7": 0}, "global": {"update": "th\ud842\udfb7 += 1"}})");
}

TEST_CASE("a machine takes its file along") {
  Project project = project_of(
      {{"big-orc.json", "{}"},
       {"sub/chief.json",
        R"x({"extends": "..\\big-orc.json", "computed": {"n": "count('big-orc')"}, "vars": {"v": {"type": "ref<big-orc>"}}})x"},
       {"run.json",
        R"({"machines": ["./big-orc.json"], "entities": [{"machine": "big-orc"}], "steps": [{"draw": {"big-orc#1": []}}]})"}});
  CHECK(refusal_of(rename_at(project, "run.json", "\"machine\": \"big", "run")) ==
        "name-clash: there is a file of this name already");
  commit(project, rename_at(project, "run.json", GENERATE("\"machine\": \"big", "./big"), "ogre"));
  CHECK(text_of(project, "big-orc.json") == "(missing)");
  CHECK(text_of(project, "ogre.json") == "{}");
  CHECK(text_of(project, "sub/chief.json") ==
        R"x({"extends": "..\\ogre.json", "computed": {"n": "count('ogre')"}, "vars": {"v": {"type": "ref<ogre>"}}})x");
  CHECK(text_of(project, "run.json") ==
        R"({"machines": ["./ogre.json"], "entities": [{"machine": "ogre"}], "steps": [{"draw": {"ogre#1": []}}]})");
}

TEST_CASE("a rename that would change a meaning is refused, with the reason") {
  Project project = project_of(
      {{"a.json", R"x({"entity": "Miner", "vars": {"n": 0, "m": 0, "v": {"type": "vec2"}}, "enums": {"mood": ["calm"]},
      "events": {"hit": {}, "got_key": {}}, "global": {"update": ["let x = thirst", "n = x + thirst + m", {"log": "{dt}"}]}, "initial": "p",
      "states": {"p": {"transitions": [{"on": "hit", "to": "r"}]}, "q": {"initial": "r", "states": {"r": {}}},
                 "s": {"initial": "t", "states": {"t": {"include": "part.json", "params": {"item": "key"}}}}, "u": {"sequence": [{"wait": 1}], "transitions": [{"if": "in(step1)"}]}}})x"},
       {"part.json", R"({"transitions": [{"on": "got_@item"}]})"},
       {"b.json", R"({"events": {"miss": {}}})"},
       {"variant.json", R"({"extends": "a.json", "vars": {"extra": 0}})"}});
  REQUIRE(project.errors().empty());
  const auto refusal = [&](const std::string& before, const std::string& name) {
    return refusal_of(rename_at(project, "a.json", before, name));
  };
  CHECK(refusal("= th", "silver") ==
        "cannot-rename: 'thirst' cannot be renamed: it is a C++ member that the game registers");
  CHECK(refusal("{d", "step") == "cannot-rename: 'dt' cannot be renamed: it is built in");
  CHECK(refusal("\"got", "took") ==
        "cannot-rename: 'got_key' cannot be renamed: an included file puts that name together from parameters");
  CHECK(refusal("in(st", "first") == "cannot-rename: 'step1' cannot be renamed: its sequence gives it that name");
  CHECK(refusal("{\"n", "self") == "bad-name: 'self' cannot be the name of a var");
  CHECK(refusal("{\"n", "two words").starts_with("bad-name"));
  CHECK(refusal("{\"n", "m") == "name-clash: 'm' is taken here");
  CHECK(refusal("{\"n", "x") == "name-clash: after this change, 'x' is already a var");
  CHECK(refusal("{\"n", "thirst") ==
        "name-clash: 'thirst' is a C++ member of 'Miner' already, and the two would become one");
  CHECK(refusal("let x", "thirst").starts_with("name-clash: 'thirst' is a C++ member"));
  CHECK(refusal("{\"n", "dt").starts_with("name-clash: 'dt' is built in already"));
  CHECK(refusal("{\"n", "extra") == "name-clash: 'extra' is a var of 'variant' already, and the two would become one");
  CHECK(refusal("{\"hi", "miss") == "name-clash: 'miss' is an event already, and the two would become one");
  CHECK(refusal("{\"moo", "vec2").starts_with("name-clash: after this change, this would have another meaning"));
  CHECK(refusal("\"initial\": \"t", "r").starts_with("ambiguous-state: after this change, 'r' could be"));
  CHECK(refusal("\"initial\": \"p", "r").starts_with("name-clash"));
}

TEST_CASE("errors stop a rename only where they may hide a use") {
  Project project = project_of(
      {{"a.json", R"({"vars": {"n": 0, "m": 0}, "global": {"update": ["n += 1", "m = (", {"log": "n"}]}} // n)"}});
  CHECK(refusal_of(rename_at(project, "a.json", ", \"m", "k")) ==
        "cannot-rename: this may be the same 'm', but an error keeps that from being known");
  commit(project, rename_at(project, "a.json", "{\"n", "k"));
  project.set_text(path_of("run.json"), R"({"machines": ["a.json"], "entities": [{"machine": "a", "set": {"k": 1}}]})");
  CHECK(refusal_of(rename_at(project, "a.json", "{\"k", "n")).starts_with("cannot-rename"));
}

TEST_CASE("a rename points to the old name in text that is never checked") {
  Project project = project_of(
      {{"a.json", R"({"vars": {"n": 0, "on": 0}, "regions": [{"name": "r", "include": "part.json", "enter": null}]})"},
       {"part.json", R"({"enter": "n = 1", "transitions": [{"on": "$done"}]})"},
       {"run.json", R"({"machines": ["a.json"], "steps": [{"restore": "old.save"}, {"expect": "it.n == 1"}]})"}});
  CHECK(rename_at(project, "a.json", "{\"n", "m")->notes.size() == 2);
  CHECK(rename_at(project, "a.json", ", \"o", "m")->notes.empty());
}

TEST_CASE("a rename that changes the order of draws says so") {
  Project project = project_of(
      {{"a.json",
        R"x({"events": {"e": {"a": "float", "m": "float"}}, "global": {"enter": {"raise": "e", "with": {"a": "random()", "m": "random()"}}}})x"}});
  CHECK(rename_at(project, "a.json", "{\"a", "b")->notes.empty());
  CHECK(rename_at(project, "a.json", "{\"a", "z")->notes.size() == 1);
}

}  // namespace edit_test
