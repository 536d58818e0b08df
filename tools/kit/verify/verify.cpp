#include "kit/verify/verify.hpp"

#include <map>
#include <string>
#include <utility>

#include "core/files.hpp"
#include "kit/inspection/inspection.hpp"
#include "kit/verify/counterexample.hpp"
#include "kit/verify/explorer.hpp"
#include "kit/wording/wording.hpp"
#include "runtime/calls.hpp"

namespace stance::verify {
namespace {

/// Each run is confirmed in a world of its own, which must have the same files even if they are edited meanwhile.
Loader reading_once(Loader read) {
  auto files = std::make_shared<std::map<std::string, Result<std::string>>>();
  return [files, read = read ? std::move(read) : Loader(scenario::read_from_disk)](const std::string& path) {
    const auto known = files->find(path);
    return known != files->end() ? known->second : files->emplace(path, read(path)).first->second;
  };
}

void list_unreached(const Explorer& search, const runtime::Pool& pool, Findings& findings) {
  const model::Machine& machine = *pool.machine;
  for (model::StateIndex index = 0; index < machine.states.size() && pool.ever_added > 0;) {
    const model::State& state = machine.states[index];
    if (index != model::root && !search.was_entered(pool.index, index)) {
      findings.states_never_entered.push_back(remark_at(state.where, model::path_of(machine, index)));
      index = state.end;
      continue;
    }
    for (const model::TransitionIndex transition : state.transitions) {
      if (!search.was_taken(pool.index, transition) && !inspection::is_needless(machine, transition)) {
        findings.transitions_never_taken.push_back(
            remark_at(machine.transitions[transition].where, wording::name_transition(machine, transition)));
      }
    }
    ++index;
  }
}

/// `rule` is a Subject's Invariant or Goal. `holds` says that every run keeps it.
template <class Rule>
ConditionResult result_of(const Subject& subject, const Rule& rule, bool holds, std::optional<Counterexample> run) {
  ConditionResult result;
  result.condition = remark_at(rule.condition->where, rule.condition->text);
  if (run) {
    result.verdict = Verdict::violated;
    result.run = std::move(*run);
  } else {
    result.has_no_entity =
        rule.machine != model::no_index && subject.host().engine.pools[rule.machine]->ever_added == 0;
    result.verdict = holds && !result.has_no_entity ? Verdict::proved : Verdict::unknown;
  }
  return result;
}

Findings judge(const Registry& types, const std::string& path, const Options& options, Subject& subject) {
  const auto destination = [&](const char* kind, std::size_t index) {
    return Destination{options.folder, core::stem_of(path) + "-" + kind + std::to_string(index + 1)};
  };
  Explorer search(subject, options);
  Findings findings;
  findings.ending = search.run();
  findings.reached = search.progress();
  if (const auto& spot = subject.relevance().blind_spot) {
    findings.blind_spot = remark_at(spot->where, spot->what);
    findings.is_blind_spot_an_action = spot->is_action;
  }
  if (findings.ending != Ending::complete && findings.ending != Ending::all_violated) {
    findings.growing = search.growing();
  }
  findings.has_inputs = !subject.scenario().inputs.empty();
  for (std::size_t index = 0; index < subject.invariants().size(); ++index) {
    const std::optional<Explorer::Lead>& lead = search.breaches()[index];
    findings.invariants.push_back(result_of(subject, subject.invariants()[index], findings.is_exhaustive() && !lead,
                                            lead ? confirm_breach(**Subject::open(types, path, options),
                                                                  search.moves_of(*lead), index, destination("", index))
                                                 : std::nullopt));
  }
  for (std::size_t index = 0; index < subject.goals().size(); ++index) {
    const Explorer::Outlook outlook = search.outlook(index);
    findings.always_reachable.push_back(
        result_of(subject, subject.goals()[index], findings.is_exhaustive() && outlook.is_always_reached,
                  outlook.dead_end ? confirm_dead_end(**Subject::open(types, path, options), *outlook.dead_end, index,
                                                      destination("dead-end-", index))
                                   : std::nullopt));
  }
  for (const Explorer::FaultLead& found : search.faults()) {
    const Moves moves = search.moves_of(found.lead);
    const Destination to = destination("fault-", findings.faults.size());
    if (auto fault = confirm_fault(**Subject::open(types, path, options), moves, found.where, to)) {
      findings.faults.push_back(std::move(*fault));
    }
  }
  if (findings.is_exhaustive()) {
    for (const auto& pool : subject.host().engine.pools) {
      list_unreached(search, *pool, findings);
    }
  }
  return findings;
}

}  // namespace

Result<Findings> verify(const Registry& types, const std::string& path, const Options& options) {
  Options cached = options;
  cached.loader = reading_once(options.loader);
  try {
    const Result<std::unique_ptr<Subject>> subject = Subject::open(types, path, cached);
    return subject ? Result<Findings>(judge(types, path, cached, **subject)) : subject.error();
  } catch (const std::bad_alloc&) {
    return core::file_error(path, "limit", "the search ran out of memory", "give it a smaller budget");
  } catch (const core::Thrown& thrown) {
    return core::file_error(path, "fault", thrown.by("making an entity"));
  } catch (...) {
    return core::file_error(path, "fault", core::current_thrown().by("making an entity"));
  }
}

}  // namespace stance::verify
