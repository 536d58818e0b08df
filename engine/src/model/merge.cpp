#include "model/merge.hpp"

#include <algorithm>
#include <functional>
#include <string>

#include "core/text.hpp"
#include "core/unicode.hpp"
#include "model/listener.hpp"
#include "syntax/snippet.hpp"

namespace stance::model {
namespace {

/// A value's bytes with the comma after it, but not those of its items or members.
std::size_t own_size(const Json& value) {
  const bool is_container = value.kind == Json::Kind::array || value.kind == Json::Kind::object;
  return is_container ? 2 : value.kind == Json::Kind::string ? value.string().size() + 3 : value.where.length + 1;
}

std::size_t key_size(const JsonMember& member) { return member.key.size() + 3; }

/// A name, a state's path, a file's path or a number: text that cannot change the shape of an expression around it.
bool is_plain_word(std::string_view text) {
  const bool is_file_path = text.ends_with(".json") || text.find('/') != std::string_view::npos;
  for (std::size_t at = core::end_of_name(text, 0); at < text.size(); at = core::end_of_name(text, at + 1)) {
    if (text[at] != '.' && !(is_file_path && (text[at] == '/' || text[at] == '-'))) {
      return core::parse_float(text).has_value();
    }
  }
  return !text.empty();
}

class Instantiator {
 public:
  Instantiator(const core::Source& way, const Json* params, syntax::JsonStore& store, SizeBudget& budget,
               core::Report& report, Listener* listener)
      : way_(way), params_(params), store_(store), budget_(budget), report_(report), listener_(listener) {}

  Json copy(const Json& value, std::size_t depth) {
    Json moved = value;
    moved.where.source = &way_;
    if (!budget_.spend(own_size(value), moved.where)) {
      return moved;
    }
    switch (value.kind) {
      case Json::Kind::string: return copy_string(moved, depth);
      case Json::Kind::array: return copy_array(moved, depth);
      case Json::Kind::object: return copy_object(moved, depth);
      case Json::Kind::null:
      case Json::Kind::boolean:
      case Json::Kind::integer:
      case Json::Kind::floating: break;
    }
    return moved;
  }

 private:
  Json copy_array(const Json& array, std::size_t depth) {
    const std::span<Json> items = store_.items(array.items().size());
    for (std::size_t index = 0; index < items.size(); ++index) {
      items[index] = copy(array.items()[index], depth + 1);
    }
    return Json::of_items(array.where, items);
  }

  Json copy_object(const Json& object, std::size_t depth) {
    const std::span<JsonMember> members = store_.members(object.members().size());
    bool renamed = false;
    for (std::size_t index = 0; index < members.size(); ++index) {
      JsonMember& member = members[index] = object.members()[index];
      member.where.source = &way_;
      budget_.spend(key_size(member), member.where);
      if (has_params(member.key)) {
        member.key = put_params_into(syntax::Snippet(Json::of_string(member.where, member.key)));
        renamed = true;
      }
      in_note_ = (member.key == "note" || member.key == "$schema") && member.value.kind == Json::Kind::string;
      member.value = copy(member.value, depth + 1);
      in_note_ = false;
    }
    if (renamed) {
      sort_again(members);
    }
    return Json::of_members(object.where, members);
  }

  void sort_again(std::span<JsonMember> members) {
    std::sort(members.begin(), members.end(), [](const JsonMember& left, const JsonMember& right) {
      return left.key != right.key ? left.key < right.key : left.where.offset < right.where.offset;
    });
    for (std::size_t index = 1; index < members.size(); ++index) {
      if (members[index].key == members[index - 1].key) {
        report_.error(members[index].where, "repeated-key",
                      "with the parameters replaced, the key " + core::quote(members[index].key) + " is repeated");
      }
    }
  }

  bool has_params(std::string_view text) const {
    return params_ != nullptr && text.find('@') != std::string_view::npos;
  }

  Json copy_string(const Json& string, std::size_t depth) {
    const std::string_view text = string.string();
    if (!has_params(text)) {
      return string;
    }
    const syntax::Snippet snippet(string);
    if (text[0] != '@' || !core::is_name(text.substr(1)) || in_note_) {
      return Json::of_string(string.where, store_.text(put_params_into(snippet)));
    }
    const Json* value = find_param(snippet, 0, text.size());
    if (value != nullptr) {
      tell_param(snippet, 0, text.size(), 0);
    }
    return value != nullptr && budget_.weigh(*value, depth) ? *value : string;
  }

  std::string put_params_into(const syntax::Snippet& snippet) {
    const std::string_view text = snippet.text();
    std::string result;
    std::size_t done = 0;
    for (std::size_t at = text.find('@'); at != std::string_view::npos && !report_.full();
         at = text.find('@', at + 1)) {
      const std::size_t end = core::end_of_name(text, at + 1);
      const std::optional<std::string_view> word =
          core::is_name(text.substr(at + 1, end - at - 1)) ? text_of_param(snippet, at, end) : std::nullopt;
      if (word && !budget_.spend(word->size(), snippet.where())) {
        break;
      }
      if (word) {
        tell_param(snippet, at, end, word->size());
        result.append(text.substr(done, at - done)).append(*word);
        done = end;
      }
    }
    return result.append(text.substr(done));
  }

  void tell_param(const syntax::Snippet& snippet, std::size_t begin, std::size_t end, std::size_t size) const {
    if (listener_ != nullptr) {
      listener_->put_param(snippet, begin, end, size,
                           *params_->member(snippet.text().substr(begin + 1, end - begin - 1)));
    }
  }

  std::optional<std::string_view> text_of_param(const syntax::Snippet& snippet, std::size_t begin, std::size_t end) {
    const Json* value = find_param(snippet, begin, end);
    if (value == nullptr) {
      return std::nullopt;
    }
    if (value->is_number() || value->kind == Json::Kind::boolean) {
      return core::text_at(value->where);
    }
    if (is_plain_word(value->string())) {
      return value->string();
    }
    if (!in_note_) {
      const bool is_string = value->kind == Json::Kind::string;
      report_.error(snippet.locate(begin, end), "bad-param",
                    "inside a longer string or a key, the parameter " +
                        core::quote(snippet.text().substr(begin, end - begin)) + " must be a name, a path or a number",
                    "it is " + (is_string ? core::quote(value->string()) : std::string(syntax::describe(value->kind))));
    }
    return std::nullopt;
  }

  const Json* find_param(const syntax::Snippet& snippet, std::size_t begin, std::size_t end) {
    const std::string_view name = snippet.text().substr(begin + 1, end - begin - 1);
    const Json* value = params_->find(name);
    if (value == nullptr && !in_note_ && !report_.full()) {
      const auto given = core::names_in(params_->members(), std::mem_fn(&JsonMember::key));
      report_.error(snippet.locate(begin, end), "missing-param", "the parameter " + core::quote(name) + " is not given",
                    core::suggest(name, given, "add it to \"params\" where this file is included"));
    }
    return value;
  }

  const core::Source& way_;
  const Json* params_;
  syntax::JsonStore& store_;
  SizeBudget& budget_;
  core::Report& report_;
  Listener* listener_;
  bool in_note_ = false;  ///< Free text may hold an `@` that is no param.
};

}  // namespace

bool SizeBudget::spend(std::size_t bytes, core::Location where) {
  if (!spent_ && bytes > left_) {
    spent_ = true;
    report_->error(where, "limit",
                   "with what it extends and includes, the definition's size is past the limit of 64 MiB");
  }
  left_ -= std::min(bytes, left_);
  return !spent_;
}

bool SizeBudget::weigh(const Json& value, std::size_t depth) {
  if (!spent_ && depth >= syntax::max_json_depth &&
      (value.kind == Json::Kind::array || value.kind == Json::Kind::object)) {
    spent_ = true;
    report_->error(value.where, "limit", "with what it includes, the JSON nests deeper here than the limit of 256");
  }
  spend(own_size(value), value.where);
  for (std::size_t index = 0; index < value.items().size() && !spent_; ++index) {
    weigh(value.items()[index], depth + 1);
  }
  for (const JsonMember& member : value.members()) {
    if (!spend(key_size(member), member.where) || !weigh(member.value, depth + 1)) {
      break;
    }
  }
  return !spent_;
}

namespace {

bool is_inherited(const Json& item) { return item.string() == inherited; }

class Merger {
 public:
  /// What an object stands for.
  enum class Shape : std::uint8_t { state, children, items, other };

  Merger(syntax::JsonStore& store, SizeBudget& budget, core::Report& report, Listener* listener)
      : store_(store), budget_(budget), report_(report), listener_(listener) {}

  Json merge(const Json& base, const Json& patch, Shape shape) {
    const std::span<const JsonMember> old = base.members();
    if (base.kind != Json::Kind::null && inherits(patch)) {
      return splice(base, patch);
    }
    // A long chain of files would otherwise copy one large object again and again, for free.
    if (patch.kind != Json::Kind::object || !budget_.spend(4 * (old.size() + base.items().size()), patch.where)) {
      return patch;
    }
    if (shape == Shape::items && base.kind == Json::Kind::array) {
      return patch_items(base, patch);
    }
    const std::span<JsonMember> merged = store_.members(old.size() + patch.members().size());
    std::size_t count = 0;
    std::size_t next_old = 0;
    for (const JsonMember& change : patch.members()) {
      while (next_old < old.size() && old[next_old].key < change.key) {
        merged[count++] = old[next_old++];
      }
      const bool meets = next_old < old.size() && old[next_old].key == change.key;
      if (meets && listener_ != nullptr) {
        listener_->merge(written_key(old[next_old]), written_key(change));
      }
      const Json before = meets ? old[next_old++].value : Json();
      // A patch of items that has found no array yet is kept whole, for an `include`.
      if (change.value.kind != Json::Kind::null || shape == Shape::items) {
        merged[count++] = {change.key, change.where, merge(before, change.value, shape_of(shape, change.key))};
      }
    }
    while (next_old < old.size()) {
      merged[count++] = old[next_old++];
    }
    return Json::of_members(patch.where, merged.first(count));
  }

 private:
  static Shape shape_of(Shape outer, std::string_view key) {
    if (outer != Shape::state) {
      return outer == Shape::other ? outer : Shape::state;
    }
    return key == "global"                         ? Shape::state
           : key == "states"                       ? Shape::children
           : key == "sequence" || key == "regions" ? Shape::items
                                                   : Shape::other;
  }

  Json splice(const Json& base, const Json& patch) {
    const auto places =
        static_cast<std::size_t>(std::count_if(patch.items().begin(), patch.items().end(), is_inherited));
    // What stands twice would otherwise double with each file.
    for (std::size_t place = 0; place < places; ++place) {
      if (place == 0 ? !budget_.spend(4 * base.one_or_many().size(), patch.where) : !budget_.weigh(base, 0)) {
        return patch;
      }
    }
    const std::span<Json> items = store_.items(patch.items().size() - places + places * base.one_or_many().size());
    auto end = items.begin();
    for (const Json& item : patch.items()) {
      const std::span<const Json> part = is_inherited(item) ? base.one_or_many() : std::span(&item, 1);
      end = std::copy(part.begin(), part.end(), end);
    }
    return Json::of_items(patch.where, items);
  }

  Json patch_items(const Json& base, const Json& patch) {
    const std::span<Json> items = store_.items(base.items().size());
    std::vector<std::string_view> names;
    std::size_t count = 0;
    for (const Json& item : base.items()) {
      const Json* name = item.find("name");
      const Json* change = name != nullptr ? patch.find(names.emplace_back(name->string())) : nullptr;
      if (change != nullptr && listener_ != nullptr) {
        listener_->merge(written(*name), written_key(*patch.member(name->string())));
      }
      if (change == nullptr || change->kind != Json::Kind::null) {
        items[count++] = change != nullptr ? merge(item, *change, Shape::state) : item;
      }
    }
    std::sort(names.begin(), names.end());
    for (const JsonMember& change : patch.members()) {
      if (!std::binary_search(names.begin(), names.end(), change.key) && !report_.full()) {
        report_.error(
            change.where, "unknown-state", "what this is merged over has no item named " + core::quote(change.key),
            core::suggest(change.key, names,
                          R"(only one with a "name" can be patched; to add one, write ["$inherited", {...}])"));
      }
    }
    return Json::of_items(base.where, items.first(count));
  }

  syntax::JsonStore& store_;
  SizeBudget& budget_;
  core::Report& report_;
  Listener* listener_;
};

}  // namespace

Json merge_patch(const Json& base, const Json& patch, syntax::JsonStore& store, SizeBudget& budget,
                 core::Report& report, Listener* listener) {
  return Merger(store, budget, report, listener).merge(base, patch, Merger::Shape::state);
}

bool inherits(const Json& array) { return std::any_of(array.items().begin(), array.items().end(), is_inherited); }

std::optional<Json> without_inherited(const Json& value, syntax::JsonStore& store) {
  std::span<JsonMember> members;
  for (std::size_t index = 0; index < value.members().size(); ++index) {
    if (const std::optional<Json> changed = without_inherited(value.members()[index].value, store)) {
      if (members.empty()) {
        members = store.members(value.members().size());
        std::copy(value.members().begin(), value.members().end(), members.begin());
      }
      members[index].value = *changed;
    }
  }
  std::span<Json> items;
  std::size_t count = 0;
  for (const Json& item : value.items()) {
    const std::optional<Json> changed = without_inherited(item, store);
    if ((changed || is_inherited(item)) && items.empty()) {
      items = store.items(value.items().size());
      std::copy_n(value.items().begin(), count, items.begin());
    }
    if (!items.empty()) {
      items[count] = changed.value_or(item);
    }
    count += is_inherited(item) ? 0 : 1;
  }
  if (!items.empty()) {
    return Json::of_items(value.where, items.first(count));
  }
  return members.empty() ? std::nullopt : std::optional(Json::of_members(value.where, members));
}

Json without(const Json& object, std::initializer_list<std::string_view> keys, syntax::JsonStore& store) {
  const auto stays = [&](const JsonMember& member) {
    return std::find(keys.begin(), keys.end(), member.key) == keys.end();
  };
  const std::span<const JsonMember> members = object.members();
  const auto count = static_cast<std::size_t>(std::count_if(members.begin(), members.end(), stays));
  if (count == members.size()) {
    return object;
  }
  const std::span<JsonMember> kept = store.members(count);
  std::copy_if(members.begin(), members.end(), kept.begin(), stays);
  return Json::of_members(object.where, kept);
}

Json replace_member(const Json& object, std::string_view key, const Json& value, syntax::JsonStore& store) {
  const std::span<JsonMember> members = store.members(object.members().size());
  std::transform(object.members().begin(), object.members().end(), members.begin(), [&](const JsonMember& member) {
    return JsonMember{member.key, member.where, member.key == key ? value : member.value};
  });
  return Json::of_members(object.where, members);
}

std::optional<Json> instantiate(const Json& file, const core::Source& way, const Json* params, syntax::JsonStore& store,
                                SizeBudget& budget, core::Report& report, Listener* listener) {
  const std::size_t errors_before = report.count();
  const Json copy = Instantiator(way, params, store, budget, report, listener).copy(file, 0);
  return report.count() == errors_before && !budget.spent() && !report.full() ? std::optional(copy) : std::nullopt;
}

}  // namespace stance::model
