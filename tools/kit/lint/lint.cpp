#include "kit/lint/lint.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "core/files.hpp"
#include "core/text.hpp"
#include "kit/lint/rules/review.hpp"

namespace stance::lint {

struct Reviewed {
  std::shared_ptr<const model::Machine> machine;
  std::vector<Finding> findings;

  // All that the findings depend on, besides the machine and those that it names.
  Usage usage;
  std::vector<const Action*> unhandled;
  std::shared_ptr<const NameSet> families;
};

namespace {

/// A place in a file, by whatever way the file was reached.
using Spot = std::pair<std::size_t, std::uint32_t>;

class Spots {
 public:
  Spot of(model::Location where) {
    const auto [entry, is_new] = by_source_.try_emplace(where.source);
    if (is_new) {
      entry->second =
          by_path_.try_emplace(core::normal_path(core::position_of(where).file), by_path_.size()).first->second;
    }
    return {entry->second, where.offset};
  }

 private:
  std::map<const core::Source*, std::size_t> by_source_;
  std::map<std::string, std::size_t> by_path_;
};

bool needs_agreement(Warning warning) { return entry_of(warning).claim != Claim::wrong; }

template <class Visit>
void for_each_subject_of_a_finding(const model::Machine& machine, Visit visit) {
  const auto visit_all = [&](const auto& items) {
    for (const auto& item : items) {
      visit(item.where);
    }
  };
  visit_all(machine.constants);
  visit_all(machine.vars);
  visit_all(machine.computed);
  visit_all(machine.uses);
  visit_all(machine.tables);
  visit_all(machine.functions);
  visit_all(machine.actions);
  visit_all(machine.events);
  visit_all(machine.always_reachable);
  for (const model::State& state : machine.states) {
    const bool is_its_action = !state.enter.empty() && state.enter.front().where.source == state.where.source &&
                               state.enter.front().where.offset == state.where.offset;
    if (is_written(machine, state) && !is_its_action) {
      visit(state.where);
    }
  }
  for (const Transition& transition : machine.transitions) {
    if (is_written(transition)) {
      visit(transition.where);
    }
    visit_all(transition.pick);
  }
  for_each_action(machine, [&](const Action& action, model::Site /*site*/) { visit(action.where); });
}

bool is_excused(const Finding& finding, const NameSet& maybe_read) {
  return (finding.warning == Warning::unused_var || finding.warning == Warning::unused_computed) &&
         maybe_read.contains(finding.name);
}

std::shared_ptr<const NameSet> families_in(const model::Library& library) {
  auto families = std::make_shared<NameSet>();
  for (const auto& machine : library.machines) {
    for (const model::Kinship& kinship : machine->families) {
      families->insert(library.machines[kinship.family]->name);
    }
  }
  return families;
}

std::vector<Finding> run_rules(Review review, const Usage& usage, const HandledEvents& handled) {
  for (const auto rule :
       {check_completion, check_guards, check_timers, check_reach, check_ways_out, check_loops, check_faults,
        check_lifetimes, check_merges, check_clocks, check_bound_names, check_updates_of_steps, check_tasks}) {
    rule(review);
  }
  check_final_states(review, usage);
  check_names(review, usage);
  check_sends(review, handled);
  return review.take_findings();
}

/// Gathers the findings of all machines, and keeps one of each.
class Verdicts {
 public:
  Verdicts(const NameSet& maybe_read, const std::string& file) : maybe_read_(maybe_read), file_(file) {}

  void add(const model::Machine& machine, const std::vector<Finding>& findings) {
    machines_.push_back(&machine);
    for (const Finding& finding : findings) {
      if (is_excused(finding, maybe_read_) || (!file_.empty() && core::position_of(finding.where).file != file_)) {
        continue;
      }
      const Spot subject = spots_.of(finding.subject);
      if (needs_agreement(finding.warning)) {
        ++votes_[{subject, finding.warning}];
        copies_[subject] = 0;
      }
      // A base declares names for variants that are not in sight, so only the base itself can call one unused.
      const bool is_inherited = subject.first != spots_.of(machine.where).first;
      if (!is_inherited || entry_of(finding.warning).claim != Claim::unused) {
        findings_.push_back(finding);
      }
    }
  }

  std::vector<Diagnostic> diagnostics() {
    if (!copies_.empty()) {
      count_copies();
    }
    std::set<std::tuple<Spot, Warning, std::string>> seen;
    std::vector<Diagnostic> result;
    for (Finding& finding : findings_) {
      const Spot subject = spots_.of(finding.subject);
      const bool is_shared = needs_agreement(finding.warning);
      if ((!is_shared || votes_[{subject, finding.warning}] >= copies_[subject]) &&
          seen.emplace(spots_.of(finding.where), finding.warning, is_shared ? "" : finding.name).second) {
        result.push_back(core::diagnose(finding.where, std::string(entry_of(finding.warning).code),
                                        std::move(finding.message), std::move(finding.help), Severity::warning));
      }
    }
    std::stable_sort(result.begin(), result.end(), [](const Diagnostic& left, const Diagnostic& right) {
      return std::tie(left.file, left.line, left.column) < std::tie(right.file, right.line, right.column);
    });
    return result;
  }

 private:
  void count_copies() {
    for (const model::Machine* machine : machines_) {
      for_each_subject_of_a_finding(*machine, [&](model::Location where) {
        if (const auto found = copies_.find(spots_.of(where)); found != copies_.end()) {
          ++found->second;
        }
      });
    }
  }

  const NameSet& maybe_read_;
  const std::string& file_;
  Spots spots_;
  std::vector<const model::Machine*> machines_;
  std::vector<Finding> findings_;
  std::map<std::pair<Spot, Warning>, std::size_t> votes_;
  std::map<Spot, std::size_t> copies_;  ///< How often the text at that spot has been made part of a machine.
};

}  // namespace

Reviews review(const LintSubject& subject, const std::vector<std::string>& allow, const Reviews& earlier) {
  const std::set<std::string> allowed(allow.begin(), allow.end());
  const std::vector<Usage> usage = usage_in(subject.library, subject.conditions);
  const HandledEvents handled = events_handled_in(subject.library);
  const std::shared_ptr<const NameSet> families = families_in(subject.library);
  std::map<const model::Machine*, const std::shared_ptr<const Reviewed>*> known;
  for (const auto& each : earlier) {
    known.emplace(each->machine.get(), &each);
  }
  Reviews reviews;
  for (const MachineIndex index : subject.machines) {
    Reviewed fresh{subject.library.machines[index], {}, usage[index], {}, families};
    for (const auto& send : unhandled_sends(*fresh.machine, index, handled)) {
      fresh.unhandled.push_back(send.first);
    }
    const auto found = known.find(fresh.machine.get());
    const Reviewed* const old = found != known.end() ? found->second->get() : nullptr;
    if (old != nullptr && old->usage == fresh.usage && old->unhandled == fresh.unhandled &&
        *old->families == *families) {
      reviews.push_back(*found->second);
    } else {
      fresh.findings = run_rules(Review(subject.library, index, allowed), fresh.usage, handled);
      reviews.push_back(std::make_shared<const Reviewed>(std::move(fresh)));
    }
  }
  return reviews;
}

NameSet names_after_dots(std::string_view text) {
  constexpr std::string_view after_name = " \t\r\n\"'.,:?!=<>&|+-*/%(){}[]\\";
  NameSet names;
  for (std::size_t dot = text.find('.'); dot != std::string_view::npos; dot = text.find('.', dot + 1)) {
    const std::string_view name = text.substr(dot + 1, text.find_first_of(after_name, dot + 1) - dot - 1);
    if (core::is_name(name)) {
      names.emplace(name);
    }
  }
  return names;
}

bool depends_on(const Reviewed& reviewed, const NameSet& maybe_read) {
  return std::any_of(reviewed.findings.begin(), reviewed.findings.end(),
                     [&](const Finding& finding) { return is_excused(finding, maybe_read); });
}

std::vector<Diagnostic> judge(const Reviews& reviews, const NameSet& maybe_read, const std::string& file) {
  Verdicts verdicts(maybe_read, file);
  for (const auto& reviewed : reviews) {
    verdicts.add(*reviewed->machine, reviewed->findings);
  }
  return verdicts.diagnostics();
}

std::vector<Diagnostic> lint(const std::vector<LintSubject>& subjects, const LintOptions& options) {
  NameSet maybe_read;
  for (const std::string& text : options.unloaded) {
    maybe_read.merge(names_after_dots(text));
  }
  Reviews all;
  for (const LintSubject& subject : subjects) {
    const Reviews reviews = review(subject, options.allow);
    all.insert(all.end(), reviews.begin(), reviews.end());
  }
  return judge(all, maybe_read);
}

}  // namespace stance::lint
