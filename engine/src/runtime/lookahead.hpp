// Fetching memory before it is needed. A crowd does not fit in the cache, and none of this changes any result.
#pragma once

#include "program/program.hpp"
#include "runtime/post.hpp"
#include "runtime/worker.hpp"

namespace stance::runtime {

/// Fetches what the next chunk's turns will touch, a little before each step of this chunk's. Asked for all at once,
/// the lines would stall the core just as they do when they are missed.
class Lookahead {
 public:
  /// `expected` is the effort() of the batch before this one.
  Lookahead(const Chunk& next, const program::Program& code, std::size_t expected);

  /// Before a step for so many lanes.
  void advance(std::size_t lanes);
  std::size_t effort() const { return effort_; }

 private:
  void open_column();
  void fetch_objects(std::size_t count);

  const Chunk& next_;
  const program::Program& code_;
  std::size_t lines_ = 0;
  std::size_t fetched_ = 0;
  std::size_t effort_ = 0;
  std::size_t pace_ = 0;  ///< Lines for a unit of effort, as a fixed-point number.
  std::size_t columns_opened_ = 0;
  const std::byte* column_ = nullptr;
  std::size_t column_lines_ = 0;
  std::size_t lane_ = 0;
  std::size_t lane_stride_ = 1;
};

/// Fetches the rows, objects and first messages of entities that are about to be delivered to.
void fetch_due(Chunk& chunk, Lanes due, const Directory& directory, const Post& post);

/// Fetches what filing a message for the entity touches, but for its first message.
void fetch_recipient(Row row);

}  // namespace stance::runtime
