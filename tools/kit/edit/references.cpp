#include "kit/edit/references.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/text.hpp"
#include "kit/edit/machine_edits.hpp"
#include "model/definition.hpp"
#include "model/state_lookup.hpp"

namespace stance::edit {
namespace {

using model::Machine;
using model::no_index;
using model::StateIndex;

/// The bytes of an entry, with its key.
struct Extent {
  Extent(Project& project, const std::optional<Place>& place) {
    const Json* const value = place && !place->path.empty() ? value_at(project, *place) : nullptr;
    if (value != nullptr) {
      const std::string* const key = std::get_if<std::string>(&place->path.back());
      const Entry entry{key != nullptr ? value_at(project, parent_of(*place))->member(*key) : nullptr, value};
      file = place->file;
      begin = entry.begin();
      end = entry.end();
    }
  }

  /// Also what is included from there.
  bool holds(core::Location where) const {
    for (; where.source != nullptr; where = where.source->reached_from()) {
      if (begin <= where.offset && where.offset < end && where.source->path() == file) {
        return true;
      }
    }
    return false;
  }
  bool declares(const Machine& machine, StateIndex state) const {
    return state != model::root && holds(machine.states[state].where) &&
           !holds(machine.states[machine.states[state].parent].where);
  }

  std::string file;
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// Finds each state of a machine again, after the edit.
class Successors {
 public:
  Successors(const Machine& old, const Machine& now, const Extent& left, const Extent& arrived)
      : old_(old), now_(now), left_(left), arrived_(arrived), of_(old.states.size(), no_index) {
    match(model::root, model::root);
    // A part may be included several times, and then its states have moved in each.
    for (std::size_t place = 0; place < gone_.size() && gone_.size() == come_.size(); ++place) {
      match(gone_[place], come_[place]);
    }
  }

  const Machine& machine() const { return now_; }
  StateIndex of(StateIndex state) const { return of_[state]; }

 private:
  static bool is_numbered(const Machine& machine, StateIndex parent, std::size_t place) {
    const model::State& state = machine.states[machine.states[parent].children[place]];
    return state.is_step && state.name == "step" + std::to_string(place + 1);
  }

  void match(StateIndex old, StateIndex now) {
    of_[old] = now;
    std::vector<StateIndex> numbered;
    for (std::size_t place = 0; place < now_.states[now].children.size(); ++place) {
      const StateIndex child = now_.states[now].children[place];
      if (arrived_.declares(now_, child)) {
        come_.push_back(child);
      } else if (is_numbered(now_, now, place)) {
        numbered.push_back(child);
      }
    }
    auto next = numbered.begin();
    for (std::size_t place = 0; place < old_.states[old].children.size(); ++place) {
      const StateIndex child = old_.states[old].children[place];
      if (left_.declares(old_, child)) {
        gone_.push_back(child);
      } else if (is_numbered(old_, old, place) && next != numbered.end()) {
        match(child, *next++);
      } else if (const StateIndex same = find_child(now_, now, old_.states[child].name); same != no_index) {
        match(child, same);
      }
    }
  }

  const Machine& old_;
  const Machine& now_;
  const Extent& left_;
  const Extent& arrived_;
  std::vector<StateIndex> of_;
  std::vector<StateIndex> gone_;
  std::vector<StateIndex> come_;
};

/// What one text must mean in one machine.
struct Demand {
  const project::StateReference* old = nullptr;
  const Machine* machine = nullptr;
  StateIndex from = model::root;
  StateIndex to = model::root;

  bool is_met_by(std::string_view text) const { return leads_to(*machine, from, text, to); }
};

std::string without_blanks(std::string text) {
  std::erase_if(text, [](char byte) { return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n'; });
  return text;
}

Error explain_broken(Project& project, const Demand& demand, const char* help) {
  const std::string text = without_blanks(demand.old->text);
  const model::StateMatches matches = match_state(*demand.machine, demand.from, text);
  const std::string outcome = matches.count == 1
                                  ? core::quote(text) + " would lead to " +
                                        core::quote(path_of(*demand.machine, matches.first.front())) + ", and not to " +
                                        core::quote(path_of(*demand.machine, demand.to))
                                  : explain_matches(*demand.machine, text, matches, {}).message;
  return error_at(project, demand.old->place.path, demand.old->place.range,
                  matches.count == 0 ? "unknown-state" : "ambiguous-state", "after this change, " + outcome, help);
}

/// Nothing if the text can stay.
Result<std::optional<std::string>> text_for(Project& project, const std::vector<Demand>& demands, bool may_lengthen) {
  const auto first_unmet = [&](const std::string& text) {
    return std::find_if(demands.begin(), demands.end(), [&](const Demand& each) { return !each.is_met_by(text); });
  };
  const auto broken = std::find_if(demands.begin(), demands.end(),
                                   [](const Demand& each) { return !each.is_met_by(without_blanks(each.old->text)); });
  if (broken == demands.end()) {
    return std::optional<std::string>();
  }
  if (!may_lengthen && path_of(*broken->machine, broken->to) == path_of(*broken->old->machine, broken->old->to)) {
    return explain_broken(project, *broken, "choose another name, or first write this reference as a longer path");
  }
  for (const std::string& text : ways_to_name(*broken->machine, broken->to)) {
    if (first_unmet(text) == demands.end() && broken->old->place.form == project::Occurrence::Form::written) {
      return std::optional(text);
    }
  }
  return explain_broken(project, *broken,
                        "parameters or several machines share this text, and no other is right for all of them");
}

/// The edits of the texts before, after which the edit of the tree leaves all references right.
Result<Change> mend_references(Session& tried, const TreeEdit& edit) {
  const Extent left(tried.before(), edit.left);
  const Extent arrived(tried.now(), edit.arrived);
  const std::vector<std::shared_ptr<const Machine>> machines = tried.now().machines();
  std::set<const Machine*> unchanged;
  std::map<std::pair<std::string, std::string>, const Machine*> by_origin;
  for (const auto& machine : machines) {
    unchanged.insert(machine.get());
    by_origin.try_emplace({machine->definition->path, machine->name}, machine.get());
  }
  const std::vector<project::StateReference> references = tried.before().state_references();
  std::map<const Machine*, Successors> successors;
  std::map<std::pair<std::string, Range>, std::vector<Demand>> demands;
  for (const project::StateReference& each : references) {
    const Machine& old = *each.machine;
    const auto now = by_origin.find({old.definition->path, old.name});
    Demand demand{&each, &old, each.from, each.to};
    if (!unchanged.contains(&old) && now != by_origin.end()) {
      const Successors& found = successors.try_emplace(&old, old, *now->second, left, arrived).first->second;
      demand = {&each, &found.machine(), found.of(each.from), found.of(each.to)};
    }
    if (demand.from != no_index && demand.to == no_index) {
      return error_at(
          tried.before(), each.place.path, each.place.range, "name-in-use",
          core::quote(path_of(old, each.to)) + " would be gone from " + core::quote(old.name) + ", and is named here",
          "change this first");
    }
    if (demand.from != no_index) {
      demands[{each.place.path, each.place.range}].push_back(demand);
    }
  }
  std::vector<std::pair<std::string, TextEdit>> edits;
  for (const auto& [place, all] : demands) {
    const Result<std::optional<std::string>> text = text_for(tried.before(), all, edit.may_lengthen);
    if (!text) {
      return text.error();
    }
    if (*text) {
      edits.emplace_back(place.first, TextEdit{place.second, **text});
    }
  }
  return change_of(tried.before(), edits);
}

}  // namespace

bool leads_to(const Machine& machine, StateIndex from, std::string_view text, StateIndex to) {
  const model::StateMatches matches = match_state(machine, from, text);
  return matches.count == 1 && matches.first.front() == to;
}

std::vector<std::string> ways_to_name(const Machine& machine, StateIndex state) {
  std::vector<std::string> ways;
  for (; state != no_index; state = machine.states[state].parent) {
    ways.push_back(machine.states[state].name + (ways.empty() ? "" : "." + ways.back()));
  }
  return ways;
}

std::string reference_to(const Machine& machine, StateIndex from, StateIndex to) {
  const std::vector<std::string> ways = ways_to_name(machine, to);
  return *std::find_if(ways.begin(), ways.end() - 1,
                       [&](const std::string& text) { return leads_to(machine, from, text, to); });
}

bool is_declared_by(Project& project, const Machine& machine, StateIndex state, const Place& entry) {
  return Extent(project, entry).declares(machine, state);
}

Change change_of(Project& project, const std::vector<std::pair<std::string, TextEdit>>& edits) {
  std::map<std::string, std::map<Range, std::string>> by_file;
  for (const auto& [path, edit] : edits) {
    by_file[path][edit.range] = edit.text;
  }
  Change change;
  for (const auto& [path, texts] : by_file) {
    FileChange& file = change.files.emplace_back(FileChange{path, project.source(path)->text(), {}});
    for (const auto& [range, text] : texts) {
      file.edits.push_back({range, text});
    }
  }
  return change;
}

Result<Change> with_references(Project& project, const std::function<TreeEdit(Session&)>& change_tree) {
  Session tried(project);
  const TreeEdit edit = change_tree(tried);
  tried.refuse_new_errors("name-clash bad-name repeated-key bad-state limit");
  const Result<Change> mended = tried.has_failed() ? tried.finish() : mend_references(tried, edit);
  if (!mended) {
    return mended.error();
  }
  if (mended->files.empty()) {
    tried.refuse_new_errors();
    return tried.finish();
  }
  Session session(project);
  session.add(*mended);
  change_tree(session);
  session.refuse_new_errors();
  return session.finish();
}

}  // namespace stance::edit
