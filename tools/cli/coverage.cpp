#include "cli/coverage.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "cli/trace.hpp"
#include "core/text.hpp"
#include "kit/inspection/inspection.hpp"
#include "kit/project/discovery.hpp"
#include "model/definition.hpp"
#include "model/listener.hpp"

namespace stance::cli {

/// A state that a variant patches has the place of the patch. This finds where it was first written.
class FirstPlaces final : public model::Listener {
 public:
  explicit FirstPlaces(const model::Definition& definition) {
    if (definition.ways.empty()) {
      return;
    }
    std::map<std::string, const std::string*> texts;
    for (const auto& document : definition.documents) {
      texts.emplace(document->source->path(), &document->source->text());
    }
    model::DocumentCache documents(
        [&](const std::string& path) { return texts.contains(path) ? *texts.at(path) : std::string(); }, this);
    core::Report none;
    again_ = model::read_definition(
        {.path = definition.path, .document = definition.documents.front(), .value = &definition.written}, documents,
        none);
  }

  /// `key` is with its quotes.
  core::Location of(core::Location key) const {
    const auto found = bases_.find({key.source->path(), key.offset});
    return found != bases_.end() ? found->second : key;
  }

  void merge(const syntax::Written& base, const syntax::Written& patch) override {
    if (base.where.source != nullptr && patch.where.source != nullptr) {
      bases_[{patch.where.source->path(), patch.where.offset - 1}] = of({base.where.source, base.where.offset - 1});
    }
  }

  void follow(const syntax::Written& /*written*/, const std::string& /*path*/) override {}
  void put_param(const syntax::Snippet& /*string*/, std::size_t /*begin*/, std::size_t /*end*/, std::size_t /*size*/,
                 const syntax::JsonMember& /*param*/) override {}
  void mention(const model::Library& /*library*/, const model::Mention& /*mention*/) override {}
  void expression(model::Linker& /*linker*/, const model::Scope& /*scope*/, const syntax::Written& /*whole*/) override {
  }
  void term(model::Linker& /*linker*/, const model::Scope& /*scope*/, const syntax::Written& /*part*/,
            model::Type /*type*/) override {}
  void finish(model::Linker& /*linker*/, std::uint32_t /*first*/) override {}

 private:
  std::shared_ptr<const model::Definition> again_;  ///< What the Locations point into.
  std::map<std::pair<std::string, std::uint32_t>, core::Location> bases_;
};

namespace {

using NamePlaces = std::map<std::pair<const core::Source*, std::uint32_t>, core::Location>;

/// From the place of each named step to that of its name, which a patch leaves where it was.
void find_step_names(const syntax::Json& json, NamePlaces& names) {
  for (const syntax::Json& item : json.items()) {
    if (const syntax::Json* const name = item.find("name")) {
      names.emplace(std::pair(item.where.source, item.where.offset), name->where);
    }
    find_step_names(item, names);
  }
  for (const syntax::JsonMember& member : json.members()) {
    find_step_names(member.value, names);
  }
}

}  // namespace

/// Finds the item of each state and transition of one machine.
class Coverage::Counter {
 public:
  Counter(Coverage& coverage, const model::Machine& machine)
      : coverage_(coverage), machine_(machine), first_places_(*machine.definition) {
    const model::Definition& definition = *machine.definition;
    find_step_names(definition.expanded, step_names_);
    const core::Location whole = definition.written.where;
    own_ = key_of(*whole.source) +
           (definition.has_own_file ? "" : "\n" + machine.name + "\n" + std::to_string(whole.offset));
    Text& text = coverage_.texts_[own_];
    text.title = core::printable(machine.name);
    text.is_machine = true;
  }

  Use count() {
    Use use{&machine_, {}, std::vector<Item*>(machine_.states.size()), std::vector<Item*>(machine_.transitions.size())};
    for (model::StateIndex index = 0; index < machine_.states.size(); ++index) {
      const model::State& state = machine_.states[index];
      const std::string path = model::path_of(machine_, index);
      use.states_by_path.emplace(path, index);
      if (index != model::root) {
        use.states[index] = &add(place_of(index), shown_at(index), true, "never entered: " + path);
      }
      for (std::size_t rank = 0; rank < state.transitions.size(); ++rank) {
        if (const model::TransitionIndex each = state.transitions[rank]; !inspection::is_needless(machine_, each)) {
          const model::Transition& transition = machine_.transitions[each];
          use.transitions[each] =
              &add(place_of(transition), is_implied(transition) ? shown_at(index) : transition.where, false,
                   "never taken: " + describe_transition(machine_, index, rank));
        }
      }
    }
    return use;
  }

 private:
  /// The hash keeps a file that changes between two scenarios from being taken for the same.
  const std::string& key_of(const core::Source& source) {
    std::string& key = keys_[source.path()];
    if (key.empty()) {
      key = project::identity_of(source.path()) + "\n" + std::to_string(std::hash<std::string>()(source.text()));
    }
    return key;
  }

  /// By a step, and not by a key of its own.
  static bool is_implied(const model::Transition& transition) {
    return transition.shorthand == model::Shorthand::done || transition.shorthand == model::Shorthand::at_once;
  }

  core::Location first_written(model::StateIndex index) const {
    const core::Location where = machine_.states[index].where;
    const auto named = step_names_.find({where.source, where.offset});
    return first_places_.of(named != step_names_.end() ? named->second : where);
  }

  /// A step is shown where it begins, unless that is only a patch.
  core::Location shown_at(model::StateIndex index) const {
    const core::Location where = machine_.states[index].where;
    const core::Location first = first_written(index);
    return machine_.states[index].is_step && first.source == where.source ? where : first;
  }

  Place place_of(model::StateIndex index) {
    const core::Location where = first_written(index);
    return {key_of(*where.source), where.offset, "state"};
  }

  /// One `skip` stands for a transition from each step, and one `loop` for two.
  Place place_of(const model::Transition& transition) {
    const std::string kind = std::to_string(static_cast<int>(transition.shorthand));
    if (is_implied(transition)) {
      const Place step = place_of(transition.source);
      return {std::get<0>(step), std::get<1>(step), kind};
    }
    const Place step = transition.shorthand == model::Shorthand::skip ? place_of(transition.source) : Place();
    return {key_of(*transition.where.source), transition.where.offset,
            kind + std::get<0>(step) + " " + std::to_string(std::get<1>(step))};
  }

  Item& add(const Place& place, core::Location where, bool is_state, const std::string& words) {
    const bool is_own = where.source->path() == machine_.definition->path;
    const std::string& text = is_own ? own_ : key_of(*where.source);
    Text& holder = coverage_.texts_[text];
    holder.title = holder.title.empty() ? core::printable(where.source->path()) : holder.title;
    holder.users.insert(own_);
    const auto [entry, is_new] = coverage_.items_.try_emplace(place);
    Item& item = entry->second;
    // Its own machine has the best words for it, and knows the order.
    if ((is_new || is_own) && worded_.insert(&item).second) {
      const core::Position position = core::position_of(where);
      item = {text, is_state, core::printable(position.file) + ":" + std::to_string(position.line) + ": " + words,
              ++coverage_.worded_, item.is_reached};
    }
    return item;
  }

  Coverage& coverage_;
  const model::Machine& machine_;
  FirstPlaces first_places_;
  NamePlaces step_names_;
  std::map<std::string, std::string> keys_;  ///< By path.
  std::string own_;
  std::set<const Item*> worded_;
};

void Coverage::include(const model::Library& library) {
  for (const auto& machine : library.machines) {
    use_of(machine);
  }
}

void Coverage::follow(World& world) {
  world_ = &world;
  uses_.clear();
  include(host::library_of(world));
  world.observe(*this, {.logs = LogLevel::off});
}

void Coverage::on_enter(const StateChange& change) {
  const Use& use = use_of(change.entity);
  if (const auto state = use.states_by_path.find(change.state);
      state != use.states_by_path.end() && use.states[state->second] != nullptr) {
    use.states[state->second]->is_reached = true;
  }
}

void Coverage::on_transition(const TransitionRecord& transition) {
  const Use& use = use_of(transition.entity);
  if (const auto source = use.states_by_path.find(transition.source); source != use.states_by_path.end()) {
    const std::vector<model::TransitionIndex>& written = use.machine->states[source->second].transitions;
    if (transition.index < written.size() && use.transitions[written[transition.index]] != nullptr) {
      use.transitions[written[transition.index]]->is_reached = true;
    }
  }
}

const Coverage::Use& Coverage::use_of(const std::shared_ptr<const model::Machine>& machine) {
  const auto found = uses_.find(machine);
  return (found != uses_.end() ? found : uses_.emplace(machine, Counter(*this, *machine).count()).first)->second;
}

const Coverage::Use& Coverage::use_of(Entity entity) {
  return use_of(host::library_of(*world_).machines.at(host::index_of(*world_, world_->machine_of(entity))));
}

const std::string& Coverage::heading_of(const std::string& text) const {
  const Text& file = texts_.at(text);
  return !file.is_machine && file.users.size() == 1 ? *file.users.begin() : text;
}

std::string Coverage::report() const {
  std::map<std::string_view, std::vector<const Item*>> items;
  for (const auto& each : items_) {
    items[heading_of(each.second.text)].push_back(&each.second);
  }
  std::map<std::string_view, std::vector<std::string>> elsewhere;
  for (const auto& [key, text] : texts_) {
    for (const std::string& user : text.users) {
      if (user != heading_of(key)) {
        elsewhere[user].push_back(text.title);
      }
    }
  }
  std::string lines;
  for (const auto& [key, text] : texts_) {
    if (heading_of(key) != key) {
      continue;
    }
    std::vector<const Item*>& own = items[key];
    std::sort(own.begin(), own.end(), [](const Item* one, const Item* other) { return one->order < other->order; });
    const auto share = [&](bool of_states, const char* what) {
      std::size_t reached = 0;
      std::size_t all = 0;
      for (const Item* item : own) {
        all += item->is_state == of_states ? 1 : 0;
        reached += item->is_state == of_states && item->is_reached ? 1 : 0;
      }
      return std::to_string(reached) + " of " + std::to_string(all) + " " + what;
    };
    lines += text.title + ": " + share(true, "states") + ", " + share(false, "transitions");
    lines +=
        elsewhere[key].empty() ? "\n" : " (the rest counts under " + core::join_words(elsewhere[key], "and") + ")\n";
    for (const Item* item : own) {
      lines += item->is_reached ? "" : "  " + item->line + "\n";
    }
  }
  return lines;
}

}  // namespace stance::cli
