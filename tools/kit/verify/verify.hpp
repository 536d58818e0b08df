// Searches everything that a scenario can do, for the shortest run that breaks each invariant or ends in a dead end.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "stance/world.hpp"

namespace stance::verify {

struct Budget {
  std::uint64_t situations = 5'000'000;
  std::uint64_t bytes = std::uint64_t{1536} << 20U;  ///< For the situations seen, and the edges between them.
  std::optional<double> seconds = 30;                ///< The only limit that depends on the machine.
};

struct Progress {
  std::uint64_t situations = 0;
  std::uint64_t bytes = 0;
  std::uint64_t depth = 0;  ///< Every run of up to this many ticks has been tried.
  std::uint64_t ticks = 0;  ///< Tried, in all runs together.
};

struct Options {
  std::optional<double> dt = {};
  Budget budget = {};
  Loader loader = {};
  std::string manifest = {};  ///< As in scenario::RunOptions.
  std::string folder = ".";   ///< Where counterexamples will stand, which their paths start from.
  std::function<void(const Progress&)> on_progress = {};  ///< Called many times a second.
};

/// A place in a file, and a text about it.
struct Remark {
  std::string text;
  std::string file;
  std::uint32_t line = 0;
};

/// One line of a story.
struct Beat {
  enum class Kind : std::uint8_t { input, draw, take, enter, fault };

  Kind kind = Kind::input;
  std::uint64_t tick = 0;
  std::string entity;
  std::string text;
};

struct ScenarioFile {
  std::string path;  ///< Within Options::folder.
  std::string text;
};

struct Counterexample {
  static constexpr std::size_t opening_beats = 20;
  static constexpr std::size_t closing_beats = 60;

  std::uint64_t ticks = 0;
  bool is_shortest = true;  ///< False if a blind spot, or what was not searched, may hide a shorter one.
  std::vector<Beat> story;
  std::uint64_t beats_left_out = 0;  ///< Of a long story, after its opening beats.
  std::vector<std::string> ending;   ///< Entities' states and values, a line each.
  std::string reading;               ///< The condition with the values that it read.
  std::string stuck_entity;          ///< Of a dead end: its name, if the condition is a machine's.
  /// A scenario that `stance run` plays to the same end, and then any definitions that it needs beside it.
  std::vector<ScenarioFile> files;
};

enum class Verdict : std::uint8_t { proved, violated, unknown };

/// Of an invariant, or a condition of `always_reachable`.
struct ConditionResult {
  Remark condition;
  Verdict verdict = Verdict::unknown;
  bool has_no_entity = false;  ///< Its machine never had one, so nothing has been shown.
  Counterexample run;          ///< If it is violated.
};

struct FaultResult {
  Remark fault;
  Counterexample run;
};

/// Why the search ended.
enum class Ending : std::uint8_t { complete, all_violated, situations, memory, time, situation_too_large };

struct Findings {
  static constexpr std::size_t max_faults = 20;

  std::vector<ConditionResult> invariants;        ///< The machines', in the order loaded, and then the scenario's.
  std::vector<ConditionResult> always_reachable;  ///< In the same order.
  bool has_inputs = false;
  std::vector<FaultResult> faults;  ///< One for each place in a file.
  Ending ending = Ending::complete;
  Progress reached;
  std::optional<Remark> blind_spot;  ///< With one, nothing is proved.
  bool is_blind_spot_an_action = false;
  std::vector<std::string> growing;  ///< What kept growing, if the budget was spent.
  /// After a complete search with no blind spot. Nothing is listed that lies inside a state that is listed.
  std::vector<Remark> states_never_entered;
  std::vector<Remark> transitions_never_taken;

  /// Whether every run has been accounted for.
  bool is_exhaustive() const { return ending == Ending::complete && !blind_spot; }
};

/// `path` is a scenario, whose `steps` are not played, or a definition, which gets one entity.
Result<Findings> verify(const Registry& types, const std::string& path, const Options& options = {});

}  // namespace stance::verify
