// A scenario as its file has it. Names are not resolved here: each step meets the definitions in force when reached.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/report.hpp"
#include "core/time.hpp"
#include "model/library.hpp"
#include "syntax/json.hpp"

namespace stance::scenario {

/// The code of an error that is the caller's, such as a bad override, and no file's.
inline constexpr const char* wrong_call_code = "wrong-call";

inline constexpr std::uint64_t max_entities = 10'000'000;

enum class StepKind : std::uint8_t {
  tick,
  seconds,
  until,
  repeat,
  send,
  set,
  expect,
  finish,
  reload,
  save,
  restore,
  draw
};

struct Step {
  StepKind kind = StepKind::tick;
  core::Location where;
  bool sound = true;                      ///< False if it was read with errors.
  const syntax::Json* json = nullptr;     ///< The whole step; null for the ticks of a lone definition.
  const syntax::Json* subject = nullptr;  ///< The value of the key that gives the step its kind.

  std::uint64_t count = 0;  ///< tick: of ticks. repeat: of rounds.
  core::Flicks length = 0;  ///< seconds; until: its `within`.
  std::optional<double> dt;
  std::vector<Step> steps;           ///< repeat
  const syntax::Json* to = nullptr;  ///< send; finish: its `of`.
  const syntax::Json* in = nullptr;  ///< finish
  bool ok = true;                    ///< finish
  const syntax::Json* with = nullptr;
  double delay = 0;
  std::vector<model::Origin> origins;  ///< reload
  std::string path;                    ///< save and restore; already joined to the scenario's folder.
};

/// Whether it has nothing to do, as with no ticks or no rounds.
bool is_idle(const Step& step);
/// How many ticks it takes itself; for `until`, at most. `usual_dt` is the scenario's.
std::uint64_t ticks_of(const Step& step, double usual_dt);

/// One item of `entities`.
struct Group {
  core::Location where;
  const syntax::Json* machine = nullptr;  ///< Null if unreadable; for a lone definition, that definition is meant.
  std::string_view name;
  std::uint64_t count = 1;
  const syntax::Json* set = nullptr;
  const syntax::Json* json = nullptr;  ///< The whole item; null for a lone definition.
};

struct Scenario {
  std::string path;
  std::shared_ptr<const syntax::Document> document;  ///< Owns all that is pointed to here.
  bool lone_definition = false;                      ///< The file is a definition, and the rest is made up.
  std::string manifest;                              ///< Its `types`, joined to its folder; or empty.
  std::vector<model::Origin> machines;
  std::vector<Group> entities;
  double dt = 1.0 / 60;
  std::uint64_t seed = 0;
  std::vector<const syntax::Json*> invariants;
  std::vector<const syntax::Json*> always_reachable;  ///< For `verify`.
  std::vector<Step> steps;
  std::vector<Step> inputs;          ///< What the host may do before a tick, for `verify`: send and set steps.
  std::set<std::string_view> calls;  ///< The keys of its `set`s that are calls, without their entities.

  /// What is wrong with the file's form. What could be read is still here, so that all errors come in one go.
  core::Report errors;
  bool machines_sound = true;
  bool entities_sound = true;  ///< False if a name may have been lost.
};

bool is_scenario(const syntax::Document& document);

/// The usual model::ReadFile.
Result<std::string> read_from_disk(const std::string& path);

/// Reads a scenario; or, from a definition, makes one with a single entity and 20 ticks.
Result<Scenario> read_file(const std::string& path, const model::ReadFile& loader = read_from_disk);

/// The same for a caller that loads its machines, and so is given an error if they are not all known.
Result<Scenario> read_for_loading(const std::string& path);

/// Those of its manifest if it names one, and else `given`. `manifest` is the file that `given` was read from, if any;
/// it overrules the scenario's.
Result<std::shared_ptr<const core::Types>> types_for(const Scenario& scenario, const Registry& given,
                                                     const std::string& manifest,
                                                     const model::ReadFile& read = read_from_disk);

/// Every error of the scenario that shows without running it. `library` holds its `machines`.
/// `conditions`, if given, gets the invariants, `always_reachable` and the expects that come before any reload.
Result<> check(const Scenario& scenario, const model::Library& library, const model::ReadFile& read,
               std::vector<model::Expression>* conditions = nullptr);

/// The errors of the scenario's form, with `more`.
Error all_errors(const Scenario& scenario, const Error& more = {});

/// Points the diagnostics that have no file, such as a world's refusals, at `where`.
Error placed(core::Location where, Error error);
/// Makes an error of a whole file one of the place that names the file.
Error named_at(core::Location where, Error error);

}  // namespace stance::scenario
