// What can be said of a transition from the tree of states alone.
#pragma once

#include <span>

#include "model/machine.hpp"

namespace stance::program {

using model::StateIndex;

/// The child of `ancestor` that contains `state`.
StateIndex child_toward(const model::Machine& machine, StateIndex ancestor, StateIndex state);

/// The state below which an `external` transition leaves everything.
StateIndex external_domain(const model::Machine& machine, StateIndex source, std::span<const StateIndex> targets);

/// The state whose trail `$previous` follows.
StateIndex trail_owner(const model::Machine& machine, StateIndex source);

/// Whether the transition would hold if its guard were true and its targets active, and they can be.
bool may_hold(const model::Machine& machine, const model::Transition& transition);

/// Whether `later` is not to be tried while `holding` holds.
bool is_kept_back(const model::Machine& machine, const model::Transition& holding, const model::Transition& later);

}  // namespace stance::program
