#include "cli/verify_report.hpp"

#include <algorithm>

#include "cli/command.hpp"
#include "core/text.hpp"
#include "core/unicode.hpp"
#include "kit/inspection/inspection.hpp"
#include "syntax/json_writer.hpp"

namespace stance::cli {
namespace {

struct Label {
  std::string_view name;
  Colour colour = Colour::dim;
};

Label label_of(verify::Verdict verdict) {
  switch (verdict) {
    case verify::Verdict::proved: return {"proved", Colour::green};
    case verify::Verdict::violated: return {"violated", Colour::red};
    case verify::Verdict::unknown: break;
  }
  return {"unknown", Colour::yellow};
}

Label label_of(verify::Beat::Kind kind) {
  switch (kind) {
    case verify::Beat::Kind::input: return {"input", Colour::cyan};
    case verify::Beat::Kind::draw: return {"draw", Colour::cyan};
    case verify::Beat::Kind::take: return {"take", Colour::dim};
    case verify::Beat::Kind::enter: return {"enter", Colour::green};
    case verify::Beat::Kind::fault: break;
  }
  return {"fault", Colour::red};
}

struct EndingWords {
  std::string_view name;
  std::string_view text;  ///< Follows "The search ".
};

EndingWords words_for(verify::Ending ending) {
  switch (ending) {
    case verify::Ending::complete: return {"complete", "is complete"};
    case verify::Ending::all_violated: return {"all-violated", "ended with every invariant broken"};
    case verify::Ending::situations: return {"situations", "gave up at its limit of situations (--situations)"};
    case verify::Ending::memory: return {"memory", "gave up at its limit of memory (--memory)"};
    case verify::Ending::time: return {"time", "gave up at its limit of time (--time)"};
    case verify::Ending::situation_too_large: break;
  }
  return {"situation-too-large", "gave up at a situation of more than 256 KiB"};
}

std::string place_of_remark(const verify::Remark& remark) {
  return core::printable(remark.file) + ":" + std::to_string(remark.line);
}

void print_heading(Console& console, Label label, const verify::Remark& remark) {
  console.print(console.paint(label.colour, padded(std::string(label.name), 10)) + core::printable(remark.text) + "  " +
                console.paint(Colour::dim, "(" + place_of_remark(remark) + ")") + "\n");
}

void print_story(Console& console, const verify::Counterexample& run) {
  const std::size_t tick_width = std::max<std::size_t>(std::to_string(run.ticks).size(), 4);
  std::size_t name_width = std::string_view("entity").size();
  for (const verify::Beat& beat : run.story) {
    name_width = std::max(name_width, core::display_width(core::printable(beat.entity)));
  }
  const auto columns = [&](const std::string& tick, const std::string& entity) {
    return std::string(4 + tick_width - tick.size(), ' ') + tick + "  " + padded(entity, name_width + 2);
  };
  if (!run.story.empty()) {
    console.print(console.paint(Colour::dim, columns("tick", "entity") + "what") + "\n");
  }
  for (std::size_t index = 0; index < run.story.size(); ++index) {
    if (index == verify::Counterexample::opening_beats && run.beats_left_out > 0) {
      console.print(columns("...", "") + counted(run.beats_left_out, "more line") + "\n");
    }
    const verify::Beat& beat = run.story[index];
    console.print(columns(std::to_string(beat.tick), core::printable(beat.entity)) +
                  console.paint(label_of(beat.kind).colour, padded(std::string(label_of(beat.kind).name), 7)) +
                  core::printable(beat.text) + "\n");
  }
}

/// `dead_end` is empty, or the lines that tell of the one in which the run ends.
void print_run(Console& console, const verify::Counterexample& run, const std::string& path,
               const std::string& dead_end = {}) {
  const std::string takes = (dead_end.empty() ? " takes " : " into a dead end takes ") + counted(run.ticks, "tick");
  console.print(run.is_shortest ? "  The shortest run" + takes + ".\n"
                                : "  This run" + takes + "; there may be a shorter one.\n");
  print_story(console, run);
  console.print("  At its end:\n");
  if (!run.reading.empty()) {
    console.print("    " + console.paint(Colour::bold, core::printable(run.reading)) + "\n");
  }
  for (const std::string& line : run.ending) {
    console.print("    " + core::printable(line) + "\n");
  }
  console.print(dead_end + (path.empty() ? "\n" : "  To play it: stance run " + shell_argument(path) + "\n\n"));
}

std::string tell_dead_end(const verify::Findings& findings, const verify::Counterexample& run) {
  return "  From there on, nothing can make it true" +
         (run.stuck_entity.empty() ? "" : " for " + core::printable(run.stuck_entity)) + ".\n" +
         (findings.has_inputs ? ""
                              : "  No inputs were tried. If the game sends events or sets values, list them in a "
                                "scenario's \"inputs\".\n");
}

/// `lead` stands before the condition. `dead_end` is as for print_run.
void print_result(Console& console, const verify::ConditionResult& result, const SaveRun& save,
                  const std::string& lead = {}, const std::string& dead_end = {}) {
  print_heading(console, label_of(result.verdict),
                {lead + result.condition.text, result.condition.file, result.condition.line});
  if (result.verdict == verify::Verdict::violated) {
    print_run(console, result.run, save(result.run), dead_end);
  } else if (result.has_no_entity) {
    console.print("  Its machine had no entity in any run that was tried.\n");
  }
}

void print_summary(Console& console, const verify::Findings& findings) {
  if (findings.invariants.empty() && findings.always_reachable.empty()) {
    console.print("There are no invariants, so the search looked only for faults and for what is never reached.\n");
  }
  const bool met_dead_ends =
      findings.ending == verify::Ending::all_violated && !findings.always_reachable.empty() && !findings.blind_spot;
  console.print("The search " +
                std::string(met_dead_ends ? "ended with every condition violated" : words_for(findings.ending).text) +
                ": " + counted(findings.reached.situations, "situation") + ", " +
                counted(findings.reached.depth, "tick") + " deep.\n");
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
  if (findings.is_blind_spot_an_action) {
    console.print(
        "If that action changes nothing that definitions read, as with a sound, register it with "
        "stance::cosmetic (in a manifest, \"cosmetic\": true).\n");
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

syntax::JsonWriter begin_result(std::string_view kind, std::string_view key, const verify::ConditionResult& result,
                                const SaveRun& save) {
  syntax::JsonWriter json = begin_finding(kind, key, result.condition);
  json.member("result", label_of(result.verdict).name);
  if (result.verdict == verify::Verdict::violated) {
    add_run(json, result.run, save(result.run));
  } else if (result.has_no_entity) {
    json.member("cause", "no-entity");
  }
  if (!result.run.stuck_entity.empty()) {
    json.member("entity", result.run.stuck_entity);
  }
  return json;
}

}  // namespace

void print_findings(const verify::Findings& findings, const SaveRun& save, Console& console) {
  for (const verify::ConditionResult& result : findings.invariants) {
    print_result(console, result, save);
  }
  for (const verify::ConditionResult& result : findings.always_reachable) {
    print_result(console, result, save, "always reachable: ", tell_dead_end(findings, result.run));
  }
  for (const verify::FaultResult& found : findings.faults) {
    print_heading(console, {"fault", Colour::red}, found.fault);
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
  for (const verify::ConditionResult& result : findings.invariants) {
    print(begin_result("invariant", "invariant", result, save));
  }
  for (const verify::ConditionResult& result : findings.always_reachable) {
    print(begin_result("always-reachable", "condition", result, save));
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
  json.begin_object().member("kind", "search").member("ended", words_for(findings.ending).name);
  json.member("situations", findings.reached.situations).member("depth", findings.reached.depth);
  print(inspection::write_array(json.key("growing"), findings.growing));
}

}  // namespace stance::cli
