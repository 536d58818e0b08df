// The two drivers of bytecode: one entity at a time, and a batch of them.
#pragma once

#include <optional>

#include "runtime/lane_lists.hpp"
#include "runtime/worker.hpp"

namespace stance::runtime {

using program::Address;

/// What a routine runs on. In a batch, `lane` is set only for value_of().
struct Frame : Actor {
  std::array<Word*, program::space_count> spaces;
  std::array<Word, program::max_shared> shared;  ///< Written before it is read.
  Row culprit;  ///< If another entity reads this one's computed value: that entity, whose faults these are.

  Frame(const Actor& actor, Word* registers) : Actor(actor) {
    auto* const constants = const_cast<Word*>(code->program.constants.data());  // Never an instruction's `out`.
    spaces = {registers, chunk->column<Word>(0), constants, worker->clock.data(), code->uses, shared.data()};
  }

  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;

  const Step* failed() const { return code->at(program::exit_failed); }
  /// Runs a routine for the entity in `lane`, and returns the exit by which it left.
  [[gnu::always_inline]] const Step* follow(Address routine) {
    const Step* const first = code->at(program::first_address);
    const Step* step = code->at(routine);
    while (step >= first) {
      step = step->one(*step, *this);
    }
    return step;
  }
  /// For the entity in `lane`, also in a batch. If it faults, that has been reported.
  [[gnu::always_inline]] std::optional<Word> value_of(const program::Formula& formula) {
    if (follow(formula.routine) == failed()) {
      return std::nullopt;
    }
    const program::Operand result = formula.result;
    return spaces[static_cast<std::size_t>(result.space)][result.offset + (result.is_by_lane() ? lane : 0)];
  }
  void report(const Step& step, std::size_t at, std::string_view message) const;
};

/// Runs a routine for one entity, and returns the exit by which it left.
Address run(const Actor& actor, Address routine);

/// Runs the turns of the chunk's entities that are awake, in order.
void run_turns(Worker& worker, Chunk& chunk);

/// Runs an expression's routine. If it faults, that has been reported.
std::optional<Word> evaluate(const Actor& actor, Address routine, Row culprit = {});

/// Runs each step over a list of lanes. A test splits the list, and lists that reach the same step merge again: the
/// code has no loops, so it is enough to always go on with the list that is furthest behind.
class Batch {
 public:
  /// `actor` gives the chunk and the code.
  explicit Batch(const Actor& actor);

  /// Takes over `lanes`, and returns those that left by exit_again, in a list that the caller gives back.
  Lanes run(Address routine, Lanes lanes);

  /// Takes over `lanes`, which go on at `to`.
  void divert(const Step* to, Lanes lanes) {
    if (lanes.size > 0 && (to >= first_step_ || to == frame.code->at(program::exit_again))) {
      park(to, lanes);
    } else {
      frame.worker->give_back(lanes);
    }
  }
  /// Diverts those of the current lanes whose verdict is true.
  void split(const Step* to);
  void divert_one(const Step* to, std::uint16_t lane);

  Frame frame;
  Lanes current;
  Verdicts verdicts;  ///< Written before they are read. As a test's local, g++ would merge its stores, at a loss.

 private:
  void park(const Step* to, Lanes lanes);

  const Step* first_step_;
  Lanes again_;
};

}  // namespace stance::runtime
