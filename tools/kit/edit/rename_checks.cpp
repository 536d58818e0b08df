#include "kit/edit/rename_checks.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/tables.hpp"
#include "core/text.hpp"
#include "core/unicode.hpp"
#include "model/definition.hpp"

namespace stance::edit {
namespace {

using project::Occurrence;
using project::Symbol;
using project::SymbolKind;

/// Not in a comment, a note or the words of a log, and not a key of the format.
bool may_be_a_name(const syntax::Document& document, std::uint32_t offset) {
  const JsonPath path = path_at(document.root, offset);
  const Json& value = *find_at(document.root, path);
  if (offset < begin_of(value)) {
    return has_key(path, 2, maps_of_names) || has_key(path, 3, "events rows");
  }
  const std::string_view before = core::text_at(value.where).substr(0, offset - begin_of(value));
  const bool is_in_hole =
      before.find_last_of("{}") != std::string_view::npos && before[before.find_last_of("{}")] == '{';
  return value.kind == Json::Kind::string && !has_key(path, 1, "note $schema") &&
         (is_in_hole || !has_key(path, 1, "log"));
}

using Known = std::set<std::pair<std::string_view, Range>>;

Known known_places(Project& project) {
  Known known;
  for (const Symbol& each : project.symbols()) {
    for (const Occurrence& place : each.occurrences) {
      known.emplace(place.path, place.range);
    }
  }
  return known;
}

std::optional<std::uint32_t> find_unknown_use(Project& project, const std::string& path, const std::string& name,
                                              const Known& known) {
  const std::shared_ptr<const core::Source> source = project.source(path);
  const auto document = project.document(path);
  const std::string_view text = source != nullptr ? std::string_view(source->text()) : "";
  for (std::size_t at = 0; at < text.size();) {
    const auto begin = static_cast<std::uint32_t>(at);
    const auto end = static_cast<std::uint32_t>(core::end_of_name(text, at));
    at = end > begin ? end : at + (text[at] == '\\' ? 2 : core::first_code_point(text.substr(at)).size);
    if (text.substr(begin, end - begin) != name) {
      continue;
    }
    const auto past = known.upper_bound({path, {begin, ~std::uint32_t{0}}});
    const bool is_known = past != known.begin() && std::prev(past)->first == path && std::prev(past)->second.end >= end;
    if (!is_known && (!document || may_be_a_name(**document, begin))) {
      return begin;
    }
  }
  return std::nullopt;
}

using Spot = std::pair<std::string_view, std::uint32_t>;

struct Meant {
  const Symbol* symbol = nullptr;
  const Occurrence* place = nullptr;
};

/// By the places that they have after `change`. A name that params make begins where a param's own name does not.
std::map<Spot, Meant> meanings_by_place(const std::vector<Symbol>& symbols, const Change& change) {
  const Change back = inverse(change);
  std::map<std::string_view, std::size_t> changed;
  for (const FileChange& file : change.files) {
    changed.emplace(file.path, changed.size());
  }
  std::map<Spot, Meant> meanings;
  for (const Symbol& symbol : symbols) {
    for (const Occurrence& each : symbol.occurrences) {
      Spot spot{each.path, each.range.begin};
      if (const auto index = changed.find(each.path); index != changed.end()) {
        const FileChange& file = change.files[index->second];
        const auto passed = static_cast<std::size_t>(
            std::partition_point(file.edits.begin(), file.edits.end(),
                                 [&](const TextEdit& edit) { return edit.range.end <= spot.second; }) -
            file.edits.begin());
        spot.first = file.final_path();
        spot.second +=
            passed == 0 ? 0 : back.files[index->second].edits[passed - 1].range.end - file.edits[passed - 1].range.end;
      }
      if (each.form != Occurrence::Form::implied) {
        meanings[spot] = {&symbol, &each};
      }
    }
  }
  return meanings;
}

std::string in_words(const Symbol& symbol) {
  return std::string(project::describe(symbol.kind)) + (symbol.owner.empty() ? "" : " of " + core::quote(symbol.owner));
}

bool is_allowance(Project& project, const Occurrence& each) {
  const std::optional<Place> place = place_at(project, each.path, each.range.begin);
  return place && (has_key(place->path, 1, "allow") || has_key(place->path, 2, "allow"));
}

std::string line_in_words(Project& project, const std::string& path, std::uint32_t offset) {
  return "line " + std::to_string(project.source(path)->position(offset).line) + " of " +
         core::quote(path.substr(path.rfind('/') + 1));
}

bool lies_between(std::string_view name, std::string_view one, std::string_view other) {
  return std::min(one, other) < name && name < std::max(one, other);
}

}  // namespace

Result<> check_no_use_is_unknown(Project& project, const Symbol& symbol) {
  std::map<std::string, Diagnostic> doubtful;  // Each with an error that it depends on.
  const std::vector<Diagnostic> errors = project.errors();
  for (const Diagnostic& error : errors) {
    doubtful.try_emplace(error.file, error);
  }
  for (const auto& [file, error] : std::map(doubtful)) {
    for (const std::string& dependent : project.dependents(file)) {
      doubtful.try_emplace(dependent, error);
    }
  }
  if (symbol.kind == SymbolKind::local || symbol.kind == SymbolKind::parameter) {
    std::erase_if(doubtful, [&](const auto& each) { return each.first != symbol.occurrences.front().path; });
  }
  const Known known = doubtful.empty() ? Known() : known_places(project);
  for (const auto& [file, cause] : doubtful) {
    const bool is_text_of_ours = project.role_of(file) != project::FileRole::manifest;
    if (const auto begin = is_text_of_ours ? find_unknown_use(project, file, symbol.name, known) : std::nullopt) {
      Error error =
          error_at(project, file, {*begin, *begin + static_cast<std::uint32_t>(symbol.name.size())}, "cannot-rename",
                   "this may be the same " + core::quote(symbol.name) + ", but an error keeps that from being known",
                   "fix the error first");
      error.diagnostics.push_back(cause);
      return error;
    }
  }
  return {};
}

Result<> check_meanings_kept(Session& session, const Change& change, const std::string& new_name) {
  const std::map<Spot, Meant> before = meanings_by_place(session.before().symbols(), change);
  const std::map<Spot, Meant> after = meanings_by_place(session.now().symbols(), {});
  const auto refuse = [](Project& project, const Occurrence& at, std::string message) {
    return error_at(project, at.path, at.range, "name-clash", std::move(message), "choose another name");
  };
  std::map<const Symbol*, const Symbol*> becomes;
  std::map<const Symbol*, Meant> was;
  for (const auto& [spot, old] : before) {
    const auto found = after.find(spot);
    if (found == after.end() && is_allowance(session.before(), *old.place)) {
      continue;
    }
    const Symbol* const now = found != after.end() ? found->second.symbol : nullptr;
    const Meant first = was.try_emplace(now, old).first->second;
    if (now != nullptr && first.symbol != old.symbol) {
      const Meant& other = old.symbol->name == new_name ? old : first;
      return refuse(session.before(), *other.place,
                    core::quote(other.symbol->name) + " is " + in_words(*other.symbol) +
                        " already, and the two would become one");
    }
    if (now == nullptr || becomes.try_emplace(old.symbol, now).first->second != now ||
        now->is_in_cpp != old.symbol->is_in_cpp) {
      return refuse(
          session.before(), *old.place,
          "after this change, this would have another meaning" + (now != nullptr ? ": " + in_words(*now) : ""));
    }
  }
  // A rename may fix an error, by giving a declaration the name that its uses have.
  const bool has_fixed = session.now().errors().size() < session.before().errors().size();
  for (const auto& [spot, now] : after) {
    if (!has_fixed && !before.contains(spot) && !is_allowance(session.now(), *now.place)) {
      return refuse(session.now(), *now.place,
                    "after this change, this would have another meaning: " + in_words(*now.symbol));
    }
  }
  return {};
}

std::vector<std::string> notes_on_unchecked_text(Project& project, const Symbol& symbol) {
  std::set<std::string> files;
  for (const Occurrence& each : symbol.occurrences) {
    files.insert(each.path);
  }
  const auto is_related = [&](const std::string& path) { return files.contains(path); };
  std::optional<Known> known;
  std::vector<std::string> notes;
  for (const std::string& path : project.files()) {
    const std::shared_ptr<const core::Source> source = project.source(path);
    if (source == nullptr || source->text().find(symbol.name) == std::string::npos) {
      continue;
    }
    const project::FileRole role = project.role_of(path);
    const bool restores =
        role == project::FileRole::scenario && source->text().find("\"restore\"") != std::string::npos;
    const std::vector<std::string> readers =
        role == project::FileRole::part ? project.dependents(path) : std::vector<std::string>();
    const bool may_have_it = role == project::FileRole::part || symbol.kind == SymbolKind::member;
    if (!restores && !(may_have_it && is_related(path)) && std::none_of(readers.begin(), readers.end(), is_related)) {
      continue;
    }
    if (!known) {
      known = known_places(project);
    }
    if (const auto offset = find_unknown_use(project, path, symbol.name, *known)) {
      notes.push_back(core::quote(symbol.name) + " also appears on " + line_in_words(project, path, *offset) +
                      ", where nothing is known to mean it; that stays as it is");
    }
  }
  return notes;
}

std::vector<std::string> notes_on_order(Project& project, const Symbol& symbol, const std::string& new_name) {
  if (symbol.kind == SymbolKind::machine) {
    for (const auto& machine : project.machines()) {
      if (lies_between(machine->name, symbol.name, new_name)) {
        return {"machines that load only because others name them take their turns in the order of their names, and " +
                core::quote(new_name) + " sorts on the other side of " + core::quote(machine->name)};
      }
    }
  }
  for (const Occurrence& each : symbol.occurrences) {
    const std::optional<Place> place = place_at(project, each.path, each.range.begin);
    if (!place || !has_key(place->path, 2, "with") || each.range.begin >= begin_of(*value_at(project, *place))) {
      continue;
    }
    const auto draws = [](const Json& value) {
      return value.string().find("random") != std::string_view::npos ||
             value.string().find("chance") != std::string_view::npos;
    };
    const auto is_passed = [&](const syntax::JsonMember& other) {
      return lies_between(other.key, symbol.name, new_name) && draws(other.value);
    };
    if (draws(*value_at(project, *place)) &&
        core::find_where(value_at(project, parent_of(*place))->members(), is_passed) != nullptr) {
      return {"a \"with\" evaluates its values in the order of their names, so the one on " +
              line_in_words(project, each.path, each.range.begin) + " now draws its random numbers in another order"};
    }
  }
  return {};
}

}  // namespace stance::edit
