// Carries work from the server's threads to the game's.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>

namespace stance::inspector {

using Clock = std::chrono::steady_clock;

class Mailbox {
 public:
  /// Does a short piece of work, and says whether that was the last.
  using Job = std::function<bool()>;

  /// Waits until the game's thread has finished the job. False if it has not come round in time, or the mailbox is
  /// closed. Either way the job is not touched again, so it may refer to the caller's variables.
  bool call(const Job& job, Clock::duration patience);
  /// Waits for that long, or until the mailbox is closed.
  void rest(Clock::duration length);
  void close();

  /// On the game's thread: works on the jobs in turn, until none is left or the time is spent.
  void serve(Clock::duration budget);

 private:
  struct Letter {
    const Job* job = nullptr;
    Clock::time_point last_served;
    bool running = false;
    bool done = false;
    bool failed = false;
  };

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Letter*> letters_;
  std::atomic<bool> has_letters_ = false;  ///< Spares the game the lock while no one asks anything.
  bool closed_ = false;
};

}  // namespace stance::inspector
