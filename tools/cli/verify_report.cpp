#include "cli/verify_report.hpp"

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "core/unicode.hpp"
#include "syntax/json_writer.hpp"

namespace stance::cli {
namespace {

// Each in the order of its enum.
constexpr std::array<std::string_view, 3> verdict_names = {"proved", "violated", "unknown"};
constexpr std::array verdict_colours = {Colour::green, Colour::red, Colour::yellow};
constexpr std::array<std::string_view, 5> beat_names = {"input", "draw", "take", "enter", "fault"};
constexpr std::array beat_colours = {Colour::cyan, Colour::cyan, Colour::dim, Colour::green, Colour::red};
constexpr std::array<std::string_view, 6> ending_names = {"complete", "all-violated", "situations",
                                                          "memory",   "time",         "situation-too-large"};
constexpr std::array<std::string_view, 6> ending_texts = {
    "The search is complete",
    "The search ended with every invariant broken",
    "The search gave up at its limit of situations (--situations)",
    "The search gave up at its limit of memory (--memory)",
    "The search gave up at its limit of time (--time)",
    "The search gave up at a situation of more than 256 KiB"};

template <class Item, std::size_t Size, class Enum>
Item item_for(const std::array<Item, Size>& items, Enum value) {
  return items.at(static_cast<std::size_t>(value));
}

std::string place_of_remark(const verify::Remark& remark) {
  return core::printable(remark.file) + ":" + std::to_string(remark.line);
}

std::string filled_to(std::string text, std::size_t width) {
  return text.append(width - std::min(width, core::display_width(text)), ' ');
}

void print_heading(Console& console, Colour colour, std::string_view word, const verify::Remark& remark) {
  console.print(console.paint(colour, filled_to(std::string(word), 10)) + core::printable(remark.text) + "  " +
                console.paint(Colour::dim, "(" + place_of_remark(remark) + ")") + "\n");
}

void print_story(Console& console, const verify::Counterexample& run) {
  const std::size_t tick_width = std::max<std::size_t>(std::to_string(run.ticks).size(), 4);
  std::size_t name_width = std::string_view("entity").size();
  for (const verify::Beat& beat : run.story) {
    name_width = std::max(name_width, core::display_width(core::printable(beat.entity)));
  }
  const auto columns = [&](const std::string& tick, const std::string& entity) {
    return std::string(4 + tick_width - tick.size(), ' ') + tick + "  " + filled_to(entity, name_width + 2);
  };
  if (!run.story.empty()) {
    console.print(console.paint(Colour::dim, columns("tick", "entity") + "what") + "\n");
  }
  for (std::size_t index = 0; index < run.story.size(); ++index) {
    if (index == verify::Counterexample::opening_beats && run.beats_left_out > 0) {
      console.print(columns("...", "") + counted(run.beats_left_out, "more line") + "\n");
    }
    const verify::Beat& beat = run.story[index];
    console.print(
        columns(std::to_string(beat.tick), core::printable(beat.entity)) +
        console.paint(item_for(beat_colours, beat.kind), filled_to(std::string(item_for(beat_names, beat.kind)), 7)) +
        core::printable(beat.text) + "\n");
  }
}

void print_run(Console& console, const verify::Counterexample& run, const std::string& path) {
  console.print(run.is_shortest ? "  The shortest run takes " + counted(run.ticks, "tick") + ".\n"
                                : "  This run takes " + counted(run.ticks, "tick") + "; there may be a shorter one.\n");
  print_story(console, run);
  console.print("  At its end:\n");
  if (!run.reading.empty()) {
    console.print("    " + console.paint(Colour::bold, core::printable(run.reading)) + "\n");
  }
  for (const std::string& line : run.ending) {
    console.print("    " + core::printable(line) + "\n");
  }
  console.print(path.empty() ? "\n" : "  To play it: stance run " + core::printable(path) + "\n\n");
}

void print_summary(Console& console, const verify::Findings& findings) {
  if (findings.invariants.empty()) {
    console.print("There are no invariants, so the search looked only for faults and for what is never reached.\n");
  }
  console.print(std::string(item_for(ending_texts, findings.ending)) + ": " +
                counted(findings.reached.situations, "situation") + ", " + counted(findings.reached.depth, "tick") +
                " deep.\n");
  if (!findings.growing.empty()) {
    console.print("These kept growing:\n");
  }
  for (const std::string& value : findings.growing) {
    console.print("  " + core::printable(value) + "\n");
  }
  if (findings.blind_spot) {
    console.print("Nothing can be proved, since the search cannot try all that " + findings.blind_spot->text +
                  " may do (" + place_of_remark(*findings.blind_spot) + ").\n");
  }
}

/// Leaves the object open.
syntax::JsonWriter begin_finding(std::string_view kind, std::string_view key, const verify::Remark& remark) {
  syntax::JsonWriter json;
  json.begin_object().member("kind", kind).member(key, remark.text);
  json.member("file", remark.file).member("line", remark.line);
  return json;
}

void add_run(syntax::JsonWriter& json, const verify::Counterexample& run, const std::string& path) {
  json.member("ticks", run.ticks).member("shortest", run.is_shortest);
  if (!path.empty()) {
    json.member("scenario", path);
  }
}

}  // namespace

void print_findings(const verify::Findings& findings, const SaveRun& save, Console& console) {
  for (const verify::InvariantResult& result : findings.invariants) {
    print_heading(console, item_for(verdict_colours, result.verdict), item_for(verdict_names, result.verdict),
                  result.invariant);
    if (result.verdict == verify::Verdict::violated) {
      print_run(console, result.run, save(result.run));
    }
  }
  for (const verify::FaultResult& found : findings.faults) {
    print_heading(console, Colour::red, "fault", found.fault);
    print_run(console, found.run, save(found.run));
  }
  for (const verify::Remark& state : findings.states_never_entered) {
    console.print(place_of_remark(state) + ": never entered: " + core::printable(state.text) + "\n");
  }
  for (const verify::Remark& transition : findings.transitions_never_taken) {
    console.print(place_of_remark(transition) + ": never taken: " + core::printable(transition.text) + "\n");
  }
  print_summary(console, findings);
}

void print_findings_as_json(const verify::Findings& findings, const SaveRun& save, Console& console) {
  const auto print = [&](syntax::JsonWriter json) { console.print(json.end().take() + "\n"); };
  for (const verify::InvariantResult& result : findings.invariants) {
    syntax::JsonWriter json = begin_finding("invariant", "invariant", result.invariant);
    json.member("result", item_for(verdict_names, result.verdict));
    if (result.verdict == verify::Verdict::violated) {
      add_run(json, result.run, save(result.run));
    }
    print(json);
  }
  for (const verify::FaultResult& found : findings.faults) {
    syntax::JsonWriter json = begin_finding("fault", "message", found.fault);
    add_run(json, found.run, save(found.run));
    print(json);
  }
  for (const verify::Remark& state : findings.states_never_entered) {
    print(begin_finding("never-entered", "state", state));
  }
  for (const verify::Remark& transition : findings.transitions_never_taken) {
    print(begin_finding("never-taken", "transition", transition));
  }
  if (findings.blind_spot) {
    print(begin_finding("blind-spot", "cause", *findings.blind_spot));
  }
  syntax::JsonWriter json;
  json.begin_object().member("kind", "search").member("ended", item_for(ending_names, findings.ending));
  json.member("situations", findings.reached.situations).member("depth", findings.reached.depth);
  json.key("growing").begin_array();
  for (const std::string& value : findings.growing) {
    json.value(value);
  }
  print(json.end());
}

}  // namespace stance::cli
