// From terms to a checked Expression.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/bound_names.hpp"
#include "model/common_checks.hpp"
#include "model/mentions.hpp"
#include "model/operators.hpp"
#include "syntax/expression.hpp"

namespace stance::model {

/// The events of an `on` transition.
struct EventScope {
  std::vector<const DraftEvent*> events;
  std::string_view built_in;  ///< "$done" or "$failed", if it has one of them.
  bool all_known = true;
};

/// Where an expression stands, which decides what it may use.
struct Scope {
  enum class Setting : std::uint8_t { state, computed, named_action, invariant, always_reachable, scenario };

  Setting setting = Setting::state;
  Draft* draft = nullptr;  ///< Null in a scenario.
  StateIndex state = root;
  bool in_enter = false;
  bool in_log = false;
  bool is_task = false;
  const EventScope* on = nullptr;
  const FindEntity* find_entity = nullptr;
  std::shared_ptr<BoundNames> names = {};  ///< May be null while there are none.
};

/// The scope with these bound too. Its `names` are never null.
Scope with_parameters(Linker& linker, Scope scope, const std::vector<TypedName>& parameters);

/// What an expression must give. With unknown_type, anything will do.
struct Expected {
  Type type = unknown_type;
  std::string what = {};  ///< For messages: "a guard", "'gold'".
  std::string help = {};  ///< For a float where an int is wanted.
};

/// A JSON number, boolean or array is itself, and a string is an expression. Empty for null, and after an error.
Expression check_value(Linker& linker, const Scope& scope, const Json* value, const Expected& expected);
/// For an editing tool. Nothing if the expression has an error.
std::optional<Type> type_of_probe(Linker& linker, const Scope& scope, const syntax::Snippet& snippet);
/// One hole of a log.
Expression check_hole(Linker& linker, const Scope& scope, const syntax::Snippet& snippet, core::HoleFormat& format);

/// Fills in a loop's list, and binds its name. False if it cannot be parsed.
bool check_loop_head(Linker& linker, const Scope& scope, const Json& text, Action& action);

/// Fills in an assignment, a call or a `let`, whose name it binds.
void check_statement(Linker& linker, const Scope& scope, const Json& text, Action& action);
/// An action or an array of them; none for null.
Actions check_actions(Linker& linker, const Scope& scope, const Json* written);
void check_named_actions(Linker& linker, Draft& draft);

/// Checks a computed value, and first those that it uses, unless that has been done. `index` is into Draft::computed.
void check_computed(Linker& linker, Draft& draft, std::uint32_t index);

struct Assignable {
  Place place;
  Expected expected;
};

/// A var or a writable field of that machine. Reports why the name is neither.
std::optional<Assignable> find_assignable(Linker& linker, MachineIndex owner, const syntax::Written& written,
                                          Location where);

/// Whether a value of one type may stand where the other is wanted.
bool converts(Linker& linker, Type from, Type to);

/// The operands whose values, or items, a node passes on as they are: the branches of a `?:`, the items of a list.
std::optional<std::span<const std::uint32_t>> passed_on_by(const Node& node);

/// The node, those that it passes on, and theirs.
std::vector<std::uint32_t> branches_of(const std::vector<Node>& nodes, std::uint32_t top);

/// Goes through the terms in order, so that nothing recurses along a chain. It pauses at a computed value whose type
/// is not known yet, since such values can depend on each other to any depth.
class Checker {
 public:
  struct ComputedId {
    Draft* draft = nullptr;
    std::uint32_t index = 0;
  };

  enum class Root : std::uint8_t { value, statement, loop_head };

  Checker(Linker& linker, const Scope& scope, syntax::Snippet snippet, syntax::Terms terms, Root kind = Root::value);

  /// The computed value that must be checked before calling again, or nothing when it is done.
  std::optional<ComputedId> advance();

  // Each is for a checker that is done.
  Expression finish(const Expected& expected);
  void finish_computed(Computed& computed);
  void finish_statement(Action& action);
  Expression finish_hole(core::HoleFormat format);

 private:
  using Term = syntax::Term;
  /// A place in `nodes_`, where the first stands for anything that has an error.
  using NodeId = std::uint32_t;
  static constexpr NodeId bad = 0;

  struct Checked {
    NodeId node = bad;
    std::uint32_t depth = 0;
    bool is_word = false;              ///< Its parent reads it as a word, such as the machine in `count(guard)`.
    bool takes_table = false;          ///< A table may stand here.
    std::uint32_t source = no_index;   ///< Of a binder: the term of its list.
    std::uint32_t wording = no_index;  ///< Of a call of the built-in `text`, whose operands are then its holes.
  };

  // checker.cpp
  void put_in_order();
  void mark_words();
  NodeId check(const Term& term);
  NodeId add(const Term& term, Op op, Type type, std::vector<NodeId> operands = {}, std::uint32_t index = 0);
  NodeId add_literal(const Term& term, Type type, Word bits);
  std::uint32_t add_string(std::string_view text);
  NodeId fail(Location where, std::string code, std::string message, std::string help = {});
  Location word_of(const Term& term) const { return snippet_.locate(term.word.begin, term.word.end); }
  syntax::Written written_word(const Term& term) const {
    return snippet_.written().part(term.word.begin, term.word.end);
  }
  MachineIndex own_index() const { return scope_.draft != nullptr ? scope_.draft->index : no_index; }
  Location span_of(NodeId node) const { return snippet_.locate(nodes_[node].begin, nodes_[node].end); }
  NodeId operand(const Term& term, std::size_t place) const { return checked_[term.operands[place]].node; }
  Type type_of(NodeId node) const { return nodes_[node].type; }
  /// The ref through which a name is read; that of this entity if it stands alone.
  Type owner_of(NodeId read) const;
  const Library& library() const { return linker_->library(); }
  std::string a_value(NodeId node) const { return a_value_of(library(), type_of(node)); }
  bool within_limits();
  Expression extract(NodeId top, std::uint32_t begin, std::uint32_t end);
  Expression extract_all(NodeId top) { return extract(top, 0, static_cast<std::uint32_t>(snippet_.text().size())); }
  bool counts_rounds(const Node& node, const Expression& expression) const;

  // check_statements.cpp
  /// What an assignment's left side consists of: `name[item].axis`.
  struct Target {
    const Term* name = nullptr;
    const Term* item = nullptr;
    const Term* axis = nullptr;
  };
  Target target_of(const Term& assignment) const;
  void mark_target(const Term& assignment);
  void tell_target(const Term& name) const;
  std::optional<Assignable> find_target(const Term& whole, const Target& target);
  NodeId new_value(const Term& term, NodeId old, const Expected& expected);
  NodeId with_new_part(const Term& term, const Target& target, NodeId old, const Expected& expected);
  void finish_assignment(const Term& term, Action& action);
  const core::Property* assigned_global(const Target& target) const;
  NodeId assigned_value(const Term& term, const Target& target, NodeId old, const Expected& expected);
  void finish_call(const Term& term, Action& action);
  void finish_binding(const Term& term, Action& action);
  bool assigns_time_scale(const Term& assignment) const;

  // check_names.cpp
  SeenBy viewer() const { return scope_.draft != nullptr ? SeenBy::definition : SeenBy::host; }
  bool is_enum_member(std::string_view name) const;
  NodeId check_name_term(const Term& term);
  NodeId check_reserved_word(const Term& term);
  NodeId read_name(const Term& term, MachineIndex owner, Meaning meaning, std::vector<NodeId> through);
  NodeId read_built_in(const Term& term, Op op);
  NodeId report_out_of_place(const Term& term, const char* help);
  NodeId read_place(const Term& term, MachineIndex owner, Place place, std::vector<NodeId> through);
  /// Null if it has an error, or must be checked first.
  const Computed* use_computed(const Term& term, MachineIndex owner, std::uint32_t place);
  NodeId report_unknown_name(const Term& term);
  std::string help_for_name(std::string_view name) const;
  NodeId check_member(const Term& term);
  NodeId check_event_field(const Term& term);
  NodeId report_unreadable(const Term& term, NodeId through);
  NodeId check_state_test(const Term& term);

  // check_operators.cpp
  NodeId check_unary(const Term& term);
  NodeId check_binary(const Term& term, std::string_view symbol, NodeId left, NodeId right);
  NodeId check_equality(const Term& term, NodeId left, NodeId right);
  NodeId add_comparison(const Term& term, Op op, NodeId left, NodeId right);
  bool is_float_field(NodeId node);
  NodeId check_conditional(const Term& term);
  std::optional<Type> common_type(std::span<const NodeId> nodes);
  std::optional<Type> common_type(NodeId first, NodeId second) { return common_type(std::array{first, second}); }
  NodeId wrap(NodeId node, Op op, Type type);
  bool fits(NodeId node, Type wanted);
  NodeId convert(NodeId node, const Expected& expected);
  NodeId require_number(NodeId node, std::string_view user);
  std::string help_for_quoted(NodeId node) const;
  bool is_quoted(NodeId node);
  bool make_member(NodeId node, Type type);
  bool check_quoted_sources(NodeId read, Type type);

  // check_quoted.cpp
  /// All that a string, or a list of them, can give and that is written in quotes or as a constant.
  std::vector<syntax::Written> quoted_texts(NodeId top);
  void tell_members(NodeId quoted, Type type);
  void tell_compared(NodeId left, NodeId right);

  // check_calls.cpp
  const core::CppType* own_type() const;
  Callable callable(std::string_view name) const;
  const core::Function& own_function(std::uint32_t index) const;
  void tell_call(const Term& term, Callable called) const;
  bool calls_built_in(const Term& term, Op op) const;
  NodeId call_function(const Term& term, MachineIndex owner, std::uint32_t index, NodeId through);
  NodeId call_query(const Term& term, const core::Function& function, std::uint32_t index,
                    std::optional<NodeId> through);
  NodeId report_action(const Term& term);
  NodeId check_call_through(const Term& term);
  NodeId check_call(const Term& term);
  NodeId check_method(const Term& term);
  NodeId check_built_in_call(const Term& term, const Operator& function);
  NodeId report_unknown_function(const Term& term);
  bool check_argument_count(const Term& term, std::size_t least, std::size_t most);
  /// Those of a method follow the ref.
  std::optional<std::vector<NodeId>> convert_arguments(const Term& term, std::span<const Type> parameters);
  std::optional<std::vector<NodeId>> convert_arguments(const Term& term, const std::vector<TypedName>& parameters);
  std::optional<MachineIndex> machine_argument(const Term& term, std::size_t place);

  // check_vectors.cpp
  bool is_vector(NodeId node) const { return core::is_vector(type_of(node).kind); }
  std::optional<std::uint32_t> find_axis(const Term& term, NodeId vector);
  NodeId check_vector_arithmetic(const Term& term, Op op, NodeId left, NodeId right);
  NodeId check_vector_call(const Term& term, Op op);

  // check_lists.cpp
  bool is_list(NodeId node) const { return type_of(node).kind == Kind::list; }
  /// With `reads_items`, also not `[]`.
  NodeId require_list(NodeId node, std::string_view user, bool reads_items);
  NodeId check_list(const Term& term);
  NodeId check_item(const Term& term, NodeId list);
  NodeId check_column(const Term& term, NodeId row);
  NodeId check_join(const Term& term, NodeId left, NodeId right);
  void bind_item(const Term& name, NodeId list);
  NodeId check_comprehension(const Term& term);
  NodeId check_list_call(const Term& term, Op op);
  NodeId check_range(const Term& term);
  NodeId check_list_and_item(const Term& term, Op op);
  NodeId check_total(const Term& term, Op op, NodeId list);
  NodeId refuse_rows(NodeId node, std::string_view deed);

  // check_text.cpp
  void open_texts();
  bool open_text(std::uint32_t call);
  NodeId fit_hole(NodeId value, core::HoleFormat format);
  NodeId check_text(const Term& term);

  Linker* linker_;
  Scope scope_;
  syntax::Snippet snippet_;
  syntax::Terms terms_;
  std::vector<Checked> checked_;  ///< For each term.
  Root root_kind_;
  std::uint32_t root_;
  std::uint32_t outer_names_;         ///< How many were bound before this began.
  std::vector<std::uint32_t> order_;  ///< The terms as they are evaluated, without the root of a statement.
  std::size_t next_ = 0;
  std::uint32_t current_ = 0;             ///< The term that is being checked.
  std::deque<std::string> opened_texts_;  ///< What the terms of the holes of `text` refer to.
  std::vector<Wording> wordings_;
  std::vector<Node> nodes_;
  std::vector<std::string> strings_;
  std::uint64_t operations_ = 0;
  std::optional<ComputedId> waits_for_;
};

}  // namespace stance::model
