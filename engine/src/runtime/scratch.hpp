// One thread's memory for the lists and texts that an expression makes on its way.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "runtime/blocks.hpp"

namespace stance::runtime {

class Scratch {
  struct Top {
    std::size_t slab = 0;
    std::size_t offset = 0;  ///< Words into that slab.
    std::size_t used = 0;    ///< Words in all.
    bool is_open = false;
  };

 public:
  /// All that is made while this lives is freed when it ends.
  class Scope {
   public:
    explicit Scope(Scratch& scratch) : scratch_(scratch), top_(scratch.top_), text_size_(scratch.text.size()) {
      scratch.top_.is_open = true;
    }
    ~Scope() {
      scratch_.top_ = top_;
      if (scratch_.text.size() != text_size_) {
        scratch_.text.resize(text_size_);
      }
    }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

   private:
    Scratch& scratch_;
    Top top_;
    std::size_t text_size_;
  };

  Scratch() = default;
  explicit Scratch(Memory memory) : slabs_(memory) {}

  static constexpr std::size_t max_words = std::size_t{1} << 27U;
  static constexpr const char* full_message = "the lists that are being evaluated are past the limit of 1 GiB";

  std::string text;  ///< Those that are being made, one after another.

  bool is_open() const { return top_.is_open; }

  /// Its words are still to be written. Null past the limit.
  Block* take(std::size_t items, std::size_t width) {
    const std::size_t words = items * width + sizeof(Block) / sizeof(Word);
    if (top_.used + words > max_words) {
      return nullptr;
    }
    if (top_.slab == slabs_.size() || top_.offset + words > slabs_[top_.slab].size()) [[unlikely]] {
      find_room(words);
    }
    auto* const block = ::new (&slabs_[top_.slab][top_.offset]) Block{.holder = Block::Holder::scratch};
    block->resize(items, width);
    top_.offset += words;
    top_.used += words;
    return block;
  }

 private:
  /// The slabs past the top hold nothing.
  void find_room(std::size_t words) {
    constexpr std::size_t least_slab = 4096;
    top_.slab += top_.offset > 0 ? 1 : 0;
    top_.offset = 0;
    slabs_.resize(std::max(slabs_.size(), top_.slab + 1), List<Word>(memory_of(slabs_)));
    if (slabs_[top_.slab].size() < words) {
      slabs_[top_.slab] = List<Word>(std::bit_ceil(std::max(words, least_slab)), memory_of(slabs_));
    }
  }

  Top top_;
  List<List<Word>> slabs_;
};

}  // namespace stance::runtime
