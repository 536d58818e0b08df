// Builds a graph in which an edge says "if this matters, so does that", and finds what can be reached in it.
#include "kit/verify/relevance.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/text.hpp"
#include "kit/manifest/stand_ins.hpp"
#include "kit/ranges/monotonic.hpp"
#include "model/first_values.hpp"
#include "model/moves.hpp"
#include "model/operators.hpp"
#include "runtime/frame.hpp"

namespace stance::verify {
namespace {

using model::Op;
using model::Role;

constexpr auto count_with_role(Role role) {
  return std::count_if(model::all_operators.begin(), model::all_operators.end(),
                       [role](const model::Operator& row) { return row.role == role; });
}

static_assert(count_with_role(Role::ambient) == 11 && count_with_role(Role::read) == 6 &&
                  count_with_role(Role::call) == 2 && count_with_role(Role::draw) == 3,
              "A built-in that reads the world or draws needs a line in trace_source() or Cells::read_by(), so that "
              "situations keep what it reads; unless, as with `in`, `count` and `time_scale`, they always do.");

/// How many of its first operands decide whether, and how often, those after them are evaluated.
std::size_t steering_operands(const model::Node& node) {
  const bool is_lazy = model::role_of(node.op) == Role::logic || node.op == Op::first || node.op == Op::last;
  return model::is_comprehension(node.op) ? 2 : is_lazy && node.operands.size() > 1 ? 1 : 0;
}

/// For a node that may fault.
bool decides_fault(const model::Node& node, std::size_t place) {
  const bool is_last = place + 1 == node.operands.size();
  if (ranges::faults_by_last_operand(node.op) || node.op == Op::vector_divide || node.op == Op::rotate) {
    return is_last;
  }
  return node.op == Op::function ? place == 0 : node.op != Op::with_item || !is_last;
}

class NeedGraph {
 public:
  using Vertex = std::uint32_t;
  static constexpr Vertex always = 0;

  /// Returns the first of them.
  Vertex add(std::size_t count = 1) { return std::exchange(size_, size_ + static_cast<Vertex>(count)); }
  void link(Vertex from, Vertex needed) { edges_.emplace_back(from, needed); }

  std::vector<bool> needed() {
    std::sort(edges_.begin(), edges_.end());
    std::vector<bool> reached(size_);
    reached[always] = true;
    for (std::vector<Vertex> open = {always}; !open.empty();) {
      const Vertex from = open.back();
      open.pop_back();
      auto edge = std::lower_bound(edges_.begin(), edges_.end(), std::pair(from, always));
      for (; edge != edges_.end() && edge->first == from; ++edge) {
        if (!reached[edge->second]) {
          reached[edge->second] = true;
          open.push_back(edge->second);
        }
      }
    }
    return reached;
  }

 private:
  Vertex size_ = 1;
  std::vector<std::pair<Vertex, Vertex>> edges_;
};

/// Each node has two vertices: for its value, and for whether it is evaluated at all. Actions have the second kind.
class RelevanceTracer {
 public:
  RelevanceTracer(const model::Library& library, const Cells& cells, const Premises& premises)
      : library_(library),
        cells_(cells),
        intervals_(library, cells, premises),
        first_cell_(graph_.add(cells.size())),
        first_sender_(graph_.add(library.events.size())),
        traced_(library.machines.size()),
        waiting_(premises.machines) {
    for (const auto& machine : library.machines) {
      found_.states.emplace_back(machine->states.size());
    }
    for (const model::Expression* condition : premises.conditions) {
      require_alone({}, *condition);
    }
    for (std::size_t next = 0; next < waiting_.size(); ++next) {  // NOLINT(modernize-loop-convert): may grow
      trace_machine(waiting_[next]);
    }
  }

  Relevance finish() {
    const std::vector<bool> needed = graph_.needed();
    found_.cells.assign(needed.begin() + first_cell_, needed.begin() + first_cell_ + cells_.size());
    found_.senders.assign(needed.begin() + first_sender_, needed.begin() + first_sender_ + std::ssize(library_.events));
    for (const auto& [place, vertex] : draws_) {
      if (!needed[vertex]) {
        found_.idle_draws.insert(place);
      }
    }
    for (const Reading& reading : readings_) {
      if (needed[reading.value]) {
        note_reading(reading);
      }
    }
    return std::move(found_);
  }

 private:
  using Vertex = NeedGraph::Vertex;
  static constexpr Vertex always = NeedGraph::always;

  /// A node that reads a time, a state's past or an entity's name.
  struct Reading {
    Vertex value = 0;
    Standpoint from;
    const model::Expression* expression = nullptr;
    const model::Node* node = nullptr;
  };
  struct Traced {
    Vertex value = 0;
    Vertex runs = 0;
    Vertex effort = 0;  ///< For how many rounds it takes.
    Estimate estimate;
  };
  /// Actions that count toward the limits on rounds and nesting together.
  struct Routine {
    Vertex runs = 0;
    Vertex effort = 0;
    double rounds = 0;
    std::size_t depth = 0;  ///< Of its loops and named actions.
  };

  void note_blind_spot(core::Location where, std::string what) {
    if (!found_.blind_spot) {
      found_.blind_spot = {where, std::move(what)};
    }
  }

  /// C++ may read any field of any entity.
  void note_cpp(core::Location where, const char* kind, const std::string& name) {
    note_blind_spot(where, std::string("the registered ") + kind + " " + core::quote(name));
    if (std::exchange(found_.calls_cpp, true)) {
      return;
    }
    for (std::uint32_t type = 0; type < library_.types->classes.size(); ++type) {
      for (std::uint32_t member = 0; member < library_.types->classes[type].members.size(); ++member) {
        graph_.link(always, first_cell_ + cells_.of_member(type, member));
      }
    }
  }

  void note_cell(core::Location where, std::uint32_t cell) {
    if (const core::Member* member = cells_.all()[cell].member; member != nullptr && !member->is_field) {
      note_cpp(where, "property", member->name);
    }
  }

  void note_function(core::Location where, std::uint32_t type, std::uint32_t index) {
    note_cpp(where, "function", library_.types->function(type, index).name);
  }

  /// Each entity here has just its machine's type, but the game may attach an object of a derived one.
  void note_narrowing(core::Location where, std::uint32_t type) {
    for (const auto& machine : library_.machines) {
      if (machine->cpp_type != model::no_index && machine->cpp_type != type &&
          library_.types->is_a(type, machine->cpp_type)) {
        note_blind_spot(where, "the narrowing to " + library_.types->classes[type].spec.name);
      }
    }
  }

  const Traced& trace_computed(model::MachineIndex machine, const model::Computed& computed) {
    if (!computed_.contains(&computed)) {
      const Traced traced = trace({machine}, computed.value);
      computed_[&computed] = traced;
    }
    return computed_[&computed];
  }

  /// The runtime tells draws apart by their expression, so those of one expression matter together.
  void trace_draw(const model::Expression& expression, Vertex value, Vertex runs) {
    const auto [entry, is_new] = draws_.try_emplace({expression.where.source, expression.where.offset}, 0);
    entry->second = is_new ? graph_.add() : entry->second;
    graph_.link(value, entry->second);
    graph_.link(entry->second, value);
    graph_.link(entry->second, runs);
  }

  /// `first` has the vertices of the expression's first node.
  void trace_source(Standpoint from, const model::Expression& expression, std::uint32_t index, const Traced& first) {
    const model::Node& node = expression.nodes[index];
    const Vertex value = first.value + index;
    const Vertex runs = first.runs + index;
    const auto is_ref = [&](std::uint32_t each) {
      return core::element_of(expression.nodes[each].type).kind == core::Kind::ref;
    };
    for (const std::uint32_t cell : cells_.read_by(from, expression, node)) {
      graph_.link(value, first_cell_ + cell);
      note_cell(expression.where, cell);
    }
    for (const auto& [owner, called] : cells_.computed_by(from, expression, node)) {
      const Traced& body = trace_computed(owner, *called);
      graph_.link(value, body.value);
      graph_.link(body.runs, runs);
      graph_.link(first.effort, body.effort);
      for (std::size_t place = 0; place < called->parameters.size(); ++place) {
        graph_.link(first_cell_ + cells_.of_name(called->parameters[place]), first.value + node.operands[place + 1]);
      }
    }
    if (node.op == Op::query) {
      note_function(expression.where, library_.machines[from.machine]->cpp_type, node.index);
    } else if (node.op == Op::query_through) {
      note_function(expression.where, type_read_by(library_, from, expression, node), node.index);
    } else if (node.op == Op::as_class) {
      note_narrowing(expression.where, node.index);
    } else if (node.op == Op::sender) {
      for (const model::EventIndex event : from.transition->events) {
        graph_.link(value, first_sender_ + event);
      }
    } else if (model::role_of(node.op) == Role::draw) {
      if (node.op == Op::random) {
        note_blind_spot(expression.where, "random()");
      }
      trace_draw(expression, value, runs);
    } else if (node.op == Op::now || node.op == Op::time_in_state || node.op == Op::was || node.op == Op::resumed) {
      readings_.push_back({value, from, &expression, &node});
    } else if (node.op == Op::text && std::any_of(node.operands.begin(), node.operands.end(), is_ref)) {
      readings_.push_back({value, from, &expression, &node});
    }
  }

  void trace_operands(const model::Node& node, std::uint32_t index, const Traced& first, bool may_fault) {
    for (std::size_t place = 0; place < node.operands.size(); ++place) {
      const std::uint32_t operand = node.operands[place];
      if (node.op != Op::function || place == 0) {  // An argument matters if its parameter does.
        graph_.link(first.value + index, first.value + operand);
      }
      graph_.link(first.runs + operand, first.runs + index);
      for (std::size_t earlier = 0; earlier < std::min(place, steering_operands(node)); ++earlier) {
        graph_.link(first.runs + operand, first.value + node.operands[earlier]);
      }
      if (may_fault && decides_fault(node, place)) {
        graph_.link(always, first.value + operand);
      }
    }
  }

  Traced trace(Standpoint from, const model::Expression& expression) {
    const std::vector<Estimate> estimates = intervals_.estimate(from, expression);
    const std::vector<std::uint32_t> lists = lists_behind_names(expression);
    const auto count = static_cast<Vertex>(expression.nodes.size());
    const Traced first{graph_.add(count), graph_.add(count), graph_.add(), {}};
    for (Vertex index = 0; index < count; ++index) {
      const model::Node& node = expression.nodes[index];
      trace_operands(node, index, first, estimates[index].may_fault);
      trace_source(from, expression, index, first);
      if (estimates[index].may_fault) {
        graph_.link(always, first.runs + index);
      }
      if (lists[index] != model::no_index) {
        graph_.link(first.value + index, first.value + lists[index]);
      }
      if (node.type.kind == core::Kind::list) {
        graph_.link(first.effort, first.value + index);
        graph_.link(first.effort, first.runs + index);
      }
    }
    return {first.value + count - 1, first.runs + count - 1, first.effort, estimates.back()};
  }

  /// Makes what was traced a part of the routine.
  void add_to(Routine& routine, Vertex runs, Vertex effort, double rounds) {
    graph_.link(runs, routine.runs);
    graph_.link(routine.effort, effort);
    routine.rounds = capped_rounds(routine.rounds + rounds);
  }

  Traced trace_in(Routine& routine, Standpoint from, const model::Expression& expression) {
    const Traced traced = trace(from, expression);
    add_to(routine, traced.runs, traced.effort, traced.estimate.rounds);
    return traced;
  }

  /// For an expression whose value always matters.
  void require(Routine& routine, Standpoint from, const model::Expression& expression) {
    if (!expression.empty()) {
      graph_.link(always, trace_in(routine, from, expression).value);
    }
  }

  /// The same for the body of a loop or a named action, which the runtime enters.
  void nest_in(Routine& routine, const Routine& body) {
    graph_.link(body.effort, body.runs);
    add_to(routine, body.runs, body.effort, body.rounds);
    routine.depth = std::max(routine.depth, body.depth + 1);
  }

  void check_limits(const Routine& whole) {
    constexpr std::size_t deepest_expression = 256;  // Its comprehensions are loops too.
    if (whole.rounds > runtime::Frame::max_effort || whole.depth + deepest_expression >= runtime::Worker::max_depth) {
      graph_.link(always, whole.effort);
    }
  }

  void require_alone(Standpoint from, const model::Expression& expression) {
    Routine alone{always, graph_.add()};
    require(alone, from, expression);
    check_limits(alone);
  }

  void trace_binding(Routine& routine, Standpoint from, const model::Expression& value, const model::TypedName& name) {
    graph_.link(first_cell_ + cells_.of_name(name), trace_in(routine, from, value).value);
  }

  void trace_store(Routine& routine, Standpoint from, const model::Expression& expression, std::uint32_t cell) {
    const Traced traced = trace_in(routine, from, expression);
    graph_.link(first_cell_ + cell, traced.value);
    graph_.link(first_cell_ + cell, routine.runs);
    if (!intervals_.fits(cell, traced.estimate)) {
      graph_.link(always, first_cell_ + cell);
    }
  }

  void trace_place(Routine& routine, Standpoint from, const model::Expression& value, model::MachineIndex owner,
                   model::Place place) {
    trace_store(routine, from, value, cells_.of_place(owner, place));
    note_cell(value.where, cells_.of_place(owner, place));
  }

  /// A stand-in runs until the search ends it, whatever its arguments.
  void trace_task(Routine& routine, Standpoint from, const model::Action& action) {
    const core::CppType& type = library_.types->classes[library_.machines[from.machine]->cpp_type];
    if (!manifest::is_stand_in(type)) {
      note_cpp(action.where, "task", type.functions[action.index].name);
    }
    for (const model::Expression& argument : action.arguments) {
      if (const Vertex value = trace_in(routine, from, argument).value; !manifest::is_stand_in(type)) {
        graph_.link(always, value);
      }
    }
  }

  /// A cosmetic action is not called, so its arguments matter only if they can fault.
  void trace_call(Routine& routine, Standpoint from, const model::Action& action) {
    const core::Function& function = library_.types->function(library_.machines[from.machine]->cpp_type, action.index);
    for (const model::Expression& argument : action.arguments) {
      if (const Vertex value = trace_in(routine, from, argument).value; !function.cosmetic) {
        graph_.link(always, value);
      }
    }
    if (!function.cosmetic) {
      const bool is_first = !found_.blind_spot;
      note_cpp(action.where, "function", function.name);
      found_.blind_spot->is_action |= is_first && !function.is_accessor;
      graph_.link(always, routine.runs);
    }
  }

  /// An `if` or a `for`.
  void trace_nested(Routine& routine, Standpoint from, const model::Action& action) {
    const Traced head = trace_in(routine, from, action.value);
    Routine inside{graph_.add(), routine.effort};
    graph_.link(inside.runs, head.value);
    trace_actions(inside, from, action.then_actions);
    trace_actions(inside, from, action.else_actions);
    if (action.kind == model::ActionKind::loop) {
      graph_.link(first_cell_ + cells_.of_name(action.bound), head.value);
      inside.rounds = (inside.rounds + 1) * head.estimate.size.high;
      nest_in(routine, inside);
    } else {
      add_to(routine, inside.runs, inside.effort, inside.rounds);
      routine.depth = std::max(routine.depth, inside.depth);
    }
  }

  void trace_run(Routine& routine, Standpoint from, const model::Action& action) {
    const model::NamedAction& named = library_.machines[from.machine]->actions[action.index];
    for (std::size_t place = 0; place < action.arguments.size(); ++place) {
      trace_binding(routine, from, action.arguments[place], named.parameters[place]);
    }
    nest_in(routine, named_actions_.at(&named));
  }

  void trace_actions(Routine& routine, Standpoint from, const model::Actions& actions) {
    for (const model::Action& action : actions) {
      switch (action.kind) {
        case model::ActionKind::assign: trace_place(routine, from, action.value, from.machine, action.place); continue;
        case model::ActionKind::let: trace_binding(routine, from, action.value, action.bound); continue;
        case model::ActionKind::run: trace_run(routine, from, action); continue;
        case model::ActionKind::branch:
        case model::ActionKind::loop: trace_nested(routine, from, action); continue;
        case model::ActionKind::log: continue;
        case model::ActionKind::task: trace_task(routine, from, action); continue;
        case model::ActionKind::call: trace_call(routine, from, action); continue;
        case model::ActionKind::raise:
        case model::ActionKind::send:
          for (std::uint32_t field = 0; field < action.arguments.size(); ++field) {
            trace_store(routine, from, action.arguments[field], cells_.of_field(action.index, field));
          }
          break;
        case model::ActionKind::spawn:
          for (std::size_t place = 0; place < action.arguments.size(); ++place) {
            trace_place(routine, from, action.arguments[place], action.machine, action.places[place]);
          }
          waiting_.push_back(action.machine);
          break;
        case model::ActionKind::restart:
          for (std::size_t place = 0; place < action.arguments.size(); ++place) {
            for_each_place_given(library_, action, action.places[place], [&](model::MachineIndex of, model::Place own) {
              trace_place(routine, from, action.arguments[place], of, own);
            });
          }
          break;
        case model::ActionKind::cancel: graph_.link(always, first_sender_ + action.index); break;
        case model::ActionKind::scale_time:
        case model::ActionKind::despawn:
        case model::ActionKind::pause:
        case model::ActionKind::unpause: break;
      }
      // The action reaches beyond its entity's values.
      graph_.link(always, routine.runs);
      require(routine, from, action.value);
      require(routine, from, action.delay);
    }
  }

  /// Those that a state or a transition may come to run, each before its callers.
  void trace_named_actions(model::MachineIndex index) {
    const model::Machine& machine = *library_.machines[index];
    std::set<std::uint32_t> used;
    for_each_block(machine, [&](const model::Actions& block, model::Site site) {
      if (site.named_action == model::no_index) {
        for_each_action_run(machine, block, used, [](const model::Action& /*action*/) {});
      }
    });
    for (const std::uint32_t action : machine.callees_first) {
      if (used.contains(action)) {
        Routine& body = named_actions_[&machine.actions[action]] = {graph_.add(), graph_.add()};
        trace_actions(body, {index}, machine.actions[action].body);
      }
    }
  }

  void note_targets(model::MachineIndex index, const model::Transition& transition) {
    const model::Machine& machine = *library_.machines[index];
    const bool deep = transition.resume == model::Resume::deep;
    const auto note_all = [&](model::Targets targets) {
      for (const model::StateIndex target : targets) {
        for (model::StateIndex state = target; state < machine.states[target].end; ++state) {
          StateRelevance& relevance = found_.states[index][state];
          relevance.resumable |= deep || state == target;
          relevance.keeps_time |=
              transition.keep_time && (deep || state == target || machine.states[state].parent == target);
        }
      }
    };
    if (transition.to_previous) {
      const model::StateIndex owner = trail_owner(machine, transition.source);
      found_.states[index][owner].trail = true;
      note_all(machine.states[owner].children);
    } else if (transition.resume != model::Resume::no) {
      for_each_destination(transition, note_all);
    }
  }

  void trace_machine(model::MachineIndex index) {
    if (traced_[index]) {
      return;
    }
    traced_[index] = true;
    const model::Machine& machine = *library_.machines[index];
    for (const model::Expression& invariant : machine.invariants) {
      require_alone({index}, invariant);
    }
    for (const model::Expression& goal : machine.always_reachable) {
      require_alone({index}, goal);
    }
    trace_named_actions(index);
    for_each_block(machine, [&](const model::Actions& block, model::Site site) {
      if (site.named_action == model::no_index) {
        Routine whole{always, graph_.add()};
        trace_actions(whole, standpoint_of(library_, index, site), block);
        check_limits(whole);
      }
    });
    for (const model::Transition& transition : machine.transitions) {
      const Standpoint from{index, transition.source, &transition};
      require_alone(from, transition.duration);
      for_each_condition(transition, [&](const model::Expression& condition) { require_alone(from, condition); });
      note_targets(index, transition);
    }
  }

  /// Whether the expression has one value, and one fault or none, for all times from `time` on.
  bool is_settled(const Reading& reading, core::Flicks time) {
    const auto& nodes = reading.expression->nodes;
    const std::vector<Estimate> estimates =
        intervals_.estimate(reading.from, *reading.expression, {reading.node->op, core::to_seconds(time)});
    std::vector<bool> varies(nodes.size());
    for (std::size_t index = 0; index < nodes.size(); ++index) {
      const auto& operands = nodes[index].operands;
      const bool fed = std::any_of(operands.begin(), operands.end(), [&](std::uint32_t each) { return varies[each]; });
      const Op op = nodes[index].op;
      const Role role = model::role_of(op);
      const bool steers = steering_operands(nodes[index]) > 0 && varies[operands[0]];
      // The range of a list, or of a call, does not tell all that depends on its operands.
      const bool is_opaque = role == Role::draw || role == Role::call || role == Role::compound;
      if (steers || (fed && (estimates[index].may_fault || is_opaque))) {
        return false;
      }
      varies[index] = op == reading.node->op || (fed && estimates[index].range.low != estimates[index].range.high);
    }
    return !varies.back();
  }

  core::Flicks horizon_of(const Reading& reading) {
    const auto [known, is_new] = horizons_.try_emplace({reading.expression, reading.node->op}, core::never);
    core::Flicks high = core::to_flicks(core::max_duration);
    if (is_new && is_settled(reading, high)) {
      for (core::Flicks low = 0; low < high;) {
        const core::Flicks middle = low + (high - low) / 2;
        const bool settled = is_settled(reading, middle);
        high = settled ? middle : high;
        low = settled ? low : middle + 1;
      }
      known->second = high;
    }
    return known->second;
  }

  void note_reading(const Reading& reading) {
    const model::Node& node = *reading.node;
    if (node.op == Op::text) {  // Situations do not tell spawned entities apart by their numbers.
      note_blind_spot(reading.expression->where, "an entity's name in text()");
      return;
    }
    if (node.op == Op::now) {
      found_.clock_horizon = std::max(found_.clock_horizon, horizon_of(reading));
      return;
    }
    std::vector<StateRelevance>& states = found_.states[reading.from.machine];
    if (node.op == Op::time_in_state) {
      states[node.index].horizon = std::max(states[node.index].horizon, horizon_of(reading));
    } else if (node.op == Op::resumed) {
      states[reading.from.state].visited = true;
    } else if (node.index != model::root) {
      states[library_.machines[reading.from.machine]->states[node.index].parent].previous = true;
    }
  }

  const model::Library& library_;
  const Cells& cells_;
  Intervals intervals_;
  NeedGraph graph_;
  Vertex first_cell_;
  Vertex first_sender_;
  std::vector<bool> traced_;
  std::vector<model::MachineIndex> waiting_;
  std::map<const model::Computed*, Traced> computed_;
  std::map<const model::NamedAction*, Routine> named_actions_;
  std::map<std::pair<const core::Source*, std::uint32_t>, Vertex> draws_;
  std::map<std::pair<const model::Expression*, Op>, core::Flicks> horizons_;
  std::vector<Reading> readings_;
  Relevance found_;
};

}  // namespace

Relevance find_relevance(const model::Library& library, const Cells& cells, const Premises& premises) {
  return RelevanceTracer(library, cells, premises).finish();
}

}  // namespace stance::verify
