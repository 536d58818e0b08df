// A checked definition, with `extends` and `include` expanded.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "model/expression.hpp"
#include "stance/observer.hpp"
#include "stance/value.hpp"

namespace stance::model {

using MachineIndex = std::uint32_t;
using EventIndex = std::uint32_t;
using StateIndex = std::uint32_t;
using TransitionIndex = std::uint32_t;

/// The global state.
inline constexpr StateIndex root = 0;

/// A constant or a var, with its initial value.
struct Variable {
  std::string name;
  Location where;
  Literal value;
  bool is_timer = false;  ///< Its type is float, and its value the seconds left.
};

/// A parameter, or a table's column.
struct TypedName {
  std::string name;
  Location where;
  Type type;
};

struct Table {
  std::string name;
  Location where;
  std::vector<TypedName> columns;  ///< Sorted by name.
  std::uint32_t key = no_index;    ///< One of the columns.
  Literal rows;                    ///< A list of rows, each with a cell for each column.
};

struct Computed {
  std::string name;
  Location where;
  Expression value;
  std::uint32_t size = 0;   ///< Operations, with the computed values that it uses written out.
  std::uint32_t depth = 0;  ///< Its nesting, counted in the same way.
  bool is_quoted = false;   ///< Whatever it gives is written in quotes, so it may stand for an enum's member.
  std::vector<TypedName> parameters = {};  ///< Of one in Machine::functions. They are its first slots.
};

struct Use {
  std::string name;
  Location where;
  MachineIndex machine = 0;
};

/// Something that can be assigned to: one of Machine::vars, or of its C++ type's members.
struct Place {
  bool is_member = false;
  std::uint32_t index = no_index;
};

/// As Action::owner: the state whose action or transition has called this named action.
inline constexpr StateIndex calling_state = no_index - 1;

enum class ActionKind : std::uint8_t {
  assign,
  scale_time,  ///< Assigns `time_scale`.
  task,        ///< Like `call`, but only as State::task.
  call,
  run,
  let,
  branch,
  loop,
  log,
  raise,
  send,
  cancel,
  spawn,
  despawn,
  restart,
  pause,
  unpause
};

/// Whether the entity that it names leaves all its states at the end of the tick.
inline bool ends_a_life(ActionKind kind) { return kind == ActionKind::despawn || kind == ActionKind::restart; }

struct Action {
  ActionKind kind = ActionKind::assign;
  Location where;

  /// assign: what is assigned. spawn: the `into` var, if its index is not no_index.
  Place place;
  /// assign: the whole new value, so `x += 1` holds `x + 1`, and `p.x = 1` a `with_component`. let: the value. branch:
  /// the condition. loop: the list. send: `to`, empty for `self`. despawn, restart, pause, unpause: the entity.
  Expression value;
  /// call: the function. run: the named action. let, loop: the slot that it binds, see Op::local. raise, send, cancel:
  /// the event.
  std::uint32_t index = no_index;
  /// spawn: the machine. restart: the one that `places` go by, if it has a `with`. send: `to_all`. pause, unpause:
  /// `pause_all` or `unpause_all`.
  MachineIndex machine = no_index;
  /// spawn: the state that owns the new entity, or calling_state.
  StateIndex owner = no_index;
  /// send: a float, or empty.
  Expression delay;
  /// call, run: the arguments. log: the values. raise, send, spawn, restart: `with`, in the order of its names, which
  /// for an event is the order of its fields.
  std::vector<Expression> arguments;
  /// spawn, restart: where each argument goes in that entity.
  std::vector<Place> places;
  Wording wording;  ///< Of a log.
  TypedName bound;  ///< let, loop: the name, as in slot `index`.
  LogLevel level = LogLevel::info;
  std::vector<Action> then_actions;  ///< Also a loop's `do`.
  std::vector<Action> else_actions;
};

using Actions = std::vector<Action>;

struct NamedAction {
  std::string name;
  Location where;
  std::vector<TypedName> parameters;  ///< They are its first slots.
  Actions body = {};
};

enum class Trigger : std::uint8_t { polled, event, after, every, immediate };
enum class Resume : std::uint8_t { no, shallow, deep };

struct PickEntry {
  std::vector<StateIndex> targets;
  Expression weight;          ///< A float; empty for 1. In a `best`, the score.
  Expression condition = {};  ///< Only in a `best`.
  Location where = {};
};

/// What a transition that is not written as one stands for.
enum class Shorthand : std::uint8_t {
  none,
  until,
  wait,
  wait_for,
  skip,
  done,      ///< The step's children or task have ended.
  at_once,   ///< The step takes no time.
  loop,      ///< From `again` to the first step.
  loop_end,  ///< From `again` to `end`.
};

struct Transition {
  Location where;  ///< Of a shorthand: its key, or else its step.
  Shorthand shorthand = Shorthand::none;
  StateIndex source = root;
  Trigger trigger = Trigger::polled;
  std::vector<EventIndex> events;  ///< Each at most once.
  bool on_done = false;            ///< `"on"` holds "$done".
  bool on_failed = false;
  Expression duration;  ///< A float.
  Expression guard;
  Actions actions;
  std::vector<StateIndex> targets;  ///< Empty with `to_previous` or `pick`.
  bool to_previous = false;
  std::vector<PickEntry> pick;  ///< Of `pick` or `best`.
  bool is_best = false;
  Resume resume = Resume::no;  ///< `deep` with `to_previous`.
  bool external = false;
  bool hold = true;
  bool keep_time = false;

  bool is_timer() const { return trigger == Trigger::after || trigger == Trigger::every; }
  bool has_target() const { return !targets.empty() || to_previous || !pick.empty(); }
};

struct State {
  std::string name;  ///< "global" for the root. For the full path, see path_of().
  Location where;
  StateIndex parent = no_index;
  StateIndex end = 0;                ///< One past its last descendant.
  std::vector<StateIndex> children;  ///< Regions and steps in their array's order; other states by name.
  bool has_regions = false;
  StateIndex initial = no_index;
  bool final = false;
  /// Its children are steps, and then perhaps `again` and `end`.
  enum class Sequence : std::uint8_t { no, once, for_ever, while_true };
  Sequence sequence = Sequence::no;
  bool is_step = false;
  bool owns = false;  ///< Some `spawn` may give it an entity.
  Actions task;       ///< None or one.
  std::string task_text;
  bool steps_task = false;  ///< Its task is stepped in its turn.
  Actions enter;
  Actions update;
  Actions exit;
  std::vector<TransitionIndex> transitions;  ///< In order of priority; consecutive numbers.
  std::vector<EventIndex> defers;
};

struct DeclaredEvent {
  EventIndex event = 0;
  Location where;
};

/// One code of an `"allow"` key, which tells the linter to keep quiet.
struct Allowance {
  enum class Scope : std::uint8_t { definition, state, transition, action, constant, var, table };

  std::string code;
  std::string name;  ///< What follows the colon in "unused-event:alarm", or empty.
  Location where;    ///< Of the code.
  Scope scope = Scope::definition;
  std::uint32_t index = 0;  ///< The state, transition, constant, var or table; for an action, its state.
  Location covers;          ///< The whole object that has the key. For an action, this is its Action::where.
};

/// What one of a machine's entities gives, where a ref to its family is read.
struct Answer {
  enum class Source : std::uint8_t { var, member, computed };
  Source source = Source::var;
  std::uint32_t index = 0;  ///< For `computed`, Machine::functions follow Machine::computed.
  Type type;
  bool becomes_float = false;  ///< It is an int, or a list of those, and the family's is of floats.
};

/// How a machine counts as another. The lists go by the other's.
struct Kinship {
  MachineIndex family = 0;
  Location where;  ///< In `counts_as`.
  std::vector<Answer> vars = {};
  std::vector<Answer> members = {};
  std::vector<Answer> computed = {};    ///< And then the functions.
  std::vector<StateIndex> states = {};  ///< no_index where it has no state with that path.
};

/// The JSON that a machine was checked from, and its files. See texts_of() in library.hpp.
struct Definition;

struct Machine {
  std::string name;
  Location where;
  std::uint32_t cpp_type = no_index;
  std::vector<Variable> constants;  ///< These seven are sorted by name.
  std::vector<Variable> vars;
  std::vector<Computed> computed;
  std::vector<Use> uses;
  std::vector<Table> tables;
  std::vector<Computed> functions;  ///< The computed values that are called with brackets.
  std::vector<NamedAction> actions;
  std::vector<std::uint32_t> callees_first;  ///< The places in `actions`, each after all those that it runs.
  /// All that it counts as, also by way of others, but not itself. Sorted by `family`.
  std::vector<Kinship> families;
  std::vector<DeclaredEvent> events;
  std::vector<Expression> invariants;
  std::vector<Expression> always_reachable;  ///< Only tools read these: the machine's program has no code for them.
  std::vector<State> states;                 ///< In tree order, so a state's descendants follow it. The root is first.
  std::vector<Transition> transitions;
  std::vector<StateIndex> by_parent;  ///< For look-ups: all but the root, sorted by parent and name.
  std::vector<StateIndex> by_suffix;  ///< The same, sorted by their paths read backwards.
  std::vector<Allowance> allowances;
  std::shared_ptr<const Definition> definition;  ///< Keeps alive what the Locations point into.
  Values overrides;                              ///< The constants that its load replaced. `replace` keeps them.

  /// Null if it is not of that family, or is that machine itself.
  const Kinship* kinship_with(MachineIndex family) const {
    const auto found = std::partition_point(families.begin(), families.end(),
                                            [&](const Kinship& each) { return each.family < family; });
    return found != families.end() && found->family == family ? &*found : nullptr;
  }

  /// `computed`, and then `functions`.
  const Computed& computed_at(std::size_t place) const {
    return place < computed.size() ? computed[place] : functions[place - computed.size()];
  }

  /// Whether `inner` is `outer` or lies below it.
  bool contains(StateIndex outer, StateIndex inner) const { return outer <= inner && inner < states[outer].end; }
  bool is_region(StateIndex state) const { return state != root && states[states[state].parent].has_regions; }
};

/// For a node whose op is `computed` or `function`, and the machine that it reads.
inline const Computed& computed_of(const Machine& machine, const Node& node) {
  return (node.op == Op::function ? machine.functions : machine.computed)[node.index];
}

/// The same, as Machine::computed_at takes it.
inline std::uint32_t place_of_computed(const Machine& machine, const Node& node) {
  return node.index + static_cast<std::uint32_t>(node.op == Op::function ? machine.computed.size() : 0);
}

/// For a node that reads a var, member, computed value or function of `family`.
inline const Answer& answer_to(const Kinship& kinship, const Machine& family, const Node& node) {
  return node.op == Op::computed || node.op == Op::function
             ? kinship.computed[place_of_computed(family, node)]
             : (node.op == Op::member ? kinship.members : kinship.vars)[node.index];
}

/// "fight.swing"; "global" for the root.
std::string path_of(const Machine& machine, StateIndex state);

/// What `$next` means in `source`; no_index outside every step.
StateIndex next_step(const Machine& machine, StateIndex source);

/// The nearest state that contains both.
StateIndex common_ancestor(const Machine& machine, StateIndex first, StateIndex second);

}  // namespace stance::model
