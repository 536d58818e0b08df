#include "kit/lint/logic/outline.hpp"

#include <algorithm>
#include <set>
#include <tuple>

namespace stance::lint {
namespace {

constexpr std::size_t largest_followed_action = 128;
constexpr std::size_t most_deeds = 64;
/// Of more values than this, only the least and the greatest are kept.
constexpr std::size_t most_listed_values = 16;

/// Two actions of one sort change the same place, or do the same to the same entity as far as their words show.
auto sort_of(const Action& action) {
  const bool has_subject = action.kind != ActionKind::assign && !action.value.empty();
  const Op subject = has_subject ? action.value.root().op : Op::self;
  const bool is_own_var = subject == Op::var && reads_own(action.value, action.value.root());
  return std::tuple(action.kind, action.place.is_member, action.place.index, action.index, action.machine, subject,
                    is_own_var ? action.value.root().index : model::no_index, action.delay.empty(), action.owner);
}

bool has_effect(ActionKind kind) {
  return kind != ActionKind::let && kind != ActionKind::branch && kind != ActionKind::loop && kind != ActionKind::log;
}

}  // namespace

Outline::Outline(const model::Library& library, const model::Machine& machine)
    : library_(&library), machine_(&machine), summaries_(machine.actions.size()), can_complete_(machine.states.size()) {
  for (auto state = static_cast<StateIndex>(machine.states.size()); state-- > 0;) {
    const std::vector<StateIndex>& children = machine.states[state].children;
    can_complete_[state] =
        machine.states[state].has_regions
            ? std::all_of(children.begin(), children.end(), [&](StateIndex child) { return can_complete(child); })
            : std::any_of(children.begin(), children.end(),
                          [&](StateIndex child) { return machine.states[child].final; });
  }
  for (const std::uint32_t index : machine.callees_first) {
    Summary& summary = summaries_[index];
    const model::Actions& body = machine.actions[index].body;
    for_each_action(body, [&](const Action& action) {
      summary.size += 1 + (action.kind == ActionKind::run ? summaries_[action.index].size : 0);
    });
    std::set<decltype(sort_of(Action{}))> sorts;
    summary.is_whole = for_each_deed(body, [&](const Action& deed) {
      if (has_effect(deed.kind) && sorts.size() <= most_deeds && sorts.insert(sort_of(deed)).second) {
        summary.deeds.push_back(&deed);
      }
    });
    summary.is_whole = summary.is_whole && sorts.size() <= most_deeds;
  }
}

bool Outline::is_followed(std::uint32_t named_action) const {
  return summaries_[named_action].size <= largest_followed_action;
}

bool Outline::changes_what_is_asked(const Action& action) const {
  return action.kind == ActionKind::call ? !library_->types->function(machine_->cpp_type, action.index).cosmetic
                                         : action.kind == ActionKind::task || action.kind == ActionKind::scale_time;
}

bool Outline::has_family(MachineIndex machine) const {
  if (has_family_.empty()) {
    has_family_.resize(library_->machines.size());
    for (const auto& member : library_->machines) {
      for (const model::Kinship& kinship : member->families) {
        has_family_[kinship.family] = true;
      }
    }
  }
  return has_family_[machine];
}

const model::Literal* Outline::row_with_key(const model::Table& table, const model::Literal& key) const {
  Rows& rows = rows_[&table];
  if (rows.empty()) {
    for (const model::Literal& row : table.rows.items) {
      rows.emplace(Rows::key_type(row.items[table.key].text, row.items[table.key].bits), &row);
    }
  }
  const auto found = rows.find({key.text, key.bits});
  return found != rows.end() ? found->second : nullptr;
}

const KeySet& Outline::values_in(const model::Literal& list, std::uint32_t column) const {
  KeySet& values = values_[{&list, column}];
  if (values.empty()) {
    std::set<Key> keys;
    for (const model::Literal& item : list.items) {
      const model::Literal& value = column == model::no_index ? item : item.items[column];
      keys.insert(key_of_word(value.type.kind, value.bits));
    }
    if (keys.size() > most_listed_values) {
      return values = {*keys.begin(), *keys.rbegin()};
    }
    for (const Key key : keys) {
      values = values | KeySet::of(key);
    }
  }
  return values;
}

}  // namespace stance::lint
