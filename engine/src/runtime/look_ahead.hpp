// Fetches the next chunk while a batch runs, for crowds that do not fit the caches. It changes no result.
#pragma once

#include <cstddef>
#include <span>

#include "runtime/chunk.hpp"

namespace stance::runtime {

/// The processor's own fetching stands still while a batch works on what it has. So each step of a batch asks for a
/// portion of the next chunk: its columns, and then its objects if they are small and lie together.
class LookAhead {
 public:
  /// No other thread may be using `next`.
  void aim_at(const Chunk& next);
  void stop() { next_ = nullptr; }

  void fetch_portion() {
    if (next_ != nullptr) {
      fetch_lines();
    }
  }

 private:
  void fetch_lines();
  std::span<const std::byte> take_run();

  const Chunk* next_ = nullptr;
  std::span<const program::Column> columns_;
  bool has_objects_left_ = false;
  std::span<const std::byte> run_;
};

}  // namespace stance::runtime
