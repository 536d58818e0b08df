// exact-time.
#include <algorithm>
#include <optional>

#include "core/text.hpp"
#include "kit/lint/rules/review.hpp"

namespace stance::lint {
namespace {

using model::Node;

/// What goes into these is not followed.
bool may_hold_a_stamp(Op op) { return op == Op::local || op == Op::item || op == Op::first || op == Op::last; }

class ClockCheck {
 public:
  explicit ClockCheck(Review& review)
      : review_(review),
        machine_(review.machine()),
        computed_(machine_.computed.size()),
        functions_(machine_.functions.size()),
        stamps_(machine_.vars.size()) {
    for_each_action(machine_, [&](const Action& action, model::Site /*site*/) {
      if (action.kind == ActionKind::assign && !action.place.is_member) {
        std::optional<bool>& is_stamp = stamps_[action.place.index];
        const Op source = action.value.root().op;
        is_stamp = is_stamp.value_or(true) && (source == Op::now || may_hold_a_stamp(source));
      }
    });
  }

  void check(const model::Actions& actions, model::Site site, bool is_polled) {
    const std::size_t outer = names_.size();
    for (const Action& action : actions) {
      for_each_expression(action, [&](const Expression& each) { check(each, action.where, site, is_polled); });
      if (action.kind == ActionKind::let) {
        Bound bound = plain(action.value, action.value.root());
        bound.runs = running_nodes(action.value, names_).back();
        names_.resize(action.index);
        names_.push_back(bound);
      }
      check(action.then_actions, site, is_polled);
      check(action.else_actions, site, is_polled);
    }
    names_.resize(outer);
  }

  void check(const Expression& expression, model::Location subject, model::Site site, bool is_polled = false) {
    const std::vector<bool> runs = running_nodes(expression, names_);
    for (const Node& node : expression.nodes) {
      if (node.op != Op::equal && node.op != Op::not_equal) {
        continue;
      }
      const Bound left = plain(expression, expression.nodes[node.operands[0]]);
      const Bound right = plain(expression, expression.nodes[node.operands[1]]);
      const bool is_exact = runs[node.operands[0]] || runs[node.operands[1]]
                                ? !asks_for_this_moment(*left.node, right, is_polled) &&
                                      !asks_for_this_moment(*right.node, left, is_polled)
                                : is_polled && (waits_for_part_of_a_timer(*left.node, *right.node) ||
                                                waits_for_part_of_a_timer(*right.node, *left.node));
      if (is_exact) {
        review_.report({Warning::exact_time,
                        subject,
                        site,
                        core::quote(wording::text_of(expression, node)) +
                            " depends on the frame rate: time goes by whole ticks, and may step over that value",
                        "use an \"after\" or \"every\" timer, or compare with >=",
                        {},
                        location_of(expression, node)});
        return;
      }
    }
  }

 private:
  /// A side of a comparison, or what a `let` names. Other bound names have no node.
  struct Bound {
    const Node* node = nullptr;
    bool is_own_var = false;
    bool runs = false;
  };

  /// The node, seen through a conversion and a `let`.
  Bound plain(const Expression& expression, const Node& node) const {
    const Node& inner = node.op == Op::to_float ? expression.nodes[node.operands.front()] : node;
    const bool is_let = inner.op == Op::local && inner.index < names_.size() && names_[inner.index].node != nullptr;
    return is_let ? names_[inner.index] : Bound{&inner, inner.op == Op::var && reads_own(expression, inner)};
  }

  /// Which nodes are floats that move with the clock. One that is held at a bound can be met exactly.
  std::vector<bool> running_nodes(const Expression& expression, const std::vector<Bound>& names) {
    std::vector<bool> runs;
    for (const Node& node : expression.nodes) {
      const bool follows =
          model::role_of(node.op) == Role::arithmetic && node.type.kind == Kind::floating && node.op != Op::min &&
          node.op != Op::max && node.op != Op::clamp && node.op != Op::approach &&
          std::any_of(node.operands.begin(), node.operands.end(), [&](std::uint32_t each) { return runs[each]; });
      const bool is_computed = node.op == Op::computed || node.op == Op::function;
      runs.push_back(follows || node.op == Op::now || node.op == Op::time_in_state ||
                     (node.op == Op::local && node.index < names.size() && names[node.index].runs) ||
                     (is_computed && reads_own(expression, node) && computed_runs(node)));
    }
    return runs;
  }

  bool computed_runs(const Node& node) {
    std::optional<bool>& runs = (node.op == Op::function ? functions_ : computed_)[node.index];
    if (!runs.has_value()) {
      runs = running_nodes(computed_of(machine_, node).value, {}).back();
    }
    return runs.value_or(false);
  }

  /// As `now == last_hit` does, where that was set to `now`; or `time_in_state == 0`, but a poll comes after time has
  /// passed.
  bool asks_for_this_moment(const Node& clock, const Bound& side, bool is_polled) const {
    const Node& other = *side.node;
    const bool is_zero = other.op == Op::literal && other.bits == 0 && !is_polled;
    const bool is_stamp =
        may_hold_a_stamp(other.op) || other.op == Op::now || (side.is_own_var && stamps_[other.index].value_or(false));
    return (clock.op == Op::time_in_state && is_zero) || (clock.op == Op::now && (is_zero || is_stamp));
  }

  /// A timer stays at 0, but only passes by other numbers. A name may stand for what it has just been set to.
  static bool waits_for_part_of_a_timer(const Node& timer, const Node& other) {
    return timer.op == Op::timer && other.op == Op::literal && other.bits != 0;
  }

  Review& review_;
  const model::Machine& machine_;
  std::vector<Bound> names_;  ///< By slot.
  std::vector<std::optional<bool>> computed_;
  std::vector<std::optional<bool>> functions_;
  std::vector<std::optional<bool>> stamps_;  ///< By var: whether all that is assigned to it is `now`.
};

}  // namespace

void check_clocks(Review& review) {
  const model::Machine& machine = review.machine();
  ClockCheck clocks(review);
  for (const model::Computed& computed : machine.computed) {
    clocks.check(computed.value, computed.where, {});
  }
  for (const model::Computed& function : machine.functions) {
    clocks.check(function.value, function.where, {});
  }
  for (const Expression& invariant : machine.invariants) {
    clocks.check(invariant, invariant.where, {});
  }
  for (const Expression& goal : machine.always_reachable) {
    clocks.check(goal, goal.where, {});
  }
  for (TransitionIndex index = 0; index < machine.transitions.size(); ++index) {
    const Transition& transition = machine.transitions[index];
    const auto check = [&](const Expression& expression) {
      clocks.check(expression, transition.where, {transition.source, index}, transition.trigger == Trigger::polled);
    };
    check(transition.duration);
    for_each_condition(transition, check);
  }
  std::set<std::uint32_t> run_by_updates;
  for (const model::State& state : machine.states) {
    for_each_action_run(machine, state.update, run_by_updates, [](const Action& /*action*/) {});
  }
  for_each_block(machine, [&](const model::Actions& block, model::Site site) {
    clocks.check(block, site,
                 &block == &machine.states[site.state].update || run_by_updates.contains(site.named_action));
  });
}

}  // namespace stance::lint
