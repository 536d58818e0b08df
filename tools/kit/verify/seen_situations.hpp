// The situations that a search has seen, in the order in which it found them. So this is its queue as well.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "kit/verify/bytes.hpp"
#include "runtime/random.hpp"

namespace stance::verify {

class SeenSituations {
 public:
  /// The most bytes of a situation and its move together.
  static constexpr std::size_t max_record = std::size_t{1} << 18U;

  /// The first situation is at 0. Later ones have higher addresses.
  using Address = std::uint64_t;

  struct Record {
    std::string_view situation;
    std::string_view move;  ///< What led to it from its parent.
    Address parent = 0;
    std::uint32_t number = 0;  ///< How many came before it, if they are numbered.
    Address end = 0;           ///< Where the next one is, if there is one.
  };
  struct Added {
    bool is_new = false;
    std::uint32_t number = 0;  ///< As in Record.
  };

  /// A number takes a few bytes of each record.
  explicit SeenSituations(bool are_numbered) : are_numbered_(are_numbered) {}

  /// Does nothing if the situation is already here.
  Added add(std::string_view situation, std::string_view move, Address parent) {
    if (is_crowded()) {
      grow_table();
    }
    const std::uint64_t hash = hash_situation(situation);
    std::size_t slot = hash & (table_.size() - 1);
    for (; table_[slot] != 0; slot = (slot + 1) & (table_.size() - 1)) {
      if ((table_[slot] ^ hash) <= address_mask) {
        if (const Record known = at((table_[slot] & address_mask) - 1); known.situation == situation) {
          return {false, known.number};
        }
      }
    }
    table_[slot] = (hash & ~address_mask) | (end() + 1);
    append(situation, move, parent);
    return {true, static_cast<std::uint32_t>(size_ - 1)};
  }

  /// The views stay valid as more are added.
  Record at(Address address) const {
    // The end of a block that was filled later stands for the start of the next.
    if (address % block_size == blocks_[address / block_size].size()) {
      address += block_size - address % block_size;
    }
    const char* const first = blocks_[address / block_size].data() + address % block_size;
    ByteReader reader(first);
    Record record;
    record.situation = reader.take_bytes();
    record.move = reader.take_bytes();
    record.parent = reader.take_unsigned();
    record.number = are_numbered_ ? reader.take_index() : 0;
    record.end = address + static_cast<Address>(reader.position() - first);
    return record;
  }

  Address end() const { return blocks_.empty() ? 0 : (blocks_.size() - 1) * block_size + blocks_.back().size(); }

  std::uint64_t size() const { return size_; }
  std::uint64_t bytes() const { return blocks_.size() * block_size + table_.size() * sizeof(std::uint64_t); }
  /// The most that bytes() can be after one more is added.
  std::uint64_t bytes_with_next() const {
    return bytes() + block_size + (is_crowded() ? table_.size() * sizeof(std::uint64_t) : 0);
  }

 private:
  static constexpr std::size_t block_size = std::size_t{1} << 20U;
  static constexpr unsigned address_bits = 40;
  static constexpr std::uint64_t address_mask = (std::uint64_t{1} << address_bits) - 1;

  static std::uint64_t hash_situation(std::string_view situation) {
    return runtime::mix(std::hash<std::string_view>{}(situation));
  }
  bool is_crowded() const { return size_ * 4 >= table_.size() * 3; }

  /// The old table goes first, and the new one is filled from the records, so that the two never take memory together.
  void grow_table() {
    const std::size_t slots = std::max<std::size_t>(table_.size() * 2, 1024);
    table_ = std::vector<std::uint64_t>();
    table_.resize(slots);
    for (Address address = 0; address < end();) {
      const Record record = at(address);
      const std::uint64_t hash = hash_situation(record.situation);
      std::size_t slot = hash & (slots - 1);
      while (table_[slot] != 0) {
        slot = (slot + 1) & (slots - 1);
      }
      table_[slot] = (hash & ~address_mask) | (address + 1);
      address = record.end;
    }
  }

  void append(std::string_view situation, std::string_view move, Address parent) {
    constexpr std::size_t framing = 32;
    if (blocks_.empty() || blocks_.back().size() + situation.size() + move.size() + framing > block_size) {
      blocks_.emplace_back().reserve(block_size);
    }
    std::string& block = blocks_.back();
    for (const std::string_view part : {situation, move}) {
      put_unsigned(block, part.size());
      block.append(part);
    }
    put_unsigned(block, parent);
    if (are_numbered_) {
      put_unsigned(block, size_);
    }
    ++size_;
  }

  bool are_numbered_;
  std::vector<std::string> blocks_;
  /// Open addressing. A slot is 0, or holds the top of a hash and an address plus 1.
  std::vector<std::uint64_t> table_;
  std::uint64_t size_ = 0;
};

}  // namespace stance::verify
