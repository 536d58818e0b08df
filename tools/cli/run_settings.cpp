#include "cli/run_settings.hpp"

#include "cli/thread_pool.hpp"

namespace stance::cli {

void RunSettings::declare_scenario(Options& options) {
  options.whole("--ticks", run_.ticks, "How many ticks to run (a definition: 20; a scenario: as its steps say)", 0,
                scenario::endless - 1);
  options.seconds("--dt", run_.dt, "The length of a tick (1/60, or as the scenario says)");
  options.whole("--count", run_.count, "How many entities of a definition (1)", 0, scenario::max_entities);
  options.whole("--seed", run_.seed, "The seed of the random streams (0, or as the scenario says)");
  options.texts("--set", "NAME=VALUE", run_.overrides, "Sets a constant, var or field; ENTITY.NAME sets one entity's");
}

void RunSettings::declare_engine(Options& options) {
  constexpr std::uint64_t most_threads = 256;
  options.choice("--driver", {"automatic", "in-order", "batched"}, driver_, "How entities take turns");
  options.whole("--threads", threads_, "Threads for machines that run in batches (1)", 1, most_threads);
}

scenario::RunOptions RunSettings::run_options() const {
  scenario::RunOptions run = run_;
  run.world.driver = driver_ == "in-order"  ? Driver::in_order
                     : driver_ == "batched" ? Driver::batched
                                            : Driver::automatic;
  if (threads_ > 1U) {
    run.world.parallel_for = make_thread_pool(static_cast<std::size_t>(*threads_));
  }
  return run;
}

}  // namespace stance::cli
