// What is worked out once for a machine, so that a use of a named action or a table costs little however large that is.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "kit/lint/logic/key_set.hpp"
#include "kit/lint/logic/model_names.hpp"
#include "model/library.hpp"

namespace stance::lint {

class Outline {
 public:
  /// Both must outlive it.
  Outline(const model::Library& library, const model::Machine& machine);

  const model::Library& library() const { return *library_; }
  const model::Machine& machine() const { return *machine_; }

  /// Whether the named action is small enough to be followed step by step at each call.
  bool is_followed(std::uint32_t named_action) const;

  /// Whether a field, a query or a read through a ref may give something else after the action.
  bool changes_what_is_asked(const Action& action) const;

  /// Whether final children can make the state complete. A task that succeeds does not count.
  bool can_complete(StateIndex state) const { return can_complete_[state]; }
  /// Whether a ref to that machine may point to an entity of another, with other states and other kinds of var.
  bool has_family(MachineIndex machine) const;

  /// Visits the actions, and one of each sort of those that they come to run through named actions. False if those are
  /// of so many sorts that some were left out.
  template <class Visit>
  bool for_each_deed(const model::Actions& actions, const Visit& visit) const {
    bool is_whole = true;
    for_each_action(actions, [&](const Action& action) { is_whole = for_each_deed(action, visit) && is_whole; });
    return is_whole;
  }

  /// The same for one action, without its `then`, `else` or `do`.
  template <class Visit>
  bool for_each_deed(const Action& action, const Visit& visit) const {
    if (action.kind != ActionKind::run) {
      visit(action);
      return true;
    }
    for (const Action* deed : summaries_[action.index].deeds) {
      visit(*deed);
    }
    return summaries_[action.index].is_whole;
  }

  /// Null if no row has that key.
  const model::Literal* row_with_key(const model::Table& table, const model::Literal& key) const;
  /// At least the keys of the items of a list that is not empty, or of one column of its rows. Those are no strings,
  /// vectors or lists.
  const KeySet& values_in(const model::Literal& list, std::uint32_t column = model::no_index) const;

 private:
  struct Summary {
    std::size_t size = 0;  ///< Actions, with those that it calls written out.
    std::vector<const Action*> deeds;
    bool is_whole = true;
  };
  using Rows = std::map<std::pair<std::string_view, model::Word>, const model::Literal*>;

  const model::Library* library_;
  const model::Machine* machine_;
  std::vector<Summary> summaries_;
  std::vector<bool> can_complete_;
  mutable std::map<const model::Table*, Rows> rows_;  ///< These three are filled when they are first asked.
  mutable std::vector<bool> has_family_;
  mutable std::map<std::pair<const model::Literal*, std::uint32_t>, KeySet> values_;
};

}  // namespace stance::lint
