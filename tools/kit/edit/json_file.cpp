#include "kit/edit/json_file.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace stance::edit {
namespace {

/// The order in which people write keys. A new one goes before the first that should follow it.
constexpr std::string_view usual_order =
    " $schema format name extends counts_as entity note allow include params type value columns key rows enums "
    "constants tables vars computed actions events uses invariants always_reachable global on after every immediate "
    "send raise spawn for if then else do to pick best weight score resume keep_time external hold final defer enter "
    "update exit task until wait wait_for initial loop skip transitions states regions sequence ";

std::size_t place_for_key(const Json& object, const JsonPath& path, const std::string& key) {
  const auto rank_of = [](const std::string& word) { return usual_order.find(" " + word + " "); };
  const std::vector<Entry> entries = entries_of(object);
  if (has_key(path, 1, maps_of_names) || has_key(path, 2, "events rows") || rank_of(key) == std::string_view::npos) {
    return entries.size();
  }
  const auto follows = [&](const Entry& each) {
    return rank_of(each.member->key) != std::string_view::npos && rank_of(each.member->key) > rank_of(key);
  };
  return static_cast<std::size_t>(std::find_if(entries.begin(), entries.end(), follows) - entries.begin());
}

const Json* step_into(const Json& value, const JsonPath::value_type& step) {
  if (const std::string* key = std::get_if<std::string>(&step)) {
    return value.find(*key);
  }
  const std::size_t index = *std::get_if<std::size_t>(&step);
  return index < value.one_or_many().size() ? &value.one_or_many()[index] : nullptr;
}

JsonPath without_last(JsonPath path) {
  path.pop_back();
  return path;
}

}  // namespace

bool has_key(const JsonPath& path, std::size_t back, std::string_view keys) {
  const std::string* const key = path.size() >= back ? std::get_if<std::string>(&path[path.size() - back]) : nullptr;
  return key != nullptr && core::is_among(*key, keys);
}

const Json* find_at(const Json& root, const JsonPath& path) {
  const Json* value = &root;
  for (auto step = path.begin(); step != path.end() && value != nullptr; ++step) {
    value = step_into(*value, *step);
  }
  return value;
}

JsonPath direct_path(const Json& root, const JsonPath& path) {
  JsonPath direct;
  const Json* value = &root;
  for (const auto& step : path) {
    const Json* const inner = value != nullptr ? step_into(*value, step) : nullptr;
    if (inner == nullptr || inner != value) {
      direct.push_back(step);
    }
    value = inner;
  }
  return direct;
}

JsonPath path_at(const Json& root, std::uint32_t offset) {
  JsonPath path;
  for (const Json* value = &root; value != nullptr;) {
    const std::vector<Entry> entries = entries_of(*value);
    const auto found =
        std::partition_point(entries.begin(), entries.end(), [&](const Entry& each) { return each.end() <= offset; });
    if (found == entries.end() || offset < found->begin()) {
      break;
    }
    found->member != nullptr ? path.emplace_back(found->member->key)
                             : path.emplace_back(static_cast<std::size_t>(found - entries.begin()));
    value = found->value;
  }
  return path;
}

JsonFile::JsonFile(FileChange change, std::shared_ptr<const syntax::Document> document)
    : path_(change.path), document_(std::move(document)), style_(style_of(*document_)) {
  change_.files.push_back(std::move(change));
}

Result<JsonFile> JsonFile::open(Project& project, const std::string& path) {
  const std::shared_ptr<const core::Source> source = project.source(path);
  FileChange change{project::absolute_path(path), source != nullptr ? source->text() : "", {}};
  auto document = project.document(path);
  if (!document && core::is_among(document.error().diagnostics.front().code, "empty-file missing-file")) {
    const std::string& old = change.before;
    const std::string line_end = old.find("\r\n") != std::string::npos ? "\r\n" : "\n";
    change.edits.push_back(
        text_edit(old.size(), old.size(), (old.empty() || old.ends_with('\n') ? "" : line_end) + "{}" + line_end));
    document = syntax::parse_json(change.after(), change.path);
  }
  if (!document) {
    return document.error();
  }
  // The tree lacks the second of two equal keys, so an edit beside it could not tell where the commas are.
  if (!(*document)->dropped.empty()) {
    return Error{(*document)->errors};
  }
  return JsonFile(std::move(change), *document);
}

Change JsonFile::change() const { return combine(change_, {}); }

Error JsonFile::refuse(const std::string& message) const { return core::file_error(path_, "bad-edit", message); }

void JsonFile::edit(std::vector<TextEdit> edits) {
  std::stable_sort(edits.begin(), edits.end(), [](const TextEdit& a, const TextEdit& b) { return a.range < b.range; });
  const FileChange step{path_, text(), std::move(edits)};
  auto document = syntax::parse_json(step.after(), path_);
  if (!document) {
    failure_ = failure_ ? failure_ : document.error();
  } else if (!failure_) {
    change_ = combine(change_, {{step}});
    document_ = *document;
  }
}

void JsonFile::replace(std::size_t begin, std::size_t end, std::string text) {
  edit({text_edit(begin, end, std::move(text))});
}

/// In this file's style, unless it has comments.
Result<Fragment> JsonFile::checked(const Fragment& value) const {
  const auto document = syntax::parse_json(value.json, "");
  if (!document || !(*document)->errors.empty()) {
    const Diagnostic& cause = document ? (*document)->errors.front() : document.error().diagnostics.front();
    return core::refusal(cause.code, "the new value is not JSON: " + cause.message, cause.help);
  }
  Fragment fit = value;
  const Json& root = (*document)->root;
  const std::string line = on_one_line(root, style_);
  const auto slashes = [](std::string_view text) { return std::count(text.begin(), text.end(), '/'); };
  fit.is_verbatim = value.is_verbatim || slashes(line) != slashes(core::text_at(root.where));
  fit.json = fit.is_verbatim ? std::string(core::text_at(root.where)) : line;
  return fit;
}

void JsonFile::add_entry(JsonPath container, std::size_t index, const std::optional<std::string>& key,
                         const Fragment& value) {
  const Json& parent = *find(container);
  const bool was_empty = entries_of(parent).empty();
  const bool takes_lines =
      !value.above.empty() || !value.after.empty() || value.json.find_first_of("\r\n") != std::string::npos;
  const std::size_t depth = container.size();
  Breaks breaks{std::move(container), takes_lines ? depth + 1 : 0, was_empty ? depth : depth + 1,
                !is_too_long(begin_of(parent))};
  key ? breaks.path.emplace_back(*key) : breaks.path.emplace_back(index);
  edit(insertion(parent, index, (key ? json_string(*key) + style_.colon : "") + (takes_lines ? "0" : value.json)));
  break_lines(breaks);
  if (takes_lines && !failure_) {
    put_verbatim(breaks.path, value);
  }
}

Result<> JsonFile::set(const JsonPath& wanted, const Fragment& value) {
  const JsonPath path = direct_path(root(), wanted);
  const Result<Fragment> fit = checked(value);
  if (!fit || failure_) {
    return failure_ ? *failure_ : fit.error();
  }
  if (const Json* old = find(path)) {
    const bool had_lines = layout().has_line_end(begin_of(*old), end_of(*old));
    const bool holds_more = fit->json.starts_with('{') || fit->json.starts_with('[');
    const Breaks breaks{path, had_lines ? path.size() + 1 : 0, path.size(), holds_more && !is_too_long(begin_of(*old))};
    if (fit->is_verbatim) {
      put_verbatim(path, *fit);
    } else if (on_one_line(*old, style_) != fit->json) {
      replace(begin_of(*old), end_of(*old), fit->json);
      break_lines(breaks);
    }
    return outcome();
  }
  const JsonPath outer = without_last(path);
  const std::string* const key = std::get_if<std::string>(&path.back());
  const Json* parent = find(outer);
  if (key == nullptr) {
    const std::size_t count = parent != nullptr ? parent->one_or_many().size() : 0;
    return *std::get_if<std::size_t>(&path.back()) == count ? insert(outer, count, value)
                                                            : refuse("the array has no such item");
  }
  if (parent == nullptr || parent->kind == Json::Kind::null) {
    if (Result<> made = set(outer, {"{}"}); !made) {
      return made;
    }
    parent = find(outer);
  }
  if (parent->kind != Json::Kind::object) {
    return refuse(core::quote(*key) + " cannot be set in " + std::string(describe(parent->kind)));
  }
  add_entry(outer, place_for_key(*parent, outer, *key), *key, *fit);
  return outcome();
}

Result<> JsonFile::insert(const JsonPath& array, std::size_t index, const Fragment& value) {
  const JsonPath path = direct_path(root(), array);
  const Result<Fragment> fit = checked(value);
  if (!fit || (path.empty() && root().kind != Json::Kind::array)) {
    return fit ? refuse("this file is not an array") : fit.error();
  }
  if (const Json* old = find(path); old == nullptr || old->kind != Json::Kind::array) {
    const auto lone = old != nullptr && old->kind != Json::Kind::null ? std::optional(copy_of(*old)) : std::nullopt;
    if (Result<> made = set(path, {"[]"}); !made) {
      return made;
    }
    if (lone) {
      add_entry(path, 0, std::nullopt, *lone);
    }
  }
  if (!failure_) {
    add_entry(path, std::min(index, find(path)->items().size()), std::nullopt, *fit);
  }
  return outcome();
}

Result<> JsonFile::set_key(const JsonPath& wanted, const std::string& key) {
  const JsonPath path = direct_path(root(), wanted);
  const std::string* const old =
      path.empty() || find(path) == nullptr ? nullptr : std::get_if<std::string>(&path.back());
  if (old == nullptr) {
    return refuse("there is no such key");
  }
  const Json& object = *find(without_last(path));
  if (*old != key && object.find(key) != nullptr) {
    return core::file_error(path_, "name-clash", "there is a key " + core::quote(key) + " already");
  }
  if (const core::Location where = object.member(*old)->where; *old != key) {
    replace(where.offset, where.offset + where.length, json_string(key));
  }
  return outcome();
}

Result<Fragment> JsonFile::remove(const JsonPath& wanted) {
  const JsonPath path = direct_path(root(), wanted);
  const Json* const value = find(path);
  if (value == nullptr || path.empty()) {
    return refuse("there is no such value to remove");
  }
  const Json& container = *find(without_last(path));
  const std::vector<Entry> entries = entries_of(container);
  const auto own = std::find_if(entries.begin(), entries.end(), [&](const Entry& each) { return each.value == value; });
  Fragment removed = copy_of(*value);
  edit(removal(container, static_cast<std::size_t>(own - entries.begin()), removed));
  if (const Json* left = failure_ ? nullptr : find(without_last(path));
      left != nullptr && layout().is_blank(begin_of(*left) + 1, end_of(*left) - 1)) {
    replace(begin_of(*left) + 1, end_of(*left) - 1, "");
  }
  return failure_ ? Result<Fragment>(*failure_) : removed;
}

}  // namespace stance::edit
