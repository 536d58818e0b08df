// Runs a machine's expressions and actions on unknown values. The host may set any var, so none has a known value.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "core/time.hpp"
#include "kit/lint/logic/logic.hpp"
#include "kit/lint/logic/outline.hpp"
#include "kit/lint/logic/terms.hpp"
#include "model/library.hpp"

namespace stance::lint {

/// What is known of an entity at one moment. What a map lacks is unknown, but is the same wherever its era is.
struct Situation {
  std::map<std::uint32_t, Term> vars;
  std::map<std::uint32_t, Term> fields;
  std::map<model::StateIndex, Term> children;  ///< For a state with `states`, the place of its active child.
  /// For such a state, the place of the child that `$previous` goes to, or -1 while its trail is empty.
  std::map<model::StateIndex, Term> trail_fronts;
  Key var_era = 0;
  Key field_era = 0;
  Key query_era = 0;      ///< Queries, properties and `time_scale`.
  Key neighbour_era = 0;  ///< What is read through refs, which may point back at this entity.
  Key child_era = 0;
  Key step = 0;           ///< `time_in_state`, `was` and the trails.
  bool mid_step = false;  ///< In `exit`, `do` and `enter`, where some states have been left and others not entered.
};

/// An operation that can fault.
struct Hazard {
  const model::Expression* expression = nullptr;
  const model::Node* node = nullptr;
  Formula reached = Formula::always;  ///< Given that the outermost expression is evaluated.
  Formula safe = Formula::always;
  const char* cause = nullptr;  ///< Null for a read through a ref.
};

struct Outcome {
  Term value = {};
  Formula ok = Formula::always;  ///< It does not fault.
};

class Reasoner {
 public:
  /// How to treat what a write or a call may change besides its own target, and what a loop's earlier rounds may.
  enum class SideEffects : std::uint8_t { assumed, ignored };

  /// The bound names of a called function or named action. Those of the caller come back when it ends.
  class Frame {
   public:
    Frame(Reasoner& reasoner, std::vector<Term> arguments)
        : reasoner_(&reasoner), outer_(std::exchange(reasoner.bound_, std::move(arguments))) {
      ++reasoner.frames_;
    }
    Frame(const Frame&) = delete;
    Frame& operator=(const Frame&) = delete;
    ~Frame() {
      reasoner_->bound_ = std::move(outer_);
      --reasoner_->frames_;
    }

   private:
    Reasoner* reasoner_;
    std::vector<Term> outer_;
  };

  /// The one round that stands for all of a loop's.
  struct Round {
    Formula happens = Formula::always;  ///< The list is not empty.
    Formula known = Formula::always;    ///< What then holds of its item.
  };

  explicit Reasoner(const Outline& outline, SideEffects effects = SideEffects::assumed);
  Reasoner(const Reasoner&) = delete;
  Reasoner& operator=(const Reasoner&) = delete;

  Logic& logic() { return logic_; }
  Terms& terms() { return terms_; }
  Term self() { return terms_.constant(model::Kind::ref, 1); }

  /// Nothing is known but that `state` is active.
  Situation inside(model::StateIndex state);
  Formula is_active(const Situation& situation, model::StateIndex state);
  Term active_child(const Situation& situation, model::StateIndex parent);
  Term trail_front(const Situation& situation, model::StateIndex parent);

  /// Each call draws new random numbers. Hazards inside computed values are listed too.
  Outcome evaluate(const model::Expression& expression, const Situation& situation,
                   std::vector<Hazard>* hazards = nullptr);
  /// It is true and does not fault. An absent guard passes.
  Formula passes(const model::Expression& guard, const Situation& situation);
  /// Its guard passes, and `$previous`, `pick` or `best` has somewhere to go.
  Formula enabled(const model::Transition& transition, const Situation& situation);
  /// A `pick` may choose that entry, or no other of a `best` is known to beat it.
  Formula may_choose(const model::Transition& transition, std::size_t entry, const Situation& situation);
  /// It would hold and not be taken, if it were enabled; and `later`, if given, would be tried all the same.
  Formula would_hold(const model::Transition& transition, const Situation& situation,
                     const model::Transition* later = nullptr);

  /// Follows assignments. A fault ends the actions, so the result says when they all ran.
  Formula run(const model::Actions& actions, Situation& situation, Formula running = Formula::always);
  /// Gives a name its value, and forgets the names of higher slots.
  void bind(std::uint32_t slot, Term value);
  /// Nothing for a slot that has not been bound.
  std::optional<Term> bound(std::uint32_t slot) const;
  /// For a body that is looked at apart from its calls.
  std::vector<Term> any_arguments(const std::vector<model::TypedName>& parameters);
  /// Binds the loop's name, and changes `situation` to that at the start of a round: any round if side effects are
  /// assumed, and else the first.
  Round begin_round(const Action& loop, Term list, Situation& situation);
  /// Takes account of a call of a named action that is not followed. The result is as that of `run`.
  Formula skip_call(const Action& call, Situation& situation);
  /// How often `run` has met what it follows only roughly, so that a value may seem possible which is not.
  std::size_t rough_steps() const { return rough_steps_; }

  /// What a var or field holds once it is given `value`: a narrow field clamps or rounds it, and so does a timer.
  Term as_stored(model::Place place, Term value);
  /// It has no float in it that is not finite.
  Formula is_finite(model::Type type, Term value);
  Formula is_duration(Term seconds);
  bool is_timer(model::Place place) const { return !place.is_member && machine_->vars[place.index].is_timer; }
  /// `value` is one that the place can hold.
  void assign(Situation& situation, model::Place place, Term value);
  void after_call(Situation& situation);
  /// The situation after a branch, whose arms began in the same one.
  Situation merge(Formula condition, const Situation& then, const Situation& otherwise);
  /// Takes account of actions that may or may not run.
  void forget(const model::Actions& actions, Situation& situation);
  void forget_values(Situation& situation);
  void forget_child(Situation& situation, model::StateIndex parent);
  Key new_era() { return ++eras_; }

 private:
  struct Walk {
    const model::Expression* expression;
    const Situation* situation;
    std::vector<Hazard>* hazards;
    std::vector<Term>* trace = nullptr;  ///< Gets the value of each node that is visited.
  };

  /// A comprehension, with all that is needed to work out its value for another item.
  struct Recipe {
    const model::Expression* expression;
    const model::Node* node;
    Situation situation;
    std::vector<Term> bound;
  };

  /// What is known of a vector, a list or a row.
  struct Compound {
    Op made_by = Op::var;          ///< `var` if that is not known.
    std::vector<Term> parts = {};  ///< The operands of `made_by`.
    const model::Literal* literal = nullptr;
    std::optional<Term> size = {};
    std::shared_ptr<const Recipe> recipe = {};
    std::size_t cost = 0;    ///< Of finding an item, in nodes visited.
    bool is_finite = false;  ///< So are all the floats in it.
    bool is_alive = false;   ///< So are all the refs in it.
  };

  // reasoner.cpp
  Formula run_assignment(const Action& action, Situation& situation, Formula running);
  Formula run_loop(const Action& loop, Situation& situation, Formula running);
  Formula run_call(const Action& call, Situation& situation, Formula running);
  void forget_deed(const Action& deed, Situation& situation);
  Term seconds_left(Term duration);
  Formula has_ended(model::StateIndex state, const Situation& situation);

  // reasoner_vectors.cpp
  Term vector_value(const model::Node& node, model::Kind operand, const std::vector<Term>& operands);
  Term vector_of(model::Kind kind, const std::vector<Term>& components);
  /// `op` is arithmetic, and its operands are vectors of that kind or floats.
  Term by_axis(Op op, model::Kind kind, const std::vector<Term>& operands);
  Term component(Term vector, std::uint32_t axis);

  // reasoner_lists.cpp. The `ok` of an item is what is known of it, given that the list has it.
  Outcome visit_comprehension(const Walk& walk, const model::Node& node, Formula reached);
  Outcome visit_round(const Walk& walk, const model::Node& node, Term list, Term index, Formula reached);
  Outcome visit_item_assignment(const Walk& walk, const model::Node& node, Formula reached);
  void describe_list_hazard(Hazard& hazard, const std::vector<Term>& operands);
  Outcome list_value(const model::Expression& expression, const model::Node& node, const std::vector<Term>& operands);
  Term made_list(const Terms::Name& name, Compound list);
  Term size_after(Op op, const std::vector<Term>& operands);
  Term size_of(Term list);
  Formula has_items(Term list);
  std::size_t cost_of(Term list) const;
  Term index_in(Term list, std::optional<Term> sought);
  Term some_index(const Terms::Name& name);
  Outcome item_at(Term list, model::Type type, Term index);
  Outcome find_item(Term list, model::Type type, Term index);
  Outcome unknown_item(Term list, model::Type type, Term index);
  Outcome either_item(Formula condition, const Outcome& then, const Outcome& otherwise);
  Term row_with_key(const model::Node& node, Term key);
  Term cell(const model::Table& table, Term row, std::uint32_t column);

  /// `part(value)`, for each value that a choice may have.
  template <class Part>
  Term part_of(Term whole, const Part& part) {
    const std::optional<Terms::Choice> choice = terms_.choice_of(whole);
    if (!choice) {
      return part(whole);
    }
    const Term then = part_of(choice->then, part);
    return terms_.choice(choice->condition, then, part_of(choice->otherwise, part));
  }

  // reasoner_expressions.cpp
  Outcome visit(const Walk& walk, const model::Node& node, Formula reached);
  Outcome visit_eager(const Walk& walk, const model::Node& node, Formula reached);
  Outcome visit_body(const Walk& walk, const model::Node& node, std::vector<Term> arguments, Formula reached);
  /// Notes the node's hazard, and says when it is safe.
  Formula pass_hazard(const Walk& walk, const model::Node& node, const std::vector<Term>& operands, Formula reached);
  /// Whether something that is not followed goes without a fault.
  Formula succeeds(Terms::Name name);
  Key key_of_text(const std::string& text);
  Term literal(const model::Literal& value);
  /// A value that a var or an event holds, and that is therefore finite.
  Term held_value(const Terms::Name& name, model::Type type);
  Term asked_value(const Terms::Name& name, model::Type type);
  Outcome visit_lazy(const Walk& walk, const model::Node& node, Formula reached);
  Hazard hazard_of(const model::Expression& expression, const model::Node& node, const std::vector<Term>& operands);
  void describe_arithmetic_hazard(Hazard& hazard, Op op, const std::vector<Term>& operands);
  Term value_of(const Walk& walk, const model::Node& node, const std::vector<Term>& operands);
  Term ambient(const Walk& walk, const model::Node& node);
  Term read_own(const Situation& situation, const model::Node& node);
  Term cast(const model::Node& node, Term ref);
  Term member_named(model::Type enumeration, Term name);
  Term draw(const model::Node& node, const std::vector<Term>& operands);
  Term literal(model::Type type, model::Word bits, const std::string& text);
  Term read(const Situation& situation, model::Place place);
  Term read_through(const Walk& walk, const model::Node& node, const std::vector<Term>& operands);
  /// `owner` is no_index for this entity.
  Formula may_be_active(model::MachineIndex owner, model::StateIndex state, Term ref, Key era);
  const core::Member& member_at(model::Place place) const;
  Term any_value(model::Type type);
  KeySet range_of(model::Type type) const;
  KeySet range_of(model::Place place) const;
  model::Type type_of(model::Place place) const;

  const Outline* outline_;
  const model::Library* library_;
  const model::Machine* machine_;
  SideEffects effects_;
  Logic logic_;
  Terms terms_{logic_};
  std::map<std::string, Key> strings_;
  std::vector<const std::string*> texts_;  ///< Those of `strings_`, by their keys.
  std::map<Term, Compound> compounds_;
  std::map<std::tuple<Term, Term, model::Kind>, Outcome> items_;  ///< By list and index.
  std::vector<Term> bound_;                                       ///< By slot.
  Key frames_ = 0;
  Key eras_ = 0;
  std::size_t work_ = 0;  ///< Nodes visited.
  std::size_t rough_steps_ = 0;
};

/// The keys of a ref that can be read through. `none` is 0, and a ref to a removed entity is negative.
inline KeySet living_refs() { return {1, highest_key}; }

/// The keys of a time that has passed, or that is left.
inline KeySet time_spans() { return {0, infinity_key - 1}; }

inline KeySet time_scales() { return {0, key_of_float(core::max_time_scale)}; }

/// An entry of a `best` is compared with at most this many others.
inline constexpr std::size_t most_compared_entries = 32;

/// Changes a situation as taking a transition to `targets` does: its `to`, an entry of its `pick`, or the child that
/// `$previous` finds. What `exit` assigns becomes unknown. The result is true only where `do` has not faulted and the
/// entity has not finished.
Formula take_step(const model::Machine& machine, Reasoner& reasoner, const model::Transition& transition,
                  model::Targets targets, Situation& situation);

}  // namespace stance::lint
