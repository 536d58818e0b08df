#pragma once

#include <atomic>
#include <thread>
#include <vector>

#include "stance/world.hpp"

namespace support {

/// Starts its threads anew for every call. They take the jobs from the back, so that a test would notice if the order
/// of jobs mattered.
inline stance::ParallelFor on_threads(std::size_t threads) {
  return [threads](std::size_t count, const std::function<void(std::size_t)>& job) {
    std::atomic<std::size_t> taken = 0;
    std::vector<std::thread> running;
    running.reserve(threads);
    while (running.size() < threads) {
      running.emplace_back([&] {
        for (std::size_t next = taken++; next < count; next = taken++) {
          job(count - 1 - next);
        }
      });
    }
    for (std::thread& thread : running) {
      thread.join();
    }
  };
}

}  // namespace support
