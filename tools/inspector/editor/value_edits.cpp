// The edits of a value that the page names by its pointer.
#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "inspector/editor/draft.hpp"
#include "kit/edit/rename.hpp"

namespace stance::inspector {
namespace {

/// Whether it is a whole constant, var, event or the like.
bool is_declaration(const Pointer& at) {
  constexpr std::array<std::string_view, 8> sections{"constants", "vars",  "computed", "actions",
                                                     "tables",    "enums", "events",   "uses"};
  return at.size() == 2 && std::holds_alternative<std::string>(at[1]) &&
         std::find(sections.begin(), sections.end(), std::get<std::string>(at[0])) != sections.end();
}

/// Whether params have been put into a longer text. A new text in its place would lose them for every includer.
bool is_made_with_params(const syntax::Json& value) {
  if (value.kind != syntax::Json::Kind::string || value.where.source->how_reached() != "included") {
    return false;
  }
  const std::string_view written = core::text_at(value.where);
  return std::count(written.begin(), written.end(), '@') >
         std::count(value.string().begin(), value.string().end(), '@');
}

}  // namespace

Result<> Draft::edit_value(const std::string& kind, Arguments& arguments) {
  const Pointer at = read_pointer(arguments, "at");
  const bool takes_json = kind == "set" || kind == "append" || kind == "declare";
  const bool takes_name = kind == "setKey" || kind == "rename" || kind == "aim";
  const std::string text = takes_json ? arguments.text("json") : takes_name ? arguments.text("name") : "";
  const std::size_t index = kind == "move" ? static_cast<std::size_t>(arguments.count("index", true).value_or(0)) : 0;
  if (!arguments.problem().empty()) {
    return core::refusal(bad_edit_code, arguments.problem());
  }
  if (kind == "aim") {
    const std::optional<InState> inside = in_state(at);
    const Result<model::StateIndex> target = state_named(text);
    if (!target || !inside || machine() == nullptr) {
      return target ? core::refusal(bad_edit_code, "only a transition has a target") : target.error();
    }
    return set(at, syntax::JsonWriter().value(edit::reference_to(*machine(), inside->state, *target)).take());
  }
  if (kind == "declare" && is_declaration(at)) {
    return take(edit::add_value(project_, value_ref(at, subject_.file), text));
  }
  if (kind == "set" || kind == "append") {
    return kind == "set" ? set(at, text) : append(at, text);
  }
  if (kind == "setKey" || kind == "rename") {
    return kind == "setKey" ? set_key(at, text) : rename(at, text);
  }
  if (kind == "remove" || kind == "move") {
    return kind == "remove" ? remove(at) : move(at, index);
  }
  return core::refusal(bad_edit_code, "there is no such edit");
}

Result<> Draft::set(Pointer at, const std::string& json) {
  const std::optional<InState> inside = in_state(at);
  const bool is_state_key = inside && inside->depth == at.size();
  const syntax::Json* const value = find(at);
  if (is_state_key && value == nullptr) {
    const Result<std::string> file = choose_for_state(inside->state);
    return file ? take(edit::set_in_state(project_, state_ref(inside->state, *file), inside->key, json)) : file.error();
  }
  if (value != nullptr && is_declaration(at) && !json.starts_with('{')) {
    const Result<std::string> file = choose_for(value->where);
    return file ? take(edit::set_value(project_, value_ref(at, *file), json)) : file.error();
  }
  std::size_t depth = at.size();
  while (depth > 0 && find(PointerView(at).first(depth)) == nullptr) {
    --depth;
  }
  if (depth > 0) {
    const bool must_copy = value != nullptr && is_made_with_params(*value);
    if (Result<> editable = make_editable(at, find(PointerView(at).first(depth))->where, must_copy); !editable) {
      return editable;
    }
  }
  const Result<edit::Place> place = place_for(at);
  return place ? take(edit::set(project_, *place, json)) : place.error();
}

Result<> Draft::remove(Pointer at) {
  Result<core::Location> where = key_of(at);
  if (!where) {
    return where.error();
  }
  const std::optional<InState> inside = in_state(at);
  if (is_declaration(at) || (inside && inside->depth == at.size())) {
    const Result<std::string> file = choose_for(*where);
    if (!file) {
      return file.error();
    }
    return take(inside ? edit::set_in_state(project_, state_ref(inside->state, *file), inside->key, std::nullopt)
                       : edit::remove_value(project_, value_ref(at, *file)));
  }
  if (Result<> editable = make_editable(at, *where); !editable) {
    return editable;
  }
  where = key_of(at);
  const Result<edit::Place> place = where ? place_of(*where) : where.error();
  Result<> removed = place ? take(edit::remove(project_, *place)) : place.error();
  // An object is merged, so a base may still give the key. Only null takes that away.
  const auto is_key = [](const auto& step) { return std::holds_alternative<std::string>(step); };
  if (removed && !inside && std::all_of(at.begin(), at.end(), is_key) && find(at) != nullptr) {
    return take(edit::set(project_, *place, "null"));
  }
  return removed;
}

Result<> Draft::append(Pointer list, const std::string& json) {
  if (const std::optional<InState> inside = in_state(list); inside && inside->depth == list.size()) {
    const Result<std::string> file = choose_for_state(inside->state);
    return file ? take(edit::add_to_state(project_, state_ref(inside->state, *file), inside->key, json)) : file.error();
  }
  const syntax::Json* const present = find(list);
  if (present == nullptr) {
    return set(list, "[" + json + "]");
  }
  if (Result<> editable = make_editable(list, present->where); !editable) {
    return editable;
  }
  const Result<edit::Place> place = place_for(list);
  return place ? take(edit::insert(project_, *place, edit::at_end, json)) : place.error();
}

Result<> Draft::move(Pointer item, std::size_t index) {
  const auto beside = [&] {
    Pointer other = item;
    other.back() = index;
    return other;
  };
  const std::size_t* const from = std::get_if<std::size_t>(&item.back());
  if (from == nullptr || find(item) == nullptr || find(beside()) == nullptr) {
    return core::refusal("no-such-value", "there is no such place in the list");
  }
  const bool goes_down = index > *from;
  const bool crosses_files = find(item)->where.source != find(beside())->where.source;
  if (Result<> editable = make_editable(item, find(item)->where, crosses_files); !editable) {
    return editable;
  }
  const Result<edit::Place> moved = place_for(item);
  Result<edit::Place> array = place_for(beside());
  if (!moved || !array) {
    return moved ? array.error() : moved.error();
  }
  const std::size_t* const written = array->path.empty() ? nullptr : std::get_if<std::size_t>(&array->path.back());
  if (written == nullptr) {
    return core::refusal("no-such-value", "an item that is a parameter cannot be moved here");
  }
  const std::size_t before = *written + (goes_down ? 1 : 0);
  array->path.pop_back();
  return take(edit::move(project_, *moved, *array, before));
}

Result<> Draft::set_key(Pointer at, const std::string& key) {
  Result<core::Location> where = key_of(at);
  if (Result<> editable = where ? make_editable(at, *where) : where.error(); !editable) {
    return editable;
  }
  where = key_of(at);
  const Result<edit::Place> place = where ? place_of(*where) : where.error();
  return place ? take(edit::set_key(project_, *place, key)) : place.error();
}

/// A name is one in all files, so there is only one to choose. It is asked all the same.
Result<> Draft::rename(const Pointer& at, const std::string& name) {
  const Result<core::Location> where = key_of(at);
  const Result<std::string> file = where ? choose({where->source->path()}) : where.error();
  if (!file) {
    return file.error();
  }
  const project::Symbol* const symbol = project_.symbol_at(*file, where->offset + 1);
  // What an error keeps from being a name has no uses either.
  return symbol != nullptr ? take(edit::rename(project_, *symbol, name)) : set_key(at, name);
}

}  // namespace stance::inspector
