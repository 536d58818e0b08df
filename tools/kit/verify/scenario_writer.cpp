#include "kit/verify/scenario_writer.hpp"

#include <filesystem>
#include <utility>

#include "core/files.hpp"
#include "core/text.hpp"
#include "kit/scenario/output_files.hpp"
#include "model/definition.hpp"
#include "syntax/json_writer.hpp"

namespace stance::verify {
namespace {

using syntax::JsonWriter;

std::string path_from(const std::string& folder, const std::string& path) {
  std::error_code ignored;
  const auto whole = [&](const std::string& text) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(core::to_native(text), ignored), ignored);
  };
  // The file itself may be a link, whose name is the machine's and whose folder has its includes.
  const std::filesystem::path file = core::to_native(path);
  const std::filesystem::path target = whole(core::from_native(file.parent_path() / ".")) / file.filename();
  const std::filesystem::path relative = target.lexically_normal().lexically_relative(whole(folder));
  return core::from_native(relative.empty() ? target : relative);
}

void write_invariants(JsonWriter& json, const std::vector<std::string>& texts) {
  json.key("invariants").begin_array();
  for (const std::string& text : texts) {
    json.raw(text);
  }
  json.end();
}

void write_definition(JsonWriter& json, const model::Machine& machine, const std::vector<std::string>& invariants) {
  json.begin_object().member(
      "note", std::string(scenario::counterexample_note) + "verify found needs this copy of the definition.");
  if (core::is_name(machine.name)) {
    json.member("name", machine.name);
  }
  for (const syntax::JsonMember& member : machine.definition->expanded.members()) {
    if (member.key != "name" && member.key != "note" && member.key != "invariants" && member.key != "$schema") {
      json.member(member.key, member.value);
    }
  }
  write_invariants(json, invariants);
  json.end();
}

/// Its path will do, unless it has no file or must lose an invariant.
void write_machine(JsonWriter& json, const model::Machine& machine, const std::vector<std::string>& invariants,
                   const Destination& to, std::vector<ScenarioFile>& files) {
  if (machine.definition->has_own_file && invariants.size() == machine.invariants.size()) {
    json.value(path_from(to.folder, machine.definition->path));
  } else if (core::is_name(machine.name)) {
    write_definition(json, machine, invariants);
  } else {  // Only a file's stem can give it such a name.
    JsonWriter own(JsonWriter::Layout::indented);
    write_definition(own, machine, invariants);
    files.push_back({to.stem + "/" + machine.name + ".json", own.take() + "\n"});
    json.value(files.back().path);
  }
}

/// Each item on a line of its own.
void write_items(JsonWriter& json, const syntax::Json& array) {
  for (const syntax::Json& item : array.items()) {
    json.raw(JsonWriter().value(item).take());
  }
}

void write_goals(JsonWriter& json, const scenario::Scenario& scenario) {
  for (const char* key : {"always_reachable", "inputs"}) {
    if (const syntax::Json* array = scenario.lone_definition ? nullptr : scenario.document->root.find(key)) {
      write_items(json.key(key).begin_array(), *array);
      json.end();
    }
  }
}

void write_entities(JsonWriter& json, const Subject& subject) {
  json.key("entities").begin_array();
  if (subject.scenario().lone_definition) {
    const std::string& machine = subject.host().engine.library.machines.front()->name;
    json.begin_object(JsonWriter::Layout::compact).member("machine", machine).end();
  } else if (const syntax::Json* entities = subject.scenario().document->root.find("entities")) {
    write_items(json, *entities);
  }
  json.end();
}

/// The JSON of those of a machine, or with no_index of the scenario.
std::vector<std::string> kept_invariants(const Subject& subject, const std::vector<bool>& left_out,
                                         model::MachineIndex machine) {
  std::vector<std::string> kept;
  for (std::size_t index = 0; index < left_out.size(); ++index) {
    const Subject::Invariant& invariant = subject.invariants()[index];
    if (invariant.machine == machine && !left_out[index]) {
      kept.push_back(JsonWriter().value(invariant.condition->text).take());
    }
  }
  return kept;
}

}  // namespace

void ScenarioWriter::add_input(const scenario::Step& input) {
  flush_ticks();
  steps_.push_back(JsonWriter().value(*input.json).take());
}

void ScenarioWriter::add_task_end(const Subject::TaskEnd& end) {
  flush_ticks();
  const runtime::Pool& pool = end.row.pool();
  JsonWriter json;
  json.begin_object().member("finish", end.task.function->name).member("of", pool.engine->name_of(end.row));
  if (host::running_tasks(end.row).size() > 1) {
    json.member("in", "global." + model::path_of(*pool.machine, end.task.state));
  }
  steps_.push_back(json.member("ok", end.succeeds).end().take());
}

void ScenarioWriter::add_draw(const std::string& entity, const std::string& outcome) {
  std::string& outcomes = draws_[entity];
  outcomes += (outcomes.empty() ? "" : ",") + outcome;
}

void ScenarioWriter::flush_draws() {
  if (draws_.empty()) {
    return;
  }
  flush_ticks();
  JsonWriter json;
  json.begin_object().key("draw").begin_object();
  for (const auto& [entity, outcomes] : std::exchange(draws_, {})) {
    json.key(entity).raw("[" + outcomes + "]");
  }
  steps_.push_back(json.end().end().take());
}

void ScenarioWriter::end_tick() {
  flush_draws();
  ++ticks_;
}

std::vector<ScenarioFile> ScenarioWriter::write(const Subject& subject, const std::vector<bool>& left_out,
                                                const std::string& note, const Destination& to) {
  flush_ticks();
  std::vector<ScenarioFile> files = {{to.stem + ".json", {}}};
  JsonWriter json(JsonWriter::Layout::indented);
  json.begin_object().member("note", note);
  if (!subject.manifest().empty()) {
    json.member("types", path_from(to.folder, subject.manifest()));
  }
  json.key("machines").begin_array();
  for (const auto& pool : subject.host().engine.pools) {
    write_machine(json, *pool->machine, kept_invariants(subject, left_out, pool->index), to, files);
  }
  json.end();
  write_entities(json, subject);
  json.member("dt", subject.scenario().dt);
  write_invariants(json, kept_invariants(subject, left_out, model::no_index));
  if (keeps_goals_) {
    write_goals(json, subject.scenario());
  }
  json.key("steps").begin_array();
  for (const std::string& step : steps_) {
    json.raw(step);
  }
  files.front().text = json.end().end().take() + "\n";
  return files;
}

void ScenarioWriter::flush_ticks() {
  if (ticks_ > 0) {
    steps_.push_back(JsonWriter().begin_object().member("tick", std::exchange(ticks_, 0)).end().take());
  }
}

}  // namespace stance::verify
