#include "kit/project/discovery.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <iterator>
#include <map>
#include <set>
#include <system_error>
#include <utility>

#include "core/files.hpp"
#include "kit/scenario/scenario.hpp"
#include "syntax/json.hpp"

namespace stance::project {
namespace {

namespace fs = std::filesystem;
using syntax::Json;

/// Links to folders are not followed, so there is no loop.
void add_json_files(const fs::path& folder, std::vector<std::string>& files, std::vector<Error>& errors) {
  std::error_code failure;
  for (fs::directory_iterator entry(folder, failure); !failure && entry != fs::directory_iterator();
       entry.increment(failure)) {
    std::error_code ignored;
    if (is_hidden_name(core::from_native(entry->path().filename()))) {
      continue;
    }
    if (fs::is_directory(entry->symlink_status(ignored))) {
      add_json_files(entry->path(), files, errors);
    } else if (is_json_name(core::from_native(entry->path()))) {
      files.push_back(core::normal_path(core::from_native(entry->path())));
    }
  }
  if (failure) {
    errors.push_back(core::file_error(core::from_native(folder), "unreadable-file",
                                      "this folder cannot be read: " + failure.message()));
  }
}

/// A file of ours with a slip in it must not pass for a foreign one, so any key of ours is enough.
FileKind kind_of(const syntax::Document& document) {
  static constexpr std::array own_keys = {"entities", "steps",    "entity",    "constants",       "vars",
                                          "computed", "events",   "uses",      "invariants",      "global",
                                          "initial",  "states",   "regions",   "extends",         "tables",
                                          "actions",  "sequence", "counts_as", "always_reachable"};
  static constexpr std::array plain_keys = {"$schema", "format", "name", "note", "enums"};
  const Json& root = document.root;
  if (root.kind != Json::Kind::object) {
    return FileKind::foreign;
  }
  if (scenario::is_scenario(document)) {
    return FileKind::scenario;
  }
  if (root.find("stance_types") != nullptr) {
    return FileKind::manifest;
  }
  const bool all_plain =
      std::all_of(root.members().begin(), root.members().end(), [](const syntax::JsonMember& member) {
        return std::find(plain_keys.begin(), plain_keys.end(), member.key) != plain_keys.end();
      });
  const auto has = [&](const char* key) { return root.find(key) != nullptr; };
  return all_plain || std::any_of(own_keys.begin(), own_keys.end(), has) ? FileKind::definition : FileKind::foreign;
}

void note_file(const std::string& from, const Json* written, std::vector<std::string>& files) {
  if (written != nullptr && written->kind == Json::Kind::string) {
    files.push_back(identity_of(core::path_beside(from, written->string())));
  }
}

void note_includes(const std::string& path, const Json& value, FileSummary& summary) {
  note_file(path, value.find("include"), summary.includes);
  if (const Json* tables = value.find("tables")) {
    for (const syntax::JsonMember& table : tables->members()) {
      note_file(path, table.value.find("rows"), summary.rows);
    }
  }
  for (const Json& item : value.items()) {
    note_includes(path, item, summary);
  }
  for (const syntax::JsonMember& member : value.members()) {
    note_includes(path, member.value, summary);
  }
}

void note_step_files(const std::string& path, const Json& steps, FileSummary& summary) {
  for (const Json& step : steps.items()) {
    if (const Json* repeated = step.find("steps")) {
      note_step_files(path, *repeated, summary);
    }
    for (const char* key : {"reload", "save", "restore"}) {
      const Json* named = step.find(key);
      for (const Json& file : named != nullptr ? named->one_or_many() : std::span<const Json>()) {
        note_file(path, &file, summary.used_by_steps);
      }
    }
  }
}

FoundFile look_at(const std::string& path) {
  Result<std::string> bytes = core::read_file(path);
  const auto document = bytes ? syntax::parse_json(std::move(*bytes), path) : bytes.error();
  return {path, document ? summarise(path, **document) : FileSummary{.identity = identity_of(path)}, document.error()};
}

class FileSorter {
 public:
  explicit FileSorter(std::vector<std::vector<FoundFile>> arguments) : arguments_(std::move(arguments)) {
    for (const std::vector<FoundFile>& files : arguments_) {
      for (const FoundFile& file : files) {
        const FileSummary& summary = file.summary;
        for (const std::vector<std::string>* parts : {&summary.includes, &summary.rows}) {
          for (const std::string& part : *parts) {
            includes_[summary.identity].push_back(part);
          }
        }
        loaded_.insert(summary.loads.begin(), summary.loads.end());
        used_by_steps_.insert(summary.used_by_steps.begin(), summary.used_by_steps.end());
      }
    }
  }

  FoundFiles finish() && {
    find_parts();
    for (std::vector<FoundFile>& files : arguments_) {
      std::vector<FoundFile> definitions;
      for (FoundFile& file : files) {
        // What is listed once counts as a part too, so that no file is listed twice.
        if (!parts_.insert(file.summary.identity).second &&
            !(file.summary.kind == FileKind::broken && files.size() == 1)) {
          continue;
        }
        switch (file.summary.kind) {
          case FileKind::broken: found_.errors.push_back(std::move(file.error)); break;
          case FileKind::definition: definitions.push_back(std::move(file)); break;
          case FileKind::scenario: found_.scenarios.push_back(file.path); break;
          case FileKind::manifest:
          case FileKind::foreign: break;
        }
      }
      add_worlds(definitions);
    }
    return std::move(found_);
  }

 private:
  /// Whether `from` includes `wanted`, by any way.
  bool leads_to(const std::string& from, const std::string& wanted, std::set<std::string>& seen) const {
    const auto found = includes_.find(from);
    return found != includes_.end() && seen.insert(from).second &&
           std::any_of(found->second.begin(), found->second.end(),
                       [&](const std::string& next) { return next == wanted || leads_to(next, wanted, seen); });
  }

  /// Files that include each other in a ring are not parts for that alone, or nothing would report the ring.
  void find_parts() {
    for (const auto& [includer, included] : includes_) {
      for (const std::string& part : included) {
        if (std::set<std::string> seen; part != includer && !leads_to(part, includer, seen)) {
          parts_.insert(part);
        }
      }
    }
    // A file that is only reloaded is another version of some machine, and would clash with it.
    std::set_difference(used_by_steps_.begin(), used_by_steps_.end(), loaded_.begin(), loaded_.end(),
                        std::inserter(parts_, parts_.end()));
  }

  /// Machines of one name in different folders belong to different games, so then each folder is a world.
  void add_worlds(const std::vector<FoundFile>& definitions) {
    std::map<fs::path, std::vector<std::string>> by_folder;
    std::map<std::string, fs::path> folder_of_name;
    std::vector<std::string> all;
    bool apart = false;
    for (const FoundFile& file : definitions) {
      const fs::path folder = core::to_native(file.path).parent_path();
      apart = folder_of_name.try_emplace(file.summary.machine_name, folder).first->second != folder || apart;
      by_folder[folder].push_back(file.path);
      all.push_back(file.path);
    }
    if (apart) {
      for (auto& entry : by_folder) {
        found_.definitions.push_back(std::move(entry.second));
      }
    } else if (!all.empty()) {
      found_.definitions.push_back(std::move(all));
    }
  }

  FoundFiles found_;
  std::vector<std::vector<FoundFile>> arguments_;
  // All by identity_of().
  std::map<std::string, std::vector<std::string>> includes_;
  std::set<std::string> used_by_steps_;
  std::set<std::string> loaded_;
  std::set<std::string> parts_;
};

}  // namespace

std::string identity_of(const std::string& path) {
  std::error_code failure;
  const fs::path canonical = fs::weakly_canonical(core::to_native(path), failure);
  return failure ? core::normal_path(path) : core::from_native(canonical);
}

bool is_json_name(const std::string& path) {
  std::string extension = core::from_native(core::to_native(path).extension());
  std::transform(extension.begin(), extension.end(), extension.begin(), [](char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  });
  return extension == ".json";
}

bool is_hidden_name(const std::string& name) { return name.starts_with('.') || name == "node_modules"; }

std::vector<std::string> find_json_files(const std::string& folder, std::vector<Error>& errors) {
  std::vector<std::string> files;
  add_json_files(core::to_native(folder), files, errors);
  std::sort(files.begin(), files.end());
  return files;
}

FileSummary summarise(const std::string& path, const syntax::Document& document) {
  const Json& root = document.root;
  const Json* name = root.find("name");
  const Json* entity = root.find("entity");
  FileSummary summary{kind_of(document), identity_of(path),
                      name != nullptr ? std::string(name->string()) : core::stem_of(path),
                      std::string(entity != nullptr ? entity->string() : "")};
  note_includes(path, root, summary);
  if (const Json* steps = summary.kind == FileKind::scenario ? root.find("steps") : nullptr) {
    for (const Json& machine : root.find("machines")->items()) {
      note_file(path, &machine, summary.loads);
    }
    note_step_files(path, *steps, summary);
  }
  return summary;
}

FoundFiles sort_files(std::vector<std::vector<FoundFile>> arguments) {
  return FileSorter(std::move(arguments)).finish();
}

FoundFiles find_files(const std::vector<std::string>& paths) {
  std::vector<Error> errors;
  std::vector<std::vector<FoundFile>> arguments;
  for (const std::string& path : paths) {
    std::vector<FoundFile>& files = arguments.emplace_back();
    if (std::error_code ignored; fs::is_directory(core::to_native(path), ignored)) {
      for (const std::string& found : find_json_files(path, errors)) {
        files.push_back(look_at(found));
      }
    } else if (FileKind& kind = files.emplace_back(look_at(path)).summary.kind;
               kind == FileKind::foreign || kind == FileKind::manifest) {
      kind = FileKind::definition;
    }
  }
  FoundFiles found = sort_files(std::move(arguments));
  found.errors.insert(found.errors.begin(), errors.begin(), errors.end());
  return found;
}

}  // namespace stance::project
