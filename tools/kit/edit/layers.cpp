#include "kit/edit/layers.hpp"

#include <algorithm>

#include "model/common_checks.hpp"
#include "model/merge.hpp"
#include "model/state_lookup.hpp"
#include "syntax/expression.hpp"

namespace stance::edit {
namespace {

/// Adds the files that the last layer includes, one after another.
void add_included(Project& project, const model::Definition& definition, std::vector<Layer>& layers) {
  for (std::size_t left = definition.ways.size(); left > 0 && layers.back().is_written; --left) {
    const Json* const object = value_at(project, layers.back().place);
    const syntax::JsonMember* const include = object != nullptr ? object->member("include") : nullptr;
    const auto way = std::find_if(definition.ways.begin(), definition.ways.end(), [&](const core::Source& each) {
      return include != nullptr && each.reached_from().offset == include->where.offset &&
             each.reached_from().source->path() == layers.back().place.file;
    });
    if (way == definition.ways.end()) {
      return;
    }
    layers.push_back({{way->path()}, true, true});
  }
}

std::vector<Layer> top_layers(Project& project, const model::Definition& definition) {
  std::vector<Layer> layers{{place_of(project, definition.written.where).value_or(Place{definition.path}), true}};
  // A file is merged after its bases, and those in their order.
  std::vector<const core::Source*> merged;
  const auto add_bases = [&](const auto& self, const core::Source* of) -> void {
    for (const core::Source& way : definition.ways) {
      if (way.how_reached() == "extended" && way.reached_from().source == of) {
        self(self, &way);
        merged.push_back(&way);
      }
    }
  };
  add_bases(add_bases, definition.written.where.source);
  std::for_each(merged.rbegin(), merged.rend(), [&](const core::Source* way) {
    layers.push_back({{way->path()}, true});
  });
  return layers;
}

/// Nothing where the child neither is nor could be written.
std::optional<Layer> child_layer(Project& project, const Layer& parent, const model::Machine& machine,
                                 const model::State& child) {
  const Children kind = children_of(machine.states[child.parent]);
  const Place holder = parent.place / key_of(kind);
  const Json* const children = parent.is_written ? value_at(project, holder) : nullptr;
  const auto is_here = [&](core::Location where) {
    return where.source->path() == holder.file && where.offset <= child.where.offset &&
           child.where.offset < where.offset + where.length && child.where.source->path() == holder.file;
  };
  const std::vector<Entry> entries = children != nullptr ? entries_of(*children) : std::vector<Entry>();
  for (std::size_t index = 0; index < entries.size(); ++index) {
    const Entry& entry = entries[index];
    const Json* const name = entry.value->find("name");
    // With params in it, a name is known only by its place.
    if (entry.member != nullptr ? entry.member->key == child.name || is_here(entry.member->where)
                                : (name != nullptr && name->string() == child.name) || is_here(entry.value->where)) {
      return Layer{entry.member != nullptr ? holder / entry.member->key : holder / index, true};
    }
  }
  const bool takes_override = children == nullptr || children->kind == Json::Kind::object;
  return takes_override ? std::optional(Layer{holder / child.name}) : std::nullopt;
}

std::vector<Layer> layers_of(Project& project, const model::Machine& machine, model::StateIndex index) {
  if (index == model::root) {
    return top_layers(project, *machine.definition);
  }
  const model::State& state = machine.states[index];
  std::vector<Layer> layers;
  for (const Layer& parent : layers_of(project, machine, state.parent)) {
    if (const std::optional<Layer> layer = child_layer(project, parent, machine, state)) {
      layers.push_back(*layer);
      add_included(project, *machine.definition, layers);
    }
    const Json* const children = value_at(project, parent.place / key_of(children_of(machine.states[state.parent])));
    if (children != nullptr && children->kind == Json::Kind::array && !model::inherits(*children)) {
      break;  // It replaces what is below.
    }
  }
  // An override needs something below it, and of a step also a name to find it by.
  while (!layers.empty() && !layers.back().is_written) {
    layers.pop_back();
  }
  const auto has_name = [&](const Layer& each) {
    return each.is_written && value_at(project, each.place / "name") != nullptr;
  };
  if (state.is_step && std::none_of(layers.begin(), layers.end(), has_name)) {
    std::erase_if(layers, [](const Layer& each) { return !each.is_written; });
  }
  return layers;
}

}  // namespace

std::string key_of(Children kind) {
  switch (kind) {
    case Children::regions: return "regions";
    case Children::sequence: return "sequence";
    case Children::states: break;
  }
  return "states";
}

Children children_of(const model::State& state) {
  return state.has_regions                              ? Children::regions
         : state.sequence != model::State::Sequence::no ? Children::sequence
                                                        : Children::states;
}

Place EditedState::place_of(const std::string& key, std::size_t layer) const {
  const bool is_global = index == model::root && core::find_named(model::definition_keys, key) == nullptr;
  return (is_global ? layers[layer].place / "global" : layers[layer].place) / key;
}

bool EditedState::inherits(Project& project, const std::string& key) const {
  for (std::size_t layer = chosen + 1; layer < layers.size(); ++layer) {
    if (const Json* value = value_at(project, place_of(key, layer))) {
      return value->kind != Json::Kind::null;
    }
    const Json* const step = state().is_step && key == "enter" ? value_at(project, layers[layer].place) : nullptr;
    if (step != nullptr && model::is_only_actions(*step)) {
      return true;
    }
  }
  // The global state may be included too.
  const Json* const global = index == model::root ? machine->definition->expanded.find("global") : nullptr;
  const syntax::JsonMember* const merged = global != nullptr ? global->member(key) : nullptr;
  return merged != nullptr && merged->where.source->how_reached() == "included";
}

Result<EditedState> find_edited(Project& project, std::shared_ptr<const model::Machine> machine,
                                model::StateIndex index, const std::string& file) {
  std::vector<Layer> layers = layers_of(project, *machine, index);
  const std::string wanted = file.empty() ? "" : project::absolute_path(file);
  const auto chosen = std::find_if(layers.begin(), layers.end(), [&](const Layer& each) {
    return wanted.empty() ? each.is_written : each.place.file == wanted;
  });
  const std::string name = core::quote(path_of(*machine, index));
  if (layers.empty()) {
    return Error{
        {core::diagnose(machine->states[index].where, "bad-edit", name + " is not written as a state of its own",
                        "a sequence adds `again` and `end` by itself, and a parameter is edited where it is given")}};
  }
  if (chosen == layers.end()) {
    return core::file_error(wanted, "bad-edit", "the state " + name + " cannot be edited in this file");
  }
  const auto place = static_cast<std::size_t>(chosen - layers.begin());
  return EditedState{std::move(machine), index, std::move(layers), place};
}

Result<EditedState> find_edited(Session& session, const StateRef& state) {
  Project& project = session.now();
  if (const Result<JsonFile> file = JsonFile::open(project, state.definition); file) {
    session.add(file->change());
  } else {
    return file.error();
  }
  std::optional<project::CheckedMachine> checked = project.machine(state.definition, state.machine);
  if (!checked) {
    project.touch(state.definition);
    checked = project.machine(state.definition, state.machine);
  }
  if (!checked) {
    const std::vector<project::Problem> problems = project.problems(state.definition);
    return problems.empty() ? core::file_error(state.definition, "not-a-definition", "this file has no such machine")
                            : Error{{problems.front().diagnostic}};
  }
  const bool is_top = state.state.empty() || state.state == "global";
  const Result<model::StateIndex> index =
      is_top ? model::root : find_state(checked->machine(), "global." + state.state);
  return index ? find_edited(project, checked->library.machines[checked->index], *index, state.file) : index.error();
}

const project::Symbol* symbol_of(Project& project, const model::Machine& machine, const std::string& full_name,
                                 std::initializer_list<project::SymbolKind> kinds) {
  const auto& documents = machine.definition->documents;
  const auto is_own = [&](const project::Occurrence& each) {
    return each.declares && std::find(kinds.begin(), kinds.end(), each.kind) != kinds.end() &&
           std::any_of(documents.begin(), documents.end(),
                       [&](const auto& one) { return one->source->path() == each.path; });
  };
  return core::find_where(project.symbols(), [&](const project::Symbol& symbol) {
    return (symbol.declared_as.contains({machine.name, full_name}) || symbol.declared_as.contains({"", full_name})) &&
           std::any_of(symbol.occurrences.begin(), symbol.occurrences.end(), is_own);
  });
}

const project::Symbol* symbol_of(Project& project, const model::Machine& machine, const ValueRef& value) {
  using Kind = project::SymbolKind;
  const std::string name(syntax::name_before_bracket(value.key));
  if (value.section == "events" || value.section == "enums") {
    return symbol_of(project, machine, name, {value.section == "events" ? Kind::event : Kind::enumeration});
  }
  return value.section == "actions" || name != value.key
             ? symbol_of(project, machine, name, {Kind::action, Kind::function})
             : symbol_of(project, machine, name, {Kind::constant, Kind::var, Kind::computed, Kind::table, Kind::use});
}

void spell_out(Session& session, const Place& state) {
  const Json* const step = session.find(state);
  if (step != nullptr && step->kind != Json::Kind::null && model::is_only_actions(*step)) {
    const Fragment actions = copy_of(*step);
    session.set(state, {"{}"});
    session.set(state / "enter", actions);
  }
}

void unset(Session& session, const EditedState& edited, const std::string& key) {
  if (edited.inherits(session.now(), key)) {
    session.set(edited.place_of(key), {"null"});
  } else if (session.find(edited.place_of(key)) != nullptr) {
    session.remove(edited.place_of(key));
  }
}

Result<std::vector<std::string>> files_of(Project& project, const StateRef& state) {
  Session session(project);
  const Result<EditedState> edited = find_edited(session, {state.definition, state.state, {}, state.machine});
  if (!edited) {
    return edited.error();
  }
  std::vector<std::string> files;
  for (const Layer& layer : edited->layers) {
    if (std::find(files.begin(), files.end(), layer.place.file) == files.end()) {
      files.push_back(layer.place.file);
    }
  }
  return files;
}

}  // namespace stance::edit
