#include <stdexcept>
#include <string>
#include <vector>

#include "model/definition.hpp"
#include "model/loading.hpp"
#include "model/name_lookup.hpp"
#include "support/catch.hpp"
#include "syntax/json.hpp"

namespace stance::model::testing {
namespace {

std::vector<Op> ops_of(const Expression& expression) {
  std::vector<Op> ops;
  for (const Node& node : expression.nodes) {
    ops.push_back(node.op);
  }
  return ops;
}

std::vector<std::string> names_of(const Library& library) {
  std::vector<std::string> names;
  for (const auto& machine : library.machines) {
    names.push_back(machine->name);
  }
  return names;
}

std::int64_t first_constant(const Loaded& loaded) {
  return core::as_int(loaded.library.machines[0]->constants.at(0).value.bits);
}

std::vector<std::string> files_of(const Machine& machine) {
  std::vector<std::string> paths;
  for (const FileText& file : texts_of(machine)) {
    paths.push_back(file.path);
  }
  return paths;
}

}  // namespace

TEST_CASE("conversions are written out, with operands first and from left to right") {
  const Loaded loaded = *load_text(R"json({"entity": "Soldier", "global": {"enter": [
    "speed += health / 2", "shoot(health + 1, 'prone')", {"if": "none != buddy", "then": []},
    {"log": "a {stance} b"}]}})json");
  const Actions& actions = loaded.library.machines[0]->states[root].enter;
  CHECK(ops_of(actions[0].value) ==
        std::vector{Op::member, Op::member, Op::to_float, Op::literal, Op::to_float, Op::divide, Op::add});
  CHECK(actions[0].value.root().operands == std::vector<std::uint32_t>{0, 5});
  CHECK(actions[1].arguments[0].text == "health + 1");
  CHECK(actions[1].arguments[0].root().op == Op::to_float);
  CHECK(core::as_int(actions[1].arguments[1].root().bits) == -1);
  CHECK(ops_of(actions[2].value) == std::vector{Op::member, Op::is_none, Op::logical_not});
  CHECK(actions[3].wording.texts == std::vector<std::string>{"a ", " b"});
  CHECK(core::text_at(location_of(actions[1].arguments[0], actions[1].arguments[0].nodes[1])) == "1");
}

TEST_CASE("a column is right after Korean text and escapes") {
  const std::string text = R"({"vars": {"금": 0}, "global": {"enter": {"log": "광산\t{\uae08 + oops}"}}})";
  const Diagnostic error = load_text(text).error().diagnostics.at(0);
  CHECK(error.column == 63);
  CHECK(error.excerpt.substr(error.mark_begin, error.mark_end - error.mark_begin) == "oops");
}

TEST_CASE("states are in tree order, and are found by path or by suffix") {
  const Loaded loaded = *load_text(R"({"regions": [
    {"name": "z", "initial": "b", "states": {"b": {}, "a": {}}}, {"name": "a", "regions": [{"name": "b"}]}]})");
  const Machine& machine = *loaded.library.machines[0];
  std::vector<std::string> paths;
  for (StateIndex state = 0; state < machine.states.size(); ++state) {
    paths.push_back(path_of(machine, state));
  }
  CHECK(paths == std::vector<std::string>{"global", "z", "z.a", "z.b", "a", "a.b"});
  CHECK(machine.states[1].initial == 3);
  CHECK(machine.states[1].end == 4);
  CHECK(common_ancestor(machine, 2, 3) == 1);
  CHECK(*find_state(machine, "a") == 4);
  CHECK(*find_state(machine, "global.z.b") == 3);
  CHECK(codes_of(find_state(machine, "b")) == "ambiguous-state");
  CHECK(codes_of(find_state(machine, "z.")) == "unknown-state");
}

TEST_CASE("named machines follow those asked for, in the order of their names") {
  const Loaded loaded = *load_files({{"a.json", R"({"uses": {"x": "z"}, "global": {"enter": {"spawn": "m"}}})"},
                                     {"z.json", R"json({"computed": {"n": "count(b) + count(a)"}})json"},
                                     {"m.json", "{}"},
                                     {"b.json", "{}"}});
  CHECK(names_of(loaded.library) == std::vector<std::string>{"a", "b", "m", "z"});
  CHECK(loaded.library.machines[0]->uses[0].machine == 3);
}

TEST_CASE("a world agrees on its names") {
  const std::string first = R"({"enums": {"e": ["x"]}, "events": {"go": {"n": "int"}}})";
  const ReadFile read = reader_of({{"a.json", first}, {"./a.json", first}, {"b.json", R"({"name": "a"})"}});
  const Library base = load(test_library(), {{.path = "a.json"}}, read)->library;
  CHECK(load(base, {{.path = "./a.json"}}, read)->library.machines == base.machines);
  CHECK(codes_of(load(base, {{.path = "b.json"}}, read)) == "name-clash");
  CHECK(codes_of(load(base, {{.path = "c.json", .text = R"({"events": {"go": {}}})"}}, read)) == "event-conflict");
  CHECK(codes_of(load(base, {{.path = "c.json", .text = R"({"enums": {"e": ["y"]}})"}}, read)) == "enum-conflict");
  CHECK(codes_of(load_files({{"a.json", R"({"uses": {"o": "b"}, "computed": {"x": "o.y"}})"},
                             {"b.json", R"({"uses": {"o": "a"}, "computed": {"y": "o.x"}})"}})) == "computed-cycle");
}

TEST_CASE("a load that fails or throws leaves the library as it was", "[throws]") {
  Library library = load_text(R"({"events": {"go": {}}})")->library;
  const auto load_more = [&](const std::string& keys, const ReadFile& read) {
    return load_into(
        library, {{.path = "b.json", .text = R"({"enums": {"e": ["x"]}, "events": {"ev": {}}, )" + keys + "}"}}, read);
  };
  CHECK(codes_of(load_more(R"("name": "a")", {})) == "name-clash");
  CHECK(codes_of(load_more(R"("uses": {"o": "c"})", reader_of({{"c.json", R"({"oops": 1})"}}))) == "unknown-key");
  const ReadFile throwing = [](const std::string& /*path*/) -> Result<std::string> { throw std::runtime_error("no"); };
  CHECK_THROWS(load_more(R"("uses": {"o": "c"})", throwing));
  CHECK(names_of(library) == std::vector<std::string>{"a"});
  CHECK((library.enums.size() == 1 && library.events.size() == 1));
  CHECK((library.find_machine("a") == 0 && library.find_event("go") == 0));
  CHECK_FALSE(
      (library.find_machine("b") || library.find_machine("c") || library.find_enum("e") || library.find_event("ev")));
  CHECK(*load_more(R"("uses": {"o": "a"})", {}) == std::vector<MachineIndex>{1});
  CHECK((library.find_machine("b") == 1 && library.find_enum("e") == 1 && library.find_event("ev") == 1));
}

TEST_CASE("a definition's names hide members, and both hide built-ins") {
  const Library library = load_text(R"({"entity": "Soldier", "constants": {"rank": 1}, "vars": {"now": 0},
    "computed": {"health": "1"}, "uses": {"buddy": "a"}})")
                              ->library;
  const auto kinds_of = [&](std::string_view name) {
    const Machine& machine = *library.machines[0];
    return std::pair(find_name(library, machine, name, SeenBy::host).kind,
                     find_outer_name(library, machine, name, SeenBy::host).kind);
  };
  CHECK(kinds_of("rank") == std::pair(NameKind::constant, NameKind::member));
  CHECK(kinds_of("now") == std::pair(NameKind::var, NameKind::built_in));
  CHECK(kinds_of("health") == std::pair(NameKind::computed, NameKind::member));
  CHECK(kinds_of("buddy") == std::pair(NameKind::use, NameKind::member));
  CHECK(kinds_of("speed").first == NameKind::member);
  CHECK(kinds_of("dt").first == NameKind::built_in);
  for (const char* name : {"", "count", "was", "min"}) {
    CHECK(kinds_of(name).first == NameKind::unknown);
  }
}

TEST_CASE("a merge notes the transitions and actions that it replaces") {
  const Loaded loaded = *load_files(
      {{"a.json", R"({"extends": "b.json", "computed": {"exit": "2"}, "global": {"enter": "n = 2", "exit": null},
                     "states": {"s": {"transitions": [], "update": {"log": "b"}}}})"},
       {"b.json", R"({"vars": {"n": 0}, "computed": {"exit": "1"}, "global": {"enter": ["n = 1"], "exit": "n = 1"},
                     "initial": "s", "states": {"s": {"include": "c.json", "update": {"log": "a"}}}})"},
       {"c.json", R"({"transitions": [{"to": "s"}]})"}});
  std::vector<std::string> noted;
  for (const Replacement& each : loaded.library.machines[0]->definition->replacements) {
    noted.push_back(each.where.source->path() + " " + std::string(each.key) + " " +
                    std::string(core::text_at(each.dropped.where)));
  }
  CHECK(noted == std::vector<std::string>{R"(a.json enter ["n = 1"])", R"(a.json transitions [{"to": "s"}])"});
}

TEST_CASE("a wrong registration fails every load") {
  Registry types;
  types.add<Soldier>("Soldier").field<&Soldier::stance>("stance");
  CHECK(codes_of(load(empty_library(core::freeze(types)), {{.path = "a.json", .text = "{}"}}, {})) ==
        "bad-registration");
}

TEST_CASE("extends merges first, and includes are expanded afterwards") {
  const Files files = {
      {"a.json", R"({"extends": "base/b.json", "vars": {"gone": null}, "states": {"s": {"params": {"t": 5}}}})"},
      {"base/b.json", R"({"name": "base", "vars": {"gone": 1, "n": 2}, "initial": "s",
                          "states": {"s": {"include": "part.json", "params": {"t": 1}, "exit": null}}})"},
      {"base/part.json", R"({"include": "core.json", "enter": "n = @t"})"},
      {"base/core.json", R"({"update": {"spawn": "pet"}, "exit": "gone = 1"})"},
      {"base/pet.json", "{}"}};
  const Loaded loaded = *load_files(files);
  const Machine& machine = *loaded.library.machines[0];
  CHECK(names_of(loaded.library) == std::vector<std::string>{"a", "pet"});
  CHECK(machine.vars.size() == 1);
  CHECK(machine.states[1].enter.at(0).value.text == "n = 5");
  CHECK(machine.states[1].exit.empty());
  CHECK(files_of(machine) == std::vector<std::string>{"a.json", "base/b.json", "base/part.json", "base/core.json"});
  CHECK(core::diagnose(machine.states[1].update.at(0).where, "", "").notes ==
        std::vector<std::string>{"included from base/part.json:1:2", "included from base/b.json:2:44",
                                 "extended from a.json:1:2"});
}

TEST_CASE("a machine from a scenario with a repeated key does not load") {
  for (const char* const text : {R"([{"vars": {}, "vars": {"x": 0}, "global": {"update": "x = 1"}}])",
                                 R"([{"global": {"update": "x = 1"}}, {"vars": {}, "vars": {"x": 0}}])"}) {
    const auto scenario = *syntax::parse_json(text, "s.json");
    const Origin origin{.document = scenario, .value = &scenario->root.items()[0]};
    const auto loaded = load(test_library(), {origin}, reader_of({}));
    REQUIRE_FALSE(loaded);
    CHECK(loaded.error().diagnostics.back().code == "repeated-key");
  }
}

TEST_CASE("a machine from a scenario can be rebuilt from its texts") {
  const auto scenario = *syntax::parse_json("[0,\n\n{\"extends\": \"b.json\"}]", "s.json");
  const Origin origin{.document = scenario, .value = &scenario->root.items()[1]};
  const Loaded loaded =
      *load(test_library(), {origin}, reader_of({{"b.json", R"({"constants": {"c": 1}})"}}), {{"c", 7}});
  const Machine& machine = *loaded.library.machines[0];
  CHECK_FALSE(machine.definition->has_own_file);
  CHECK(files_of(machine) == std::vector<std::string>{scenario->source->path(), "b.json"});

  const std::vector<FileText> texts = texts_of(machine);
  const Origin again{.path = texts[0].path, .text = texts[0].text, .constants = machine.overrides};
  const Loaded rebuilt = *load(test_library(), {again}, reader_of({{texts.at(1).path, texts.at(1).text}}));
  CHECK(first_constant(rebuilt) == 7);
  CHECK(core::position_of(rebuilt.library.machines[0]->where).line == 3);
}

TEST_CASE("an override must fit a constant") {
  const Files files = {{"a.json", R"({"constants": {"c": 1}})"}};
  CHECK(first_constant(*load_files(files, {{"c", 4.0}})) == 4);
  CHECK(codes_of(load_files(files, {{"c", 4.5}})) == "type-mismatch");
  CHECK(codes_of(load_files(files, {{"d", 4}})) == "unknown-name");
}

TEST_CASE("replace keeps numbers and overrides, and checks every machine again") {
  const Files files = {{"a.json", R"({"constants": {"c": 1}, "vars": {"n": 0}, "uses": {"o": "b"}})"},
                       {"b.json", R"({"uses": {"o": "a"}, "computed": {"x": "o.n"}})"}};
  const Library base = load_files(files, {{"c", 9}})->library;
  const auto replaced = [&](const std::string& text) {
    return replace(base, {{.path = "a.json", .text = text}}, reader_of({}));
  };
  const Loaded edited = *replaced(R"({"constants": {"c": 2}, "vars": {"m": 0, "n": 0.5}})");
  CHECK(first_constant(edited) == 9);
  CHECK(edited.machines == std::vector<MachineIndex>{0});
  CHECK(edited.library.machines[1]->computed[0].value.root().index == 1);
  CHECK(type_name(edited.library, edited.library.machines[1]->computed[0].value.root().type) == "float");
  CHECK(replaced("{}").error().diagnostics.at(0).file == "b.json");
  CHECK(codes_of(replaced(R"({"entity": "Soldier", "vars": {"n": 0}})")) == "entity-changed");
  CHECK(codes_of(replaced(R"({"name": "new"})")) == "unknown-machine");
  CHECK(codes_of(replaced("{")) == "json-syntax");
}

TEST_CASE("allowances say what they cover") {
  const Loaded loaded = *load_text(R"({"allow": "a:name", "vars": {"m": 0, "n": {"value": 1, "allow": ["b"]}},
    "global": {"transitions": [{}, {"allow": "c", "do": {"log": "", "allow": "d"}}]}})");
  const Machine& machine = *loaded.library.machines[0];
  const std::vector<Allowance>& allowed = machine.allowances;
  REQUIRE(allowed.size() == 4);
  CHECK((allowed[0].code == "a" && allowed[0].name == "name" && allowed[0].scope == Allowance::Scope::definition));
  CHECK((allowed[1].scope == Allowance::Scope::var && allowed[1].index == 1));
  CHECK((allowed[2].scope == Allowance::Scope::transition && allowed[2].index == 1));
  CHECK(allowed[3].covers.offset == machine.transitions[1].actions[0].where.offset);
}

TEST_CASE("a scenario's condition names entities, and has no entity of its own") {
  const Library library = load_text(R"({"vars": {"n": 0}, "initial": "s", "states": {"s": {}}})")->library;
  const auto check = [&](const std::string& text) {
    const auto document = *syntax::parse_json('"' + text + '"', "s.json");
    return check_condition(library, document->root, [](std::string_view name) {
      return name == "dt" ? std::optional(NamedEntity{0, {3, 1}}) : std::nullopt;
    });
  };
  CHECK(check("dt.in(s) && dt.n < now + count(a)")->nodes[0].bits == detail::to_word({3, 1}));
  CHECK(codes_of(check("bob.n == 1")) == "unknown-name");
  CHECK(codes_of(check("dt.n")) == "type-mismatch");
  for (const char* text : {"self == dt", "in(s)", "time_in_state > 0", "chance(1)"}) {
    CHECK(codes_of(check(text)) == "not-allowed-here");
  }
}

}  // namespace stance::model::testing
