#include "cli/real_time.hpp"

#include <algorithm>
#include <csignal>
#include <thread>

#include "cli/command.hpp"

namespace stance::cli {
namespace {

// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): a signal handler can reach nothing else
volatile std::sig_atomic_t interrupted = 0;

void note_interrupt(int signal) {
  interrupted = 1;
  static_cast<void>(std::signal(signal, SIG_DFL));  // A second one ends a tick that takes too long.
}

}  // namespace

RealTime::RealTime(scenario::Runner& runner, Console& console, bool watches) : runner_(runner), console_(console) {
  interrupted = 0;
  if (watches) {
    watcher_.emplace(runner.world());
    earlier_handler_ = std::signal(SIGINT, note_interrupt);
    console_.print_error("Watching the definitions. Ctrl-C ends the run.\n");
  }
}

RealTime::~RealTime() {
  if (watcher_) {
    static_cast<void>(std::signal(SIGINT, earlier_handler_));
  }
}

bool RealTime::wait() {
  const std::optional<double> dt = runner_.next_dt();
  if (!dt) {
    return interrupted == 0;
  }
  // After a stall, such as a suspended process, it goes on from now and does not race to catch up.
  due_ = std::max(due_, Clock::now() - std::chrono::milliseconds(250));
  due_ += std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(*dt));
  do {
    watch();
    console_.flush();
    std::this_thread::sleep_until(std::min(due_, Clock::now() + std::chrono::milliseconds(25)));
  } while (interrupted == 0 && Clock::now() < due_);
  return interrupted == 0;
}

void RealTime::watch() {
  const bool was_broken = watcher_ && !watcher_->error().diagnostics.empty();
  const auto news = watcher_ ? watcher_->poll() : std::nullopt;
  if (!news) {
    return;
  }
  if (!*news) {
    report(console_, news->error());
    console_.print_error("The last good version runs on.\n");
    return;
  }
  if (was_broken) {
    console_.print_error("The definitions are sound again.\n");
  }
  if (const Result<> refreshed = runner_.refresh(); !refreshed) {
    report(console_, refreshed.error());
  }
}

}  // namespace stance::cli
