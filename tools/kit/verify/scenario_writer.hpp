// Writes a run as a scenario that `stance run` can play.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "kit/verify/counterexample.hpp"

namespace stance::verify {

class ScenarioWriter {
 public:
  void add_input(const scenario::Step& input);
  void add_task_end(const Subject::TaskEnd& end);
  /// For the start or the tick that is running. `outcome` is JSON.
  void add_draw(const std::string& entity, const std::string& outcome);
  /// Ends the start, or a tick.
  void flush_draws();
  void end_tick();
  /// The scenario's `always_reachable` and `inputs` are then written too.
  void keep_goals() { keeps_goals_ = true; }
  /// A run ends at the first invariant that it breaks, so those marked in `left_out` are not written.
  std::vector<ScenarioFile> write(const Subject& subject, const std::vector<bool>& left_out, const std::string& note,
                                  const Destination& to);

 private:
  void flush_ticks();

  std::vector<std::string> steps_;
  std::map<std::string, std::string> draws_;
  std::uint64_t ticks_ = 0;  ///< That have no step yet.
  bool keeps_goals_ = false;
};

}  // namespace stance::verify
