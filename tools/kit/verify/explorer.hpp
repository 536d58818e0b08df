// The breadth-first search.
#pragma once

#include <algorithm>
#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "kit/verify/counterexample.hpp"
#include "kit/verify/dead_ends.hpp"
#include "kit/verify/seen_situations.hpp"
#include "kit/verify/situation.hpp"

namespace stance::verify {

class Explorer final : private Witness {
 public:
  /// The last move of a run, and the situation that it was made in.
  struct Lead {
    SeenSituations::Address from = 0;
    std::string move;
  };
  struct FaultLead {
    core::Location where;
    Lead lead;
  };
  /// What is known of a goal.
  struct Outlook {
    bool is_always_reached = false;  ///< From every situation that was seen.
    std::optional<DeadEndRun> dead_end;
  };

  Explorer(Subject& subject, const Options& options)
      : subject_(subject),
        options_(options),
        coder_(subject),
        dead_ends_(subject),
        seen_(dead_ends_.is_on()),
        dt_(core::to_flicks(subject.scenario().dt)),
        breaches_(subject.invariants().size()) {
    for (const auto& machine : subject.host().engine.library.machines) {
      entered_.emplace_back(machine->states.size());
      taken_.emplace_back(machine->transitions.size());
    }
    subject.listen(*this);
  }

  Ending run() {
    const std::string_view origin = coder_.encode(Phase::unstarted);
    if (origin.size() > SeenSituations::max_record) {
      return Ending::situation_too_large;
    }
    seen_.add(origin, {}, 0);
    expand(0, seen_.at(0), 0, Phase::started);
    expanded_ += ending_ ? 0 : 1;

    // A situation is first met at the earliest time at which it can be, so the clock's limit cuts off no run too soon.
    const auto last_depth = static_cast<std::uint64_t>(core::max_clock / std::max<core::Flicks>(dt_, 1));
    for (SeenSituations::Address next = seen_.at(0).end; next < seen_.end() && depth_ < last_depth && !ending_;) {
      if (is_all_settled()) {
        return Ending::all_violated;
      }
      coder_.ranges().reach(depth_);
      for (const SeenSituations::Address depth_end = seen_.end(); next < depth_end && !ending_;) {
        const SeenSituations::Record record = seen_.at(next);
        for (std::uint32_t input = 0; input < inputs_ && !ending_; ++input) {
          expand(next, record, input, Phase::ticked);
        }
        expanded_ += ending_ ? 0 : 1;
        next = record.end;
      }
      depth_ += ending_ ? 0 : 1;
    }
    return ending_.value_or(Ending::complete);
  }

  Progress progress() const { return {seen_.size(), seen_.bytes() + dead_ends_.bytes(), depth_, ticks_}; }
  /// By invariant.
  const std::vector<std::optional<Lead>>& breaches() const { return breaches_; }
  const std::vector<FaultLead>& faults() const { return faults_; }

  Moves moves_of(const Lead& lead) const {
    Moves moves = {lead.move};
    for (SeenSituations::Address address = lead.from; address != 0;) {
      const SeenSituations::Record record = seen_.at(address);
      moves.push_back(record.move);
      address = record.parent;
    }
    std::reverse(moves.begin(), moves.end());
    return moves;
  }

  Outlook outlook(std::size_t goal) const {
    if (!dead_ends_.is_on()) {
      return {};
    }
    const ReachGraph::Survey survey = dead_ends_.survey(goal, expanded_);
    if (!survey.dead_end) {
      return {!survey.doubt, {}};
    }
    // Situations are numbered by depth, so a shorter run could only end in the first that is in doubt, or later.
    const Moves moves = moves_to(survey.dead_end->situation);
    return {false, DeadEndRun{moves, survey.dead_end->place, moves_to(survey.doubt->situation).size() == moves.size()}};
  }

  std::vector<std::string> growing() { return coder_.ranges().growing(); }
  bool was_entered(model::MachineIndex machine, model::StateIndex state) const { return entered_[machine][state] != 0; }
  bool was_taken(model::MachineIndex machine, model::TransitionIndex index) const {
    return taken_[machine][index] != 0;
  }

 private:
  void entered(const runtime::Actor& actor, model::StateIndex state) override {
    entered_[actor.pool().index][state] = 1;
  }

  void took(const runtime::Actor& actor, model::TransitionIndex transition) override {
    taken_[actor.pool().index][transition] = 1;
  }

  void faulted(runtime::Row /*row*/, core::Location where, std::string_view /*message*/) override {
    const auto is_here = [&](const FaultLead& known) {
      return known.where.source == where.source && known.where.offset == where.offset;
    };
    if (faults_.size() < Findings::max_faults && std::none_of(faults_.begin(), faults_.end(), is_here)) {
      faults_.push_back({where, {}});
    }
  }

  Moves moves_to(std::uint32_t situation) const {
    SeenSituations::Record record = seen_.at(0);
    while (record.number != situation) {
      record = seen_.at(record.end);
    }
    Moves moves = moves_of({record.parent, {}});
    moves.back() = record.move;
    return moves;
  }

  bool are_all_invariants_broken() const {
    return std::all_of(breaches_.begin(), breaches_.end(), [](const auto& lead) { return lead.has_value(); });
  }

  /// Whether each goal has its shortest run into a dead end, and each invariant is broken. It looks only when the
  /// search has doubled, so that all looks together cost no more than two of the last.
  bool is_all_settled() {
    if (!dead_ends_.is_on() || ticks_ < next_look_ || !are_all_invariants_broken()) {
      return false;
    }
    next_look_ = 2 * ticks_;
    for (std::size_t goal = 0; goal < subject_.goals().size(); ++goal) {
      if (const std::optional<DeadEndRun> run = outlook(goal).dead_end; !run || !run->is_shortest) {
        return false;
      }
    }
    return true;
  }

  /// Tries one input under every sequence of outcomes. `phase` is the one that this leads to.
  void expand(SeenSituations::Address address, const SeenSituations::Record& from, std::uint32_t input, Phase phase) {
    constexpr std::uint64_t ticks_between_looks = 64;
    constexpr std::uint64_t most_ticks_for_each_situation = 100;
    subject_.choices().reset();
    do {
      coder_.decode(from.situation, static_cast<core::Flicks>(depth_) * dt_);
      dead_ends_.depart(from.number);
      inputs_ = input == 0 ? subject_.count_inputs() : inputs_;
      if (!subject_.apply(input)) {
        return;
      }
      if (phase == Phase::started) {
        subject_.world().start();
      } else {
        subject_.tick();
      }
      arrive(address, input, phase);
      if (++ticks_ % ticks_between_looks == 0) {
        check_time();
      }
      // Many draws in one tick can have countless outcomes that lead nowhere new.
      if (!ending_ && ticks_ / most_ticks_for_each_situation >= options_.budget.situations) {
        ending_ = Ending::situations;
      }
    } while (!ending_ && subject_.choices().advance());
  }

  void arrive(SeenSituations::Address from, std::uint32_t input, Phase phase) {
    move_.clear();
    put_unsigned(move_, input);
    subject_.choices().write(move_);
    for (; faults_with_lead_ < faults_.size(); ++faults_with_lead_) {
      faults_[faults_with_lead_].lead = {from, move_};
    }
    const std::string_view situation = coder_.encode(phase);
    if (situation.size() + move_.size() > SeenSituations::max_record) {
      ending_ = Ending::situation_too_large;
    } else if (!note_arrival(situation, from)) {
      if (dead_ends_.is_on() && is_out_of_memory()) {  // The edge to it takes some.
        ending_ = Ending::memory;
      }
      return;
    } else if (seen_.size() >= options_.budget.situations) {
      ending_ = Ending::situations;
    } else if (is_out_of_memory()) {
      ending_ = Ending::memory;
    }
    if (phase == Phase::ticked) {
      check_invariants(from);
    }
  }

  /// Whether the situation is new.
  bool note_arrival(std::string_view situation, SeenSituations::Address from) {
    const SeenSituations::Added added = seen_.add(situation, move_, from);
    dead_ends_.arrive(added.number, added.is_new);
    return added.is_new;
  }

  /// The texts of all situations stay in the one world, and must not bring it near a limit that no run would meet.
  bool is_out_of_memory() const {
    const std::size_t text = subject_.host().engine.strings.bytes();
    return seen_.bytes_with_next() + dead_ends_.bytes() + text > options_.budget.bytes ||
           text > runtime::Strings::max_bytes / 2 || dead_ends_.is_full();
  }

  void check_invariants(SeenSituations::Address from) {
    for (std::size_t index = 0; index < breaches_.size(); ++index) {
      if (!breaches_[index] && subject_.find_breach(subject_.invariants()[index])) {
        breaches_[index] = {from, move_};
        if (!dead_ends_.is_on() && are_all_invariants_broken()) {
          ending_ = Ending::all_violated;
        }
      }
    }
  }

  void check_time() {
    if (options_.on_progress) {
      options_.on_progress(progress());
    }
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - began_;
    if (!ending_ && options_.budget.seconds && taken.count() > *options_.budget.seconds) {
      ending_ = Ending::time;
    }
  }

  Subject& subject_;
  const Options& options_;
  SituationCoder coder_;
  DeadEnds dead_ends_;
  SeenSituations seen_;
  core::Flicks dt_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  std::optional<Ending> ending_;
  std::uint64_t depth_ = 0;
  std::uint64_t ticks_ = 0;
  std::uint64_t expanded_ = 0;      ///< How many situations have had all their moves tried.
  std::uint64_t next_look_ = 4096;  ///< In ticks tried. A small search runs to its end, and so finds all else too.
  std::uint32_t inputs_ = 1;        ///< Of the situation that is being expanded.
  std::string move_;

  std::vector<std::optional<Lead>> breaches_;
  std::vector<FaultLead> faults_;
  std::size_t faults_with_lead_ = 0;
  std::vector<std::vector<std::uint8_t>> entered_;
  std::vector<std::vector<std::uint8_t>> taken_;
};

}  // namespace stance::verify
