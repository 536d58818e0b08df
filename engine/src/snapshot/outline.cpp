#include "snapshot/outline.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <unordered_map>

#include "core/text.hpp"
#include "model/definition.hpp"
#include "snapshot/digest.hpp"
#include "syntax/json_writer.hpp"
#include "world/host.hpp"

namespace stance::snapshot {
namespace {

Slot slot_of(const model::Library& library, const std::string& name, core::Type whole) {
  const core::Type type = core::element_of(whole);
  const bool points_to_class = type.kind == core::Kind::ref && type.ref_to == core::RefTo::cpp_type;
  return {.name = name,
          .type = points_to_class ? "ref<class " + library.types->classes[type.index].spec.name + ">"
                                  : model::type_name(library, type),
          .kind = type.kind,
          .enumeration = type.kind == core::Kind::enumeration ? type.index : no_index,
          .is_list = whole.kind == core::Kind::list};
}

/// Tells what a definition's fixed values are. Saves hold these texts and their digests, so they never change.
class Describer {
 public:
  explicit Describer(const model::Library& library) : library_(library) {}

  std::string constant(const model::Variable& constant) { return constant.name + " = " + literal(constant.value); }

  std::string table(const model::Table& table) {
    return table.name + typed_names(table.columns) +
           (table.key != no_index ? " by " + table.columns[table.key].name : "") + " = " + literal(table.rows);
  }

  std::string computed(const model::Computed& computed, bool is_function) const {
    return computed.name + (is_function ? typed_names(computed.parameters) : "") + " is " + computed.value.text;
  }

 private:
  std::string typed_names(const std::vector<model::TypedName>& names) const {
    std::string text = "(";
    for (const model::TypedName& each : names) {
      text += (text.size() > 1 ? ", " : "") + each.name + ": " + model::type_name(library_, each.type);
    }
    return text + ")";
  }

  std::string literal(const model::Literal& value) {
    switch (value.type.kind) {
      case core::Kind::floating: return core::format_float(core::as_float(value.bits));
      case core::Kind::string: return "'" + core::printable(value.text) + "'";
      case core::Kind::enumeration: return "'" + member_of(value) + "'";
      case core::Kind::vec2:
      case core::Kind::vec3:
      case core::Kind::list:
      case core::Kind::row: {
        const auto [known, is_new] = digests_.try_emplace(&value);
        if (is_new) {
          add_literal(known->second, value);
        }
        return "#" + std::to_string(known->second.value());
      }
      case core::Kind::boolean:
      case core::Kind::integer:
      case core::Kind::ref:
      case core::Kind::nothing: break;
    }
    return std::to_string(core::as_int(value.bits));
  }

  const std::string& member_of(const model::Literal& value) const {
    return library_.enums[value.type.index].find(value.bits)->name;
  }

  void add_literal(Digest& digest, const model::Literal& value) const {
    if (value.type.kind == core::Kind::enumeration) {
      digest.add_text(member_of(value));
      return;
    }
    digest.add(value.bits).add_text(value.text).add(value.items.size());
    for (const model::Literal& item : value.items) {
      add_literal(digest, item);
    }
  }

  const model::Library& library_;
  std::unordered_map<const model::Literal*, Digest> digests_;  ///< Many timers may read one large table.
};

std::string join_sorted(const std::set<std::string>& items) {
  std::string text;
  for (const std::string& item : items) {
    text += (text.empty() ? "" : ", ") + item;
  }
  return text;
}

/// The machines that count as another.
using Kin = std::vector<const model::Machine*>;

/// The machine whose family may answer this node, or no_index.
model::MachineIndex family_read_by(const model::Expression& expression, const model::Node& node) {
  using model::Op;
  const bool reads = node.op == Op::var || node.op == Op::timer || node.op == Op::member || node.op == Op::computed ||
                     node.op == Op::function;
  if (!reads || node.operands.empty()) {
    return no_index;
  }
  const model::Node& ref = expression.nodes[node.operands.front()];
  return ref.op != Op::self && ref.type.ref_to == core::RefTo::machine ? ref.type.index : no_index;
}

/// Also through refs, into other machines and their families.
std::uint64_t digest_computed(const model::Library& library, const Kin& kin, const model::Machine& machine,
                              const model::Expression& duration, Describer& describe) {
  std::set<std::string> read;
  std::set<const model::Computed*> seen;
  std::vector<std::pair<const model::Machine*, const model::Expression*>> waiting{{&machine, &duration}};
  const auto add_computed = [&](const model::Machine& owner, std::uint32_t place) {
    if (const model::Computed& computed = owner.computed_at(place); seen.insert(&computed).second) {
      read.insert(owner.name + ": " + describe.computed(computed, place >= owner.computed.size()));
      waiting.emplace_back(&owner, &computed.value);
    }
  };
  while (!waiting.empty()) {
    const auto [owner, expression] = waiting.back();
    waiting.pop_back();
    for (const model::Node& node : expression->nodes) {
      if (node.op == model::Op::constant && expression != &duration) {
        read.insert(owner->name + ": " + describe.constant(owner->constants[node.index]));
      } else if (node.op == model::Op::table || node.op == model::Op::row_with_key) {
        read.insert(owner->name + ": " + describe.table(owner->tables[node.index]));
      } else if (node.op == model::Op::computed || node.op == model::Op::function) {
        const model::Machine* other =
            node.operands.empty() ? owner : library.machines[expression->nodes[node.operands.front()].type.index].get();
        add_computed(*other, model::place_of_computed(*other, node));
      }
      const model::MachineIndex family = family_read_by(*expression, node);
      for (std::size_t index = 0; family != no_index && index < kin.size(); ++index) {
        if (const model::Kinship* kinship = kin[index]->kinship_with(family)) {
          const model::Answer& answer = answer_to(*kinship, *library.machines[family], node);
          if (answer.source == model::Answer::Source::computed) {
            add_computed(*kin[index], answer.index);
          }
        }
      }
    }
  }
  Digest digest;
  for (const std::string& each : read) {
    digest.add_text(each);
  }
  return digest.value();
}

TimerOutline outline_timer(const model::Library& library, const Kin& kin, const model::Machine& machine,
                           const model::Transition& transition, Describer& describe) {
  std::set<std::string> targets;
  for (const StateIndex target : transition.targets) {
    targets.insert(model::path_of(machine, target));
  }
  std::set<std::string> constants;
  for (const model::Node& node : transition.duration.nodes) {
    if (node.op == model::Op::constant) {
      constants.insert(describe.constant(machine.constants[node.index]));
    }
  }
  return {transition.source,
          transition.trigger == model::Trigger::every,
          transition.to_previous ? "$previous" : join_sorted(targets),
          transition.duration.text,
          join_sorted(constants),
          digest_computed(library, kin, machine, transition.duration, describe),
          transition.shorthand == model::Shorthand::wait};
}

std::uint64_t fingerprint_of(const model::Library& library, const model::Machine& machine, Describer& describe) {
  Digest digest;
  syntax::JsonWriter writer;
  for (const syntax::JsonMember& member : machine.definition->expanded.members()) {
    // The constants come below, since a load may have replaced them; the rest says nothing of behaviour.
    if (member.key != "constants" && member.key != "name" && member.key != "note" && member.key != "$schema" &&
        member.key != "format" && member.key != "always_reachable") {
      digest.add_text(member.key).add_text(writer.value(member.value).take());
    }
  }
  for (const model::Variable& constant : machine.constants) {
    digest.add_text(model::type_name(library, constant.value.type)).add_text(describe.constant(constant));
  }
  return digest.value();
}

void outline_states(const model::Library& library, const Kin& kin, const model::Machine& machine, Describer& describe,
                    MachineOutline& outline) {
  for (const model::State& state : machine.states) {
    const auto first_timer = static_cast<std::uint32_t>(outline.timers.size());
    for (const model::TransitionIndex index : state.transitions) {
      if (machine.transitions[index].is_timer()) {
        outline.timers.push_back(outline_timer(library, kin, machine, machine.transitions[index], describe));
      }
    }
    const Shape shape = state.children.empty() ? Shape::leaf : state.has_regions ? Shape::regions : Shape::states;
    outline.states.push_back({model::path_of(machine, static_cast<StateIndex>(outline.states.size())), state.parent,
                              shape, first_timer, static_cast<std::uint32_t>(outline.timers.size()) - first_timer,
                              state.task_text});
    for (const model::Action& task : state.task) {
      std::vector<Slot>& slots = outline.states.back().parameters;
      for (const core::Type type : model::cpp_type_of(library, machine)->functions[task.index].parameters) {
        slots.push_back(slot_of(library, std::to_string(slots.size()), type));
      }
    }
  }
}

MachineOutline outline_machine(const model::Library& library, const Kin& kin, const model::Machine& machine) {
  Describer describe(library);
  MachineOutline outline;
  outline.name = machine.name;
  outline.fingerprint = fingerprint_of(library, machine, describe);
  for (const model::Variable& var : machine.vars) {
    Slot& slot = outline.vars.emplace_back(slot_of(library, var.name, var.value.type));
    slot.first_items = slot.is_list ? var.value.items.size() : 0;
    if (var.is_timer) {
      slot.type = timer_type_name;
      slot.is_timer = true;
    }
  }
  if (const core::CppType* type = model::cpp_type_of(library, machine)) {
    outline.entity = type->spec.name;
    for (std::uint32_t index = 0; index < type->members.size(); ++index) {
      if (type->members[index].writable()) {
        outline.fields.push_back(slot_of(library, type->members[index].name, type->members[index].type));
        outline.fields.back().member = index;
      }
    }
  }
  outline_states(library, kin, machine, describe, outline);
  for (const model::Kinship& kinship : machine.families) {
    outline.families.push_back(library.machines[kinship.family]->name);
  }
  std::sort(outline.families.begin(), outline.families.end());
  return outline;
}

/// With only the first `count` machines.
Outline outline_first(const model::Library& library, std::size_t count) {
  Outline outline;
  outline.enums = library.enums;
  for (const model::Event& event : library.events) {
    outline.events.push_back({event.name, {}});
    for (const model::EventField& field : event.fields) {
      outline.events.back().fields.push_back(slot_of(library, field.name, field.type));
    }
  }
  Kin kin;
  for (const auto& machine : std::span(library.machines).first(count)) {
    if (!machine->families.empty()) {
      kin.push_back(machine.get());
    }
  }
  for (const auto& machine : std::span(library.machines).first(count)) {
    outline.machines.push_back(outline_machine(library, kin, *machine));
  }
  return outline;
}

}  // namespace

std::optional<StateIndex> find_path(const model::Machine& machine, const std::string& path) {
  const auto found = path == "global" ? model::root : model::find_state(machine, "global." + path);
  return found ? std::optional(*found) : std::nullopt;
}

Outline outline_of(const model::Library& library) { return outline_first(library, library.machines.size()); }

std::shared_ptr<const Outline> outline_of(host::Host& host) {
  if (!host.outline) {
    // While the loader runs, the library has more machines, which are not whole.
    Outline outline = outline_first(host.engine.library, host.engine.pools.size());
    for (const auto& pool : host.engine.pools) {
      outline.machines[pool->index].remembers = pool->layout->remembers;
    }
    host.outline = std::make_shared<const Outline>(std::move(outline));
  }
  return host.outline;
}

}  // namespace stance::snapshot
