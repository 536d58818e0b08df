#include "runtime/object_store.hpp"

#include <algorithm>
#include <memory>

namespace stance::runtime {

void ObjectStore::grow(const detail::ClassSpec& type) {
  constexpr std::size_t block_bytes = 32'768;
  constexpr std::size_t cache_line = 64;
  const std::size_t alignment = std::max(type.alignment, cache_line);
  const std::size_t count = std::max<std::size_t>(block_bytes / std::max<std::size_t>(type.size, 1), 1);
  std::size_t space = count * type.size + alignment;
  void* start = blocks_.emplace_back(space).data();
  fresh_ = static_cast<std::byte*>(std::align(alignment, count * type.size, start, space));
  fresh_count_ = count;
}

void* ObjectStore::create(const detail::ClassSpec& type) {
  has_reused_ |= !free_.empty();
  if (free_.empty()) {
    if (fresh_count_ == 0) {
      grow(type);
    }
    free_.push_back(fresh_);
    fresh_ += type.size;
    --fresh_count_;
  }
  void* const object = free_.back();
  type.construct(object, type.size);
  free_.pop_back();
  return object;
}

void ObjectStore::destroy(const detail::ClassSpec& type, void* object) {
  if (type.destroy != nullptr) {
    type.destroy(object);
  }
  free_.push_back(object);
}

}  // namespace stance::runtime
