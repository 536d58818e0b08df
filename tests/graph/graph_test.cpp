#include "kit/graph/graph.hpp"

#include <set>
#include <string>

#include "kit/graph/diagram.hpp"
#include "lint/support.hpp"
#include "support/catch.hpp"

namespace graph_test {
namespace {

using lint_test::load;
using lint_test::load_text;

bool has(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

using Arrows = std::multiset<std::string>;

Arrows arrows_of(const stance::model::Library& library, const stance::graph::GraphOptions& options) {
  const stance::graph::Diagram diagram = stance::graph::diagram_of(library, *library.machines[0], options);
  Arrows arrows;
  for (const stance::graph::Arrow& arrow : diagram.arrows) {
    std::string text = diagram.shapes[arrow.from].title + " > " + diagram.shapes[arrow.to].title + ":";
    text += arrow.caption.trigger.empty() ? "" : " " + arrow.caption.trigger;
    for (const std::string& line : arrow.caption.details) {
      text += " " + line;
    }
    arrows.insert(text);
  }
  return arrows;
}

const char* const markup_machine = R"json({
  "vars": { "word": "" },
  "initial": "graph",
  "states": {
    "graph": { "transitions": [{ "if": "word == '<img src=x> \" | `a` \\G'", "to": "end" }] },
    "end": { "transitions": [{ "after": 1, "to": "광산" }] },
    "광산": {}
  }
})json";

}  // namespace

TEST_CASE("a picture has every state and every transition with a target") {
  const auto subject = load({{STANCE_SOURCE_DIR "/tests/graph/every_shape.json"}});
  const stance::model::Machine& machine = *subject.library.machines[0];
  const std::string svg = *stance::graph::to_svg(stance::graph::to_dot(subject.library, machine));
  for (std::size_t state = 0; state < machine.states.size(); ++state) {
    CHECK(has(svg, "id=\"s" + std::to_string(state) + "\""));
  }
  for (std::size_t index = 0; index < machine.transitions.size(); ++index) {
    CHECK(has(svg, "id=\"t" + std::to_string(index) + "\"") == machine.transitions[index].has_target());
  }
  for (const char* words : {"1. immediate", "[health &lt;= 0]", "2. on hit", "weight rage", "defers stun",
                            "(keep time)", "previous", "cluster region", "state final"}) {
    INFO(words);
    CHECK(has(svg, words));
  }
  const std::string chart = stance::graph::to_mermaid(subject.library, machine);
  for (const char* words : {"[\"arms · region 1\"]", "(((\"dead\")))", "|\"after 0.5 s\"|", "weight rage"}) {
    INFO(words);
    CHECK(has(chart, words));
  }
}

TEST_CASE("a sequence is a list whose steps have ids of their own") {
  const auto subject = load({{STANCE_SOURCE_DIR "/tests/graph/sequences.json"}});
  const stance::model::Machine& machine = *subject.library.machines[0];
  for (const bool left_to_right : {false, true}) {
    const std::string svg = *stance::graph::to_svg(stance::graph::to_dot(subject.library, machine, {left_to_right}));
    for (stance::model::StateIndex state = 1; state < machine.states.size(); ++state) {
      const bool is_row = machine.states[state].children.empty() &&
                          machine.states[machine.states[state].parent].sequence != stance::model::State::Sequence::no;
      INFO(path_of(machine, state));
      CHECK(has(svg, "id=\"s" + std::to_string(state) + (is_row ? "\" class=\"step\">" : "\"")));
    }
    for (const char* words : {"wait 0.2 s", "until tired", "wait_for go", "skip bored", "loop !tired → aim",
                              "task walk_to(4)", "on $failed", "score 0.5", "[!tired]", "log &lt;/a&gt; {}"}) {
      INFO(words);
      CHECK(has(svg, words));
    }
    CHECK(!has(svg, "<a "));
  }
  const std::string chart = stance::graph::to_mermaid(subject.library, machine);
  for (const char* words : {"<br>• aim · wait 0.2 s<br>", "{\"best\"}", "|\"in fetch, on #36;failed\"|"}) {
    INFO(words);
    CHECK(has(chart, words));
  }
}

TEST_CASE("a state's inside has the transitions that cross its border") {
  const auto subject = load({{STANCE_SOURCE_DIR "/tests/graph/every_shape.json"}});
  const stance::model::Machine& machine = *subject.library.machines[0];
  CHECK(arrows_of(subject.library, {.state = *find_state(machine, "legs")}) ==
        Arrows{"initial > stand:", "legs > dead: in global, immediate [health <= 0]",
               "legs > stunned: in global, on stun", "asleep > chase: on taunt", "any > chase: on taunt",
               "legs > asleep: in fight [rage > 30 && health > 90 && time_in_state > 60]", "chase > stand: after 4 s"});
}

TEST_CASE("a folded state has the transitions of those inside it, and one arrow for each") {
  const auto subject = load({{STANCE_SOURCE_DIR "/tests/graph/every_shape.json"}});
  const Arrows arrows = arrows_of(subject.library, {.depth = 1});
  CHECK(arrows.count("asleep > fight: on taunt → arms.choose and legs.chase") == 1);
  CHECK(arrows.size() == 6);
  const auto steps = load({{STANCE_SOURCE_DIR "/tests/graph/sequences.json"}});
  CHECK(arrows_of(steps.library, {.depth = 1}).count("volley > rest: in fetch, on $failed") == 1);
}

TEST_CASE("in every view, each arrow is there once and joins shapes that are drawn") {
  for (const char* name : {"every_shape.json", "sequences.json"}) {
    const auto subject = load({{STANCE_SOURCE_DIR "/tests/graph/" + std::string(name)}});
    const stance::model::Machine& machine = *subject.library.machines[0];
    for (stance::model::StateIndex state = 0; state < machine.states.size(); ++state) {
      for (const std::uint64_t depth : {1U, 2U, 9U}) {
        INFO(name << " " << path_of(machine, state) << " " << depth);
        const auto diagram =
            stance::graph::diagram_of(subject.library, machine, {.state = state, .depth = depth, .actions = true});
        std::set<std::size_t> drawn;
        std::set<std::string> ids;
        for (const stance::graph::Shape& shape : diagram.shapes) {
          for (const std::size_t member : shape.members) {
            drawn.insert(member);
            CHECK(ids.insert(diagram.shapes[member].id).second);
          }
        }
        for (const stance::graph::Arrow& arrow : diagram.arrows) {
          CHECK((drawn.contains(arrow.from) && drawn.contains(arrow.to)));
          CHECK((arrow.id.empty() || ids.insert(arrow.id).second));
        }
      }
    }
  }
}

TEST_CASE("actions are shown whole, and stay text") {
  const auto subject = load_text(R"json({"vars": {"n": 0}, "events": {"hit": {"by": "int"}}, "initial": "a", "states": {
    "a": {"enter": {"log": "<b>{n}"}, "exit": {"if": "n > 1", "then": "n = 0", "else": "n = 2"},
          "transitions": [{"on": "hit", "do": {"with": {"by": 1}, "delay": 2, "send": "hit"}, "to": "a"}]}}})json");
  const stance::model::Machine& machine = *subject.library.machines[0];
  CHECK(!has(stance::graph::to_dot(subject.library, machine), "n = 0"));
  const std::string svg = *stance::graph::to_svg(stance::graph::to_dot(subject.library, machine, {.actions = true}));
  for (const char* words : {"enter / log &quot;&lt;b&gt;{n}&quot;", "exit / if n &gt; 1 { n = 0 } else { n = 2 }",
                            "/ send hit delay 2 with by = 1"}) {
    INFO(words);
    CHECK(has(svg, words));
  }
  CHECK(
      has(stance::graph::to_mermaid(subject.library, machine, {.actions = true}), "log #34;#60;b#62;#123;n#125;#34;"));
}

TEST_CASE("names and guards stay text") {
  const auto subject = load({{"<b>&amp; \" \\N ]]> \n end.json", markup_machine}});
  const stance::model::Machine& machine = *subject.library.machines[0];
  const std::string svg = *stance::graph::to_svg(stance::graph::to_dot(subject.library, machine));
  CHECK(has(svg, "&lt;b&gt;&amp;amp; &quot; \\N ]]&gt; \\n end"));
  CHECK(has(svg, "&lt;img src=x&gt; &quot; | `a` \\G"));
  CHECK(has(svg, ">광산<"));
  CHECK(has(stance::graph::to_mermaid(subject.library, machine), "#60;img src=x#62; #34; #124; #96;a#96; #92;G"));
}

TEST_CASE("a long comprehension is broken before its clauses") {
  const auto subject = load_text(R"json({ "vars": { "scores": { "type": "list<int>" } }, "initial": "a", "states": {
    "a": { "transitions": [{ "if": "any([score > 100 for score in scores if score % 2 == 0])", "to": "a" }] }
  } })json");
  const std::string svg = *stance::graph::to_svg(stance::graph::to_dot(subject.library, *subject.library.machines[0]));
  CHECK(has(svg, ">if score % 2 == 0])]<"));
}

TEST_CASE("a missing or failing Graphviz gets a clear error") {
  CHECK(stance::graph::to_svg("digraph {}", {.program = "no-such-dot"}).error().diagnostics.at(0).code ==
        "no-graphviz");
  CHECK(has(stance::graph::to_svg("digraph {").error().diagnostics.at(0).message, "syntax error"));
}

}  // namespace graph_test
