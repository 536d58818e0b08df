#include "model/definition.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "core/files.hpp"
#include "core/text.hpp"
#include "model/listener.hpp"
#include "model/merge.hpp"
#include "syntax/expression.hpp"
#include "syntax/object_reader.hpp"

namespace stance::model {
namespace {

constexpr std::size_t longest_file_chain = 256;
constexpr std::size_t longest_path = 4096;  // bytes

/// Reports why the file at `path`, which `named_at` names, gave no document.
void report_unread(const Error& error, const std::string& path, Location named_at, std::string_view how,
                   core::Report& report) {
  for (Diagnostic diagnostic : error.diagnostics) {
    const bool of_the_naming = diagnostic.code == "missing-file" || diagnostic.code == "unreadable-file";
    if (named_at.source != nullptr && of_the_naming) {
      report.error(named_at, diagnostic.code, "cannot read '" + core::printable(path) + "': " + diagnostic.message,
                   "a path is relative to the file in which it stands");
      continue;
    }
    if (!how.empty()) {
      const core::Source way(*named_at.source, named_at, how);
      diagnostic.notes = core::diagnose({&way, 0, 0}, "", "").notes;
    }
    diagnostic.file = diagnostic.file.empty() ? path : diagnostic.file;
    report.add(std::move(diagnostic));
  }
}

class Expander {
 public:
  Expander(Definition& definition, DocumentCache& documents, core::Report& report)
      : definition_(definition), documents_(documents), report_(report), budget_(report) {}

  std::optional<Json> run() {
    std::optional<Json> merged = extend(definition_.written);
    if (merged) {
      const std::optional<Json> with_includes = expand_children(*merged, 0);
      merged = with_includes.value_or(*merged);
      if (const Json* global = merged->find("global"); global != nullptr && global->find("include") != nullptr) {
        merged = replace_member(*merged, "global", include(*global), definition_.store);
      }
      merged = with_rows(stopped() ? *merged : without_inherited(*merged, definition_.store).value_or(*merged));
    }
    if (!merged || stopped()) {
      return std::nullopt;
    }
    SizeBudget whole(report_);
    return definition_.ways.empty() || whole.weigh(*merged, 0) ? merged : std::nullopt;
  }

 private:
  bool stopped() const { return past_limit_ || budget_.spent() || report_.full(); }

  void tell_path(const Json& value, const std::string& path) const {
    if (documents_.listener() != nullptr) {
      documents_.listener()->follow(written(value), path);
    }
  }

  /// Whether this is a definition in a format that we know.
  bool is_readable(const Json& value) {
    if (!syntax::expect_kind(value, syntax::kinds::object, "a definition", report_)) {
      return false;
    }
    if (const Json* format = value.find("format"); format != nullptr && format->number() >= 2) {
      report_.error(
          format->where, "newer-format",
          "this file is in format " + core::quote(core::text_at(format->where)) + ", which is newer than format 1",
          "it needs a newer version of Stance");
      return false;
    }
    if (const JsonMember* machines = value.member("machines")) {
      report_.error(machines->where, "not-a-definition", "this is a scenario, where a definition is wanted",
                    "the key 'machines' makes it one");
      return false;
    }
    return !report_foreign_format(value, report_);
  }

  /// Merges the files in order, each after its own bases and only at its first place.
  std::optional<Json> extend(const Json& definition) {
    struct File {
      Json value;
      std::size_t next_base = 0;
    };
    std::vector<Json> patches;
    std::set<std::string> merged;
    bool lacks_a_base = false;
    for (std::vector<File> path{{definition}}; !path.empty();) {
      const Json value = path.back().value;
      if (stopped() || (path.back().next_base == 0 && !is_readable(value))) {
        return std::nullopt;
      }
      const JsonMember* extends = value.member("extends");
      if (extends == nullptr || path.back().next_base == extends->value.one_or_many().size()) {
        path.pop_back();
        patches.push_back(path.empty() ? without(value, {"extends"}, definition_.store)
                                       : without(value, {"extends", "name"}, definition_.store));
        continue;
      }
      const JsonMember naming{extends->key, extends->where, extends->value.one_or_many()[path.back().next_base++]};
      const std::string base = core::path_beside(naming.value.where.source->path(), naming.value.string());
      if (!merged.insert(base).second && check_chain(base, *naming.where.source, naming.value.where)) {
        tell_path(naming.value, base);
        continue;
      }
      if (const std::optional<Json> copy = copy_file(naming, "extended", nullptr)) {
        path.push_back({*copy});
      } else {
        lacks_a_base = true;  // The others may have errors too.
      }
    }
    if (lacks_a_base) {
      return std::nullopt;
    }
    return merge_over(patches.front(), {patches.rbegin(), patches.rend() - 1});
  }

  /// The state with its own `include` merged in, but not yet those of its children.
  Json include(Json state) {
    std::vector<Json> patches;
    for (const JsonMember* path = state.member("include"); path != nullptr && !stopped();
         path = state.member("include")) {
      const Json no_params = Json::of_members(state.where, {});
      const Json* params = state.find("params");
      const std::optional<Json> copy = copy_file(*path, "included", params != nullptr ? params : &no_params);
      if (!copy || !syntax::expect_kind(*copy, syntax::kinds::object, "an included file", report_)) {
        patches.push_back(state);
        return merge_over(no_params, patches);
      }
      patches.push_back(without(state, {"include", "params"}, definition_.store));
      state = without(*copy, {"$schema"}, definition_.store);
    }
    return merge_over(state, patches);
  }

  /// The definition with the rows of its tables in place of their paths.
  Json with_rows(const Json& definition) {
    const Json* tables = definition.find("tables");
    if (tables == nullptr || tables->members().empty()) {
      return definition;
    }
    const std::span<JsonMember> copy = definition_.store.members(tables->members().size());
    std::copy(tables->members().begin(), tables->members().end(), copy.begin());
    for (JsonMember& table : copy) {
      const JsonMember* path = table.value.member("rows");
      const bool is_path = path != nullptr && path->value.kind == Json::Kind::string && !stopped();
      const std::optional<Json> rows = is_path ? copy_file(*path, "read", nullptr) : std::nullopt;
      if (rows && syntax::expect_kind(*rows, syntax::kinds::array, "a file of rows", report_)) {
        table.value = replace_member(table.value, "rows", *rows, definition_.store);
      }
    }
    return replace_member(definition, "tables", Json::of_members(tables->where, copy), definition_.store);
  }

  /// Without the functions in `key` that the patch has under other parameters. A patch may remove one by its name
  /// alone.
  Json without_replaced(const Json& base, const Json& patch, std::string_view key) {
    const Json* old = base.find(key);
    const Json* changes = patch.find(key);
    if (old == nullptr || changes == nullptr || old->members().empty() ||
        !budget_.spend(4 * old->members().size(), patch.where)) {
      return base;
    }
    std::map<std::string_view, const JsonMember*> names;
    for (const JsonMember& change : changes->members()) {
      const bool removes_by_name = change.value.kind == Json::Kind::null && old->find(change.key) == nullptr;
      if (removes_by_name || change.key.find('(') != std::string::npos) {
        names.emplace(syntax::name_before_bracket(change.key), &change);
      }
    }
    const std::span<JsonMember> kept = definition_.store.members(old->members().size());
    const auto end =
        std::copy_if(old->members().begin(), old->members().end(), kept.begin(), [&](const JsonMember& each) {
          const std::string_view name = syntax::name_before_bracket(each.key);
          const auto change = each.key.find('(') != std::string::npos ? names.find(name) : names.end();
          if (change != names.end() && documents_.listener() != nullptr) {
            documents_.listener()->merge(written_key(each).part(0, name.size()),
                                         written_key(*change->second).part(0, name.size()));
          }
          return change == names.end();
        });
    return replace_member(base, key, Json::of_members(old->where, std::span(kept.begin(), end)), definition_.store);
  }

  /// The last patch goes on first.
  Json merge_over(Json base, const std::vector<Json>& patches) {
    for (auto patch = patches.rbegin(); patch != patches.rend(); ++patch) {
      note_replacements(base, *patch);
      base = without_replaced(without_replaced(base, *patch, "actions"), *patch, "computed");
      base = merge_patch(base, *patch, definition_.store, budget_, report_, documents_.listener());
    }
    return base;
  }

  /// For two states, or two definitions.
  void note_replacements(const Json& base, const Json& patch) {
    for (const std::string_view key : {"transitions", "enter", "update", "exit"}) {
      const Json* old = base.find(key);
      const JsonMember* change = patch.member(key);
      if (old != nullptr && change != nullptr && old->kind != Json::Kind::null &&
          change->value.kind != Json::Kind::null && !inherits(change->value) &&
          (old->kind != Json::Kind::object || change->value.kind != Json::Kind::object)) {
        definition_.replacements.push_back({key, change->where, *old, change->value});
      }
    }
    if (base.find("global") != nullptr && patch.find("global") != nullptr) {
      note_replacements(*base.find("global"), *patch.find("global"));
    }
    if (base.find("states") != nullptr && patch.find("states") != nullptr) {
      for (const JsonMember& child : patch.find("states")->members()) {
        if (const Json* old = base.find("states")->find(child.key)) {
          note_replacements(*old, child.value);
        }
      }
    }
    for (const std::string_view key : {"sequence", "regions"}) {
      const Json* changes = patch.find(key);
      if (base.find(key) == nullptr || changes == nullptr || changes->kind != Json::Kind::object) {
        continue;
      }
      for (const Json& item : base.find(key)->items()) {
        const Json* name = item.find("name");
        if (const Json* change = name != nullptr ? changes->find(name->string()) : nullptr) {
          note_replacements(item, *change);
        }
      }
    }
  }

  /// Each gives nothing where it changes nothing, so a definition without includes is not copied.
  std::optional<Json> expand_state(const Json& state, Location where, std::size_t depth) {
    if (stopped() || state.string() == inherited) {
      return std::nullopt;
    }
    if (++states_ > max_states || depth > max_state_depth) {
      report_.error(where, "limit",
                    depth > max_state_depth ? "the nesting of states is past the limit of 64"
                                            : "the machine is past the limit of 65,535 states");
      past_limit_ = true;
      return std::nullopt;
    }
    if (state.find("include") == nullptr) {
      return expand_children(state, depth);
    }
    const Json merged = include(state);
    return expand_children(merged, depth).value_or(merged);
  }

  std::optional<Json> expand_children(const Json& state, std::size_t depth) {
    std::optional<Json> changed;
    if (const Json* states = state.find("states")) {
      if (const auto copy = expand_each(states->members(), &syntax::JsonStore::members, depth); !copy.empty()) {
        changed = replace_member(state, "states", Json::of_members(states->where, copy), definition_.store);
      }
    }
    for (const std::string_view key : {"regions", "sequence"}) {
      const Json* items = state.find(key);
      if (items == nullptr) {
        continue;
      }
      if (const auto copy = expand_each(items->items(), &syntax::JsonStore::items, depth); !copy.empty()) {
        changed = replace_member(changed.value_or(state), key, Json::of_items(items->where, copy), definition_.store);
      }
    }
    if (const Json* steps = state.find("sequence")) {  // `again` and `end` count toward the limits too.
      const Json loop = state.find("loop") != nullptr ? *state.find("loop") : Json();
      for (int added = loop.kind == Json::Kind::string ? 2 : loop.boolean() ? 0 : 1; added > 0; --added) {
        expand_state({}, steps->where, depth + 1);
      }
    }
    return changed;
  }

  static auto& state_in(auto& child) {
    if constexpr (requires { child.key; }) {
      return child.value;
    } else {
      return child;
    }
  }

  template <class Child>
  std::span<Child> expand_each(std::span<const Child> children, auto allocate, std::size_t depth) {
    std::span<Child> copy;
    for (std::size_t index = 0; index < children.size() && !stopped(); ++index) {
      if (const auto expanded = expand_state(state_in(children[index]), children[index].where, depth + 1)) {
        if (copy.empty()) {
          copy = (definition_.store.*allocate)(children.size());
          std::copy(children.begin(), children.end(), copy.begin());
        }
        state_in(copy[index]) = *expanded;
      }
    }
    return copy;
  }

  std::optional<Json> copy_file(const JsonMember& naming, std::string_view how, const Json* params) {
    const Location at = naming.value.where;
    if (!syntax::expect_kind(naming.value, syntax::kinds::string, core::quote(naming.key), report_)) {
      return {};
    }
    if (naming.value.string().size() > longest_path) {
      report_.error(at, "unreadable-file", "this path is too long for a file to have");
      return {};
    }
    const std::string path = core::path_beside(at.source->path(), naming.value.string());
    tell_path(naming.value, path);
    if (!check_chain(path, *naming.where.source, at)) {
      return {};
    }
    const DocumentCache::Parsed& parsed = documents_.get(path);
    if (!parsed) {
      report_unread(parsed.error(), path, at, how, report_);
      return {};
    }
    if (held_.insert(parsed->get()).second) {
      definition_.documents.push_back(*parsed);
      report_unread({(*parsed)->errors}, path, at, how, report_);
    }
    const core::Source& way = definition_.ways.emplace_back(*(*parsed)->source, naming.where, how);
    const bool params_fit = params == nullptr || params->kind == Json::Kind::object;
    return params_fit
               ? instantiate((*parsed)->root, way, params, definition_.store, budget_, report_, documents_.listener())
               : std::nullopt;
  }

  /// Whether `from` may go on to the file at `path`.
  bool check_chain(const std::string& path, const core::Source& from, Location at) {
    std::size_t length = 0;
    for (const core::Source* outer = &from; outer != nullptr; outer = outer->reached_from().source) {
      const bool is_first = outer->reached_from().source == nullptr;
      if (is_first ? path == own_path_ : path == outer->path()) {
        report_.error(at, "file-cycle", "'" + core::printable(path) + "' includes or extends itself, in a cycle");
        return false;
      }
      ++length;
    }
    if (length > longest_file_chain) {
      report_.error(at, "limit", "files include or extend each other past the limit of 256 in a row");
      past_limit_ = true;
    }
    constexpr std::size_t cost_of_a_way = 64;
    return !past_limit_ && budget_.spend(cost_of_a_way, at);
  }

  Definition& definition_;
  DocumentCache& documents_;
  core::Report& report_;
  SizeBudget budget_;
  const std::string own_path_ = definition_.has_own_file ? core::normal_path(definition_.path) : "";
  std::set<const syntax::Document*> held_;
  std::size_t states_ = 0;
  bool past_limit_ = false;
};

}  // namespace

const DocumentCache::Parsed& DocumentCache::get(const std::string& path) {
  auto found = documents_.find(path);
  if (found == documents_.end()) {
    Result<std::string> bytes = read_ ? read_(path) : core::read_file(path);
    found = documents_.emplace(path, bytes ? syntax::parse_json(std::move(*bytes), path) : bytes.error()).first;
  }
  return found->second;
}

std::shared_ptr<const Definition> read_definition(const Origin& origin, DocumentCache& documents,
                                                  core::Report& report) {
  auto definition = std::make_shared<Definition>();
  const bool is_inline = origin.value != nullptr;
  definition->path = is_inline && origin.path.empty() ? origin.document->source->path() : origin.path;
  definition->has_own_file = !is_inline && !origin.text;
  definition->name = core::stem_of(definition->path);
  const DocumentCache::Parsed parsed = is_inline     ? origin.document
                                       : origin.text ? syntax::parse_json(*origin.text, origin.path)
                                                     : documents.get(origin.path);
  if (!parsed) {
    report_unread(parsed.error(), origin.path, origin.named_at, {}, report);
    return definition;
  }
  definition->documents.push_back(*parsed);
  definition->written = is_inline ? *origin.value : (*parsed)->root;
  // Also for one inside a scenario: a repeated key anywhere in the file makes the checker silent about some names.
  report.add((*parsed)->errors);
  if (const Json* name = definition->written.find("name"); name != nullptr && name->kind == Json::Kind::string) {
    definition->name = name->string();
  }
  if (const std::optional<Json> expanded = Expander(*definition, documents, report).run()) {
    definition->expanded = *expanded;
    definition->usable = true;
  }
  return definition;
}

bool same_origin(const Definition& first, const Definition& second) {
  if (first.has_own_file && second.has_own_file) {
    return core::same_file(first.path, second.path);
  }
  const Location one = first.written.where;
  const Location other = second.written.where;
  return first.path == second.path && one.offset == other.offset && core::text_at(one) == core::text_at(other);
}

std::vector<FileText> texts_of(const Machine& machine) {
  const Definition& definition = *machine.definition;
  std::vector<FileText> texts;
  for (const auto& document : definition.documents) {
    const bool is_part = texts.empty() && document->root.where.offset != definition.written.where.offset;
    if (is_part) {  // Blank lines keep the line numbers that faults report.
      const std::string lead(core::position_of(definition.written.where).line - 1, '\n');
      texts.push_back({definition.path, lead + std::string(core::text_at(definition.written.where))});
    } else {
      texts.push_back({document->source->path(), document->source->text()});
    }
  }
  return texts;
}

}  // namespace stance::model
