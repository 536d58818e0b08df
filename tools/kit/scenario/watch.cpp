#include "kit/scenario/watch.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "core/files.hpp"
#include "core/text.hpp"
#include "model/definition.hpp"
#include "syntax/json_writer.hpp"
#include "world/host.hpp"

namespace stance::scenario {
namespace {

using syntax::Json;

/// A machine's first definition is in `machines`, and any others are in `reload` steps.
class InnerDefinitions {
 public:
  explicit InnerDefinitions(const syntax::Document& scenario) : stem_(core::stem_of(scenario.source->path())) {
    add(scenario.root.find("machines"), false);
    add_reloads(scenario.root);
  }

  /// Its counterpart in another version of the file. Null if that has none.
  const Json* find_in(const InnerDefinitions& other, const model::Definition& definition) const {
    for (const bool is_reload : {false, true}) {
      const auto ours = of(definition.name, is_reload);
      const auto theirs = other.of(definition.name, is_reload);
      for (std::size_t place = 0; place < std::min(ours.size(), theirs.size()); ++place) {
        if (ours[place]->where.offset == definition.written.where.offset) {
          return theirs[place];
        }
      }
    }
    return nullptr;
  }

 private:
  std::span<const Json* const> of(const std::string& name, bool is_reload) const {
    const auto found = by_name_.find({name, is_reload});
    return found != by_name_.end() ? std::span(found->second) : std::span<const Json* const>();
  }

  void add(const Json* machines, bool is_reload) {
    for (const Json& each : machines != nullptr ? machines->one_or_many() : std::span<const Json>()) {
      if (each.kind == Json::Kind::object) {
        const Json* const name = each.find("name");
        by_name_[{name != nullptr ? std::string(name->string()) : stem_, is_reload}].push_back(&each);
      }
    }
  }

  void add_reloads(const Json& holder) {
    const Json* const steps = holder.find("steps");
    for (const Json& step : steps != nullptr ? steps->items() : std::span<const Json>()) {
      add(step.find("reload"), true);
      add_reloads(step);
    }
  }

  std::string stem_;
  std::map<std::pair<std::string, bool>, std::vector<const Json*>> by_name_;
};

/// Apart from layout and notes, and from the values of `after` that are in `taken`.
bool means_the_same(const Json& before, const Json& after, const std::set<const Json*>& taken);

std::set<std::string> keys_that_differ(const Json& before, const Json& after, const std::set<const Json*>& taken) {
  std::set<std::string> keys;
  for (const Json* const side : {&before, &after}) {
    for (const syntax::JsonMember& member : side->members()) {
      const Json* const other = (side == &before ? after : before).find(member.key);
      if (!core::is_among(member.key, "note $schema format") &&
          (other == nullptr || (side == &before && !means_the_same(member.value, *other, taken)))) {
        keys.insert(member.key);
      }
    }
  }
  return keys;
}

bool means_the_same(const Json& before, const Json& after, const std::set<const Json*>& taken) {
  if (taken.contains(&after) || before.kind != after.kind) {
    return taken.contains(&after);
  }
  if (before.kind == Json::Kind::array) {
    return std::equal(before.items().begin(), before.items().end(), after.items().begin(), after.items().end(),
                      [&](const Json& one, const Json& other) { return means_the_same(one, other, taken); });
  }
  return before.kind == Json::Kind::object
             ? keys_that_differ(before, after, taken).empty()
             : syntax::JsonWriter().value(before).take() == syntax::JsonWriter().value(after).take();
}

/// One that has only moved counts too, so that its faults keep pointing at the right line.
bool is_edited_or_moved(core::Location before, core::Location after) {
  const core::Position old_place = core::position_of(before);
  const core::Position new_place = core::position_of(after);
  return old_place.line != new_place.line || old_place.column != new_place.column ||
         core::text_at(before) != core::text_at(after);
}

}  // namespace

ScenarioWatch::ScenarioWatch(World& world, const Scenario& scenario, WatchOptions options)
    : world_(world),
      scenario_(scenario),
      files_(world, options,
             {scenario.lone_definition ? nullptr : scenario.document->source,
              [this](const model::ReadFile& read) { return read_again(read); }}) {}

Result<snapshot::Holder::Version> ScenarioWatch::read_again(const model::ReadFile& read) {
  const Result<Scenario> saved = read_file(scenario_.path, read);
  if (!saved || !saved->errors.empty()) {
    return saved ? all_errors(*saved) : saved.error();
  }
  if (saved->lone_definition) {
    return core::file_error(scenario_.path, "missing-key", "this scenario has lost its key 'machines'");
  }
  const InnerDefinitions present(*saved->document);
  std::map<const syntax::Document*, InnerDefinitions> earlier;
  snapshot::Holder::Version version{saved->document->source};
  std::set<const Json*> taken;
  for (const auto& machine : host::library_of(world_).machines) {
    const model::Definition& running = *machine->definition;
    if (running.has_own_file || running.path != scenario_.path) {
      continue;
    }
    const syntax::Document& document = *running.documents.front();
    if (const Json* const value = earlier.try_emplace(&document, document).first->second.find_in(present, running)) {
      taken.insert(value);
      if (is_edited_or_moved(running.written.where, value->where)) {
        version.edited.emplace(machine->name,
                               model::Origin{.path = scenario_.path, .document = saved->document, .value = value});
      }
    }
  }
  std::vector<std::string> keys;
  for (const std::string& key : keys_that_differ(scenario_.document->root, saved->document->root, taken)) {
    keys.push_back(core::quote(key));
  }
  not_taken_ = core::join_words(keys, "and");
  return version;
}

}  // namespace stance::scenario
