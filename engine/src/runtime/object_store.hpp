#pragma once

#include <cstddef>
#include <vector>

#include "core/types.hpp"

namespace stance::runtime {

/// The objects that a world owns for one machine. They never move, and lie side by side in the order made.
class ObjectStore {
 public:
  /// Lets an exception of the constructor through.
  void* create(const detail::ClassSpec& type);
  void destroy(const detail::ClassSpec& type, void* object);
  /// Whether an object has taken the place of another, so that they no longer lie in the order made.
  bool has_reused() const { return has_reused_; }

 private:
  void grow(const detail::ClassSpec& type);

  std::vector<std::vector<std::byte>> blocks_;
  std::byte* fresh_ = nullptr;
  std::size_t fresh_count_ = 0;
  std::vector<void*> free_;
  bool has_reused_ = false;
};

}  // namespace stance::runtime
