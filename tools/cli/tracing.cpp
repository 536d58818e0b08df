#include "cli/tracing.hpp"

#include <algorithm>

namespace stance::cli {
namespace {

Entity first_entity(const World& world) {
  for (const Machine machine : world.machines()) {
    if (world.count(machine) > 0) {
      return world.entities(machine).front();
    }
  }
  return {};
}

ObserveOptions options_of(const TraceSettings& settings, Entity only) {
  const auto named = std::find(log_level_names.begin(), log_level_names.end(), settings.log_level);
  const bool is_silent = settings.quiet || (!settings.only.empty() && !only);
  return {.logs = is_silent ? LogLevel::off : static_cast<LogLevel>(named - log_level_names.begin()),
          .states = !is_silent,
          .only = only};
}

}  // namespace

void TraceSettings::declare(Options& options) {
  options.flag("--json", json, "Print one JSON object a line");
  options.flag("-q,--quiet", quiet, "Print only faults and the final states");
  options.choice("--log-level", {log_level_names.begin(), log_level_names.end()}, log_level,
                 "The lowest level of log to print");
  options.text("--only", "ENTITY", only, "Trace this entity alone");
  options.flag("--why", why, "Show each transition tried and not taken, for the first entity or --only's");
}

Tracing::Tracing(const TraceSettings& settings, World& world, Console& console)
    : settings_(settings),
      world_(world),
      trace_(settings.json ? make_json_trace(world, console) : make_text_trace(world, console)),
      relay_(*trace_) {
  world_.observe(*trace_, options_of(settings_, {}));
  aim();
}

Tracing::~Tracing() {
  world_.unobserve(relay_);
  world_.unobserve(*trace_);
}

bool Tracing::aim() {
  const bool follows_one = !settings_.only.empty();
  if (subject_ || (!follows_one && !settings_.why)) {
    return true;
  }
  subject_ = follows_one ? world_.find(settings_.only) : first_entity(world_);
  if (subject_ && follows_one) {
    world_.observe(*trace_, options_of(settings_, subject_));
  }
  if (subject_ && settings_.why) {
    world_.observe(relay_, {.logs = LogLevel::off, .states = false, .why = true, .only = subject_});
  }
  return subject_ || !follows_one;
}

void Tracing::finish(const Result<>& result) {
  for (const Diagnostic& cause : result.error().diagnostics) {
    trace_->fail(cause);
  }
  trace_->finish(settings_.only.empty() ? Entity() : subject_);
}

}  // namespace stance::cli
