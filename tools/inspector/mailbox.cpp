#include "inspector/mailbox.hpp"

#include <algorithm>

namespace stance::inspector {

bool Mailbox::call(const Job& job, Clock::duration patience) {
  Letter letter{&job, Clock::now()};
  std::unique_lock lock(mutex_);
  letters_.push_back(&letter);
  has_letters_ = true;
  while (!letter.done) {
    if (letter.running) {
      changed_.wait(lock);
    } else if (closed_ || Clock::now() >= letter.last_served + patience) {
      letters_.erase(std::find(letters_.begin(), letters_.end(), &letter));
      return false;
    } else {
      changed_.wait_until(lock, letter.last_served + patience);
    }
  }
  return !letter.failed;
}

void Mailbox::rest(Clock::duration length) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, length, [this] { return closed_; });
}

void Mailbox::close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  changed_.notify_all();
}

void Mailbox::serve(Clock::duration budget) {
  if (!has_letters_) {
    return;
  }
  const Clock::time_point deadline = Clock::now() + budget;
  std::unique_lock lock(mutex_);
  while (!letters_.empty() && Clock::now() < deadline) {
    Letter& letter = *letters_.front();
    letters_.pop_front();
    letter.running = true;
    lock.unlock();
    bool finished = true;
    bool failed = false;
    try {
      finished = (*letter.job)();
    } catch (...) {  // A getter that throws at the inspector must not end the game.
      failed = true;
    }
    lock.lock();
    letter = {letter.job, Clock::now(), false, finished, failed};
    if (!finished) {
      letters_.push_back(&letter);
    }
    changed_.notify_all();
  }
  has_letters_ = !letters_.empty();
}

}  // namespace stance::inspector
