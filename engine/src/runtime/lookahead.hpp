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
  void advance(std::size_t lanes) {
    effort_ += lanes + step_effort;
    for (const std::size_t goal = std::min(effort_ * pace_ >> pace_shift, lines_); fetched_ < goal; ++fetched_) {
      fetch_next();
    }
  }
  std::size_t effort() const { return effort_; }

 private:
  static constexpr std::size_t cache_line = 64;
  static constexpr std::size_t step_effort = 24;  ///< A step costs about as much as so many lanes of it.
  static constexpr unsigned pace_shift = 12;

  void fetch_next() {
    if (column_ != nullptr) {
      fetch(column_);
      column_ += cache_line;
      if (column_ >= column_end_) {
        open_column();
      }
      return;
    }
    const auto* const object = static_cast<const std::byte*>(next_.objects[lane_]);
    lane_ += lane_stride_;
    if (object != nullptr) {
      fetch(object + code_.first_hot_byte);
      fetch(object + code_.last_hot_byte);
    }
  }
  void open_column();

  const Chunk& next_;
  const program::Program& code_;
  std::size_t lines_ = 0;
  std::size_t fetched_ = 0;
  std::size_t effort_ = 0;
  std::size_t pace_ = 0;  ///< Lines for a unit of effort, as a fixed-point number.
  std::size_t columns_opened_ = 0;
  const std::byte* column_ = nullptr;
  const std::byte* column_end_ = nullptr;
  std::size_t lane_ = 0;
  std::size_t lane_stride_ = 1;
};

/// Fetches the rows, objects and first messages of entities that are about to be delivered to.
void fetch_due(const Chunk& chunk, Lanes due, const Post& post);

/// Fetches what filing a message for the entity touches, but for its first message.
void fetch_recipient(Row row);

}  // namespace stance::runtime
