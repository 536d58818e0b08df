// The options that say what `run` and `replay` print, and the observers that they call for.
#pragma once

#include <memory>
#include <string>

#include "cli/options.hpp"
#include "cli/trace.hpp"

namespace stance::cli {

struct TraceSettings {
  std::string log_level = "trace";
  std::string only;
  bool json = false;
  bool quiet = false;
  bool why = false;

  void declare(Options& options);
};

/// Traces a world from now until `finish`.
class Tracing {
 public:
  Tracing(const TraceSettings& settings, World& world, Console& console);
  ~Tracing();
  Tracing(const Tracing&) = delete;
  Tracing& operator=(const Tracing&) = delete;

  /// Looks again for the entity that --only or --why means, if there was none yet. False while --only's is missing.
  bool aim();
  /// Tells of the failure, if any, and of the final states.
  void finish(const Result<>& result);

 private:
  /// Passes on rejections alone, so that one entity can be asked why while all are traced.
  class WhyRelay final : public Observer {
   public:
    explicit WhyRelay(Observer& trace) : trace_(trace) {}
    void on_rejection(const Rejection& rejection) override { trace_.on_rejection(rejection); }

   private:
    Observer& trace_;
  };

  const TraceSettings& settings_;
  World& world_;
  std::unique_ptr<Trace> trace_;
  WhyRelay relay_;
  Entity subject_;
};

}  // namespace stance::cli
