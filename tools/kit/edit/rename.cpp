#include "kit/edit/rename.hpp"

#include <algorithm>
#include <map>

#include "core/files.hpp"
#include "core/unicode.hpp"
#include "kit/edit/layers.hpp"
#include "kit/edit/references.hpp"
#include "kit/edit/rename_checks.hpp"
#include "model/common_checks.hpp"

namespace stance::edit {
namespace {

using project::Occurrence;
using project::Symbol;
using project::SymbolKind;
using Edits = std::vector<std::pair<std::string, TextEdit>>;

bool is_ascii(std::string_view text) {
  return std::none_of(text.begin(), text.end(), [](char byte) { return static_cast<unsigned char>(byte) >= 0x80; });
}

std::string with_escapes(std::string_view name) {
  std::string text;
  const auto add_unit = [&](char32_t unit) {
    text += "\\u";
    for (const unsigned shift : {12U, 8U, 4U, 0U}) {
      text += "0123456789abcdef"[(unit >> shift) & 0xFU];
    }
  };
  while (!name.empty()) {
    const core::CodePoint code = core::first_code_point(name);
    name.remove_prefix(code.size);
    if (code.value >= 0x10000) {
      add_unit(0xD800 + ((code.value - 0x10000) >> 10U));
    }
    code.value < 0x80 ? void(text += static_cast<char>(code.value))
                      : add_unit(code.value >= 0x10000 ? 0xDC00 + (code.value & 0x3FFU) : code.value);
  }
  return text;
}

/// Spells a name as each file would: some tools write all that is not ASCII as escapes.
class Speller {
 public:
  Speller(Project& project, std::string name) : project_(project), name_(std::move(name)) {}

  std::pair<std::string, TextEdit> edit(const std::string& path, Range range) {
    const std::string_view text = project_.source(path)->text();
    const auto [entry, is_new] = escapes_.try_emplace(path);
    entry->second = is_new ? text.find("\\u") != std::string_view::npos && is_ascii(text) : entry->second;
    const bool had_escapes = text.substr(range.begin, range.end - range.begin).find("\\u") != std::string_view::npos;
    return {path, {range, entry->second || had_escapes ? with_escapes(name_) : name_}};
  }

 private:
  Project& project_;
  std::string name_;
  std::map<std::string, bool> escapes_;
};

Error cannot_rename(const Symbol& symbol, const std::string& reason, std::string help = {}) {
  return core::refusal("cannot-rename", core::quote(symbol.name) + " cannot be renamed: " + reason, std::move(help));
}

std::string with_stem(const std::string& path, const std::string& stem) {
  const std::size_t begin = path.rfind('/') + 1;
  return path.substr(0, begin) + stem + path.substr(begin + core::stem_of(path).size());
}

/// Gives the file another name before its ending, in each path that leads to it too.
Result<> rename_file(Project& project, const std::string& path, const std::string& stem, Edits& edits,
                     std::map<std::string, std::string>& moves) {
  const std::string target = moves[path] = with_stem(path, stem);
  if (project.source(path) == nullptr) {
    return project.document(path).error();
  }
  if (project.source(target) != nullptr && !core::same_file(path, target)) {
    return core::file_error(target, "name-clash", "there is a file of this name already", "choose another name");
  }
  const Symbol* const file = core::find_where(
      project.symbols(), [&](const Symbol& each) { return each.kind == SymbolKind::file && each.name == path; });
  const std::size_t ending = path.size() - (path.rfind('/') + 1) - core::stem_of(path).size();
  Speller speller(project, stem);
  for (const Occurrence& each : file != nullptr ? std::span(file->occurrences) : std::span<const Occurrence>()) {
    if (each.form == Occurrence::Form::composed) {
      return error_at(project, each.path, each.range, "cannot-rename",
                      "the file would be renamed, and parameters make a part of this path to it");
    }
    const std::string_view text =
        std::string_view(project.source(each.path)->text()).substr(each.range.begin, each.range.end - each.range.begin);
    const std::size_t backslash = text.rfind("\\\\");
    const std::size_t begin = std::max(text.rfind('/') + 1, backslash != std::string_view::npos ? backslash + 2 : 0);
    if (each.form == Occurrence::Form::written) {
      edits.push_back(speller.edit(each.path, {each.range.begin + static_cast<std::uint32_t>(begin),
                                               each.range.end - static_cast<std::uint32_t>(ending)}));
    }
  }
  return {};
}

Result<Change> edits_for(Project& project, const Symbol& symbol, const std::string& new_name) {
  Edits edits;
  std::map<std::string, std::string> moves;
  Speller speller(project, new_name);
  for (const Occurrence& each : symbol.occurrences) {
    const bool names_its_file =
        each.declares && (each.kind == SymbolKind::file ||
                          (each.kind == SymbolKind::machine && core::stem_of(each.path) == symbol.name &&
                           project.role_of(each.path) != project::FileRole::scenario));
    if (const Result<> moved = names_its_file ? rename_file(project, each.path, new_name, edits, moves) : Result<>();
        !moved) {
      return moved.error();
    }
    if (each.form == Occurrence::Form::implied && !names_its_file) {
      return cannot_rename(symbol, "its name is not written", "give it a \"name\"");
    }
    if (each.form == Occurrence::Form::written && each.kind != SymbolKind::file) {
      edits.push_back(speller.edit(each.path, each.range));
      const std::string_view before = std::string_view(project.source(each.path)->text()).substr(0, each.range.begin);
      if (!core::is_name(new_name) && before.substr(0, before.find_last_not_of(' ') + 1).ends_with('(')) {
        for (const std::uint32_t end : {each.range.begin, each.range.end}) {  // As in count('big-ogre').
          edits.emplace_back(each.path, text_edit(end, end, "'"));
        }
      }
    }
  }
  Change change = change_of(project, edits);
  for (const auto& [from, to] : moves) {
    const auto is_it = [&path = from](const FileChange& file) { return file.path == path; };
    const auto edited = std::find_if(change.files.begin(), change.files.end(), is_it);
    (edited != change.files.end() ? *edited
                                  : change.files.emplace_back(FileChange{from, project.source(from)->text(), {}}))
        .new_path = to;
  }
  return change;
}

Result<> check_new_name(const Symbol& symbol, const std::string& name) {
  const bool is_inner = symbol.kind == SymbolKind::field || symbol.kind == SymbolKind::member ||
                        symbol.kind == SymbolKind::column || symbol.kind == SymbolKind::param;
  core::Report report;
  const auto is_given = [](const Occurrence& each) { return each.declares && each.form != Occurrence::Form::implied; };
  // A machine without a "name" has its file's, whatever characters that has.
  if (symbol.kind == SymbolKind::file ||
      (symbol.kind == SymbolKind::machine &&
       std::none_of(symbol.occurrences.begin(), symbol.occurrences.end(), is_given))) {
    const bool fits = !name.empty() && name == core::printable(name) && name.front() != '.' &&
                      name.find_first_of("/\\:*?\"<>|@'") == std::string::npos;
    return fits ? Result<>()
                : core::refusal("bad-name", core::quote(name) + " cannot be the name of a file",
                                "give the new name without a folder");
  }
  (is_inner ? model::check_inner_name : model::check_name)(name, {}, project::describe(symbol.kind), report);
  return report.finish();
}

/// A machine that has its file's name is renamed with the file.
const Symbol& with_its_machine(Project& project, const Symbol& symbol) {
  const auto is_named_by_it = [&](const Occurrence& each) { return each.declares && each.path == symbol.name; };
  const Symbol* const machine =
      symbol.kind != SymbolKind::file || project.role_of(symbol.name) == project::FileRole::scenario
          ? nullptr
          : core::find_where(project.symbols(), [&](const Symbol& each) {
              return each.kind == SymbolKind::machine && each.name == core::stem_of(symbol.name) &&
                     std::any_of(each.occurrences.begin(), each.occurrences.end(), is_named_by_it);
            });
  return machine != nullptr ? *machine : symbol;
}

Result<Change> name_step(Project& project, const EditedState& edited, const std::string& new_name) {
  return with_references(project, [&](Session& session) {
    spell_out(session, edited.place());
    session.set(edited.place() / "name", {json_string(new_name)});
    return TreeEdit{edited.place(), edited.place(), false};
  });
}

}  // namespace

Result<> check_renamable(const Symbol& symbol) {
  const auto has = [&](const auto& test) {
    return std::any_of(symbol.occurrences.begin(), symbol.occurrences.end(), test);
  };
  if (symbol.is_in_cpp) {
    return cannot_rename(symbol,
                         symbol.declared_as.empty()
                             ? "it is " + std::string(project::describe(symbol.kind)) + " that the game registers"
                             : "the game registers that name in C++ too, and both must agree",
                         "rename it in the game's code and its manifest, and then in the definitions");
  }
  if (has([](const Occurrence& each) { return each.kind == SymbolKind::built_in; })) {
    return cannot_rename(symbol, "it is built in");
  }
  if (has([](const Occurrence& each) { return each.form == Occurrence::Form::composed; })) {
    return cannot_rename(symbol, "an included file puts that name together from parameters",
                         "change the parameter, or the text around it");
  }
  if (has([](const Occurrence& each) {
        return each.form == Occurrence::Form::implied && each.kind == SymbolKind::state;
      })) {
    return cannot_rename(symbol, "its sequence gives it that name", "a step takes a \"name\" of its own");
  }
  return {};
}

Result<Change> rename(Project& project, const Symbol& asked, const std::string& wanted) {
  const Symbol& symbol = with_its_machine(project, asked);
  const std::string ending =
      asked.kind == SymbolKind::file ? core::from_native(core::to_native(asked.name).extension()) : "";
  const std::string new_name = wanted.substr(0, wanted.size() - (wanted.ends_with(ending) ? ending.size() : 0));
  Result<> allowed = check_renamable(symbol);
  if (allowed && new_name == (symbol.kind == SymbolKind::file ? core::stem_of(symbol.name) : symbol.name)) {
    return Change();
  }
  allowed = allowed ? check_new_name(symbol, new_name) : allowed;
  allowed = allowed ? check_no_use_is_unknown(project, symbol) : allowed;
  Result<Change> change = allowed ? edits_for(project, symbol, new_name) : allowed.error();
  if (!change) {
    return change;
  }
  Session session(project);
  session.add(*change);
  for (const Diagnostic& error : session.new_errors()) {
    if (error.code == "repeated-key") {
      session.fail({{{error.severity, "name-clash", core::quote(new_name) + " is taken here", error.file, error.line,
                      error.column, "choose another name"}}});
    }
  }
  session.refuse_new_errors();
  if (const Result<> kept =
          session.has_failed() ? session.finish().error() : check_meanings_kept(session, *change, new_name);
      !kept) {
    return kept.error();
  }
  change->notes = notes_on_order(project, symbol, new_name);
  for (std::string& note : notes_on_unchecked_text(project, symbol)) {
    change->notes.push_back(std::move(note));
  }
  return change;
}

Result<Change> rename_state(Project& project, const StateRef& state, const std::string& new_name) {
  return editing(project, state, [&](Project& ready, const EditedState& edited) -> Result<Change> {
    const Symbol* const symbol =
        symbol_of(ready, *edited.machine, path_of(*edited.machine, edited.index), {SymbolKind::state});
    if (symbol == nullptr) {
      return core::refusal("cannot-rename", "the global state cannot be renamed");
    }
    const auto is_implied = [](const Occurrence& each) { return each.form == Occurrence::Form::implied; };
    return std::any_of(symbol->occurrences.begin(), symbol->occurrences.end(), is_implied)
               ? name_step(ready, edited, new_name)
               : rename(ready, *symbol, new_name);
  });
}

Result<Change> rename_value(Project& project, const ValueRef& value, const std::string& new_name) {
  return editing(project, {value.definition, {}, {}, value.machine},
                 [&](Project& ready, const EditedState& top) -> Result<Change> {
                   const Symbol* const symbol = symbol_of(ready, *top.machine, value);
                   return symbol != nullptr ? rename(ready, *symbol, new_name)
                                            : core::file_error(value.definition, "unknown-name",
                                                               "there is no " + core::quote(value.key) + " in " +
                                                                   core::quote(value.section));
                 });
}

}  // namespace stance::edit
