#include "kit/graph/action_texts.hpp"

#include <algorithm>
#include <vector>

#include "core/text.hpp"
#include "model/definition.hpp"
#include "model/keys.hpp"
#include "syntax/json_writer.hpp"

namespace stance::graph {
namespace {

std::string value_in_action(const syntax::Json& value) {
  if (value.kind != syntax::Json::Kind::object) {
    return value.kind == syntax::Json::Kind::string ? std::string(value.string())
                                                    : syntax::JsonWriter().value(value).take();
  }
  std::string fields;
  for (const syntax::JsonMember& member : value.members()) {
    fields += (fields.empty() ? "" : ", ") + member.key + " = " + value_in_action(member.value);
  }
  return fields;
}

}  // namespace

ActionTexts::ActionTexts(const model::Machine& machine) { index(machine.definition->expanded); }

void ActionTexts::index(const syntax::Json& json) {
  if (json.kind == syntax::Json::Kind::string || json.kind == syntax::Json::Kind::object) {
    by_place_.emplace(std::pair(json.where.source, json.where.offset), &json);
  }
  for (const syntax::Json& item : json.items()) {
    index(item);
  }
  for (const syntax::JsonMember& member : json.members()) {
    index(member.value);
  }
}

std::string ActionTexts::in_braces(const model::Actions& actions) const {
  std::string text;
  for (const model::Action& action : actions) {
    text += (text.empty() ? " " : "; ") + of(action);
  }
  return " {" + text + " }";
}

std::string ActionTexts::of(const model::Action& action) const {
  const syntax::Json& written = *by_place_.at({action.where.source, action.where.offset});
  if (written.kind == syntax::Json::Kind::string) {
    return std::string(written.string());
  }
  // In the order of the table of its keys, which begins with the verb. A `pause_all` has that key in the verb's place.
  std::vector<const syntax::JsonMember*> members;
  for (const syntax::JsonMember& member : written.members()) {
    if (!core::is_among(member.key, "note allow then else do")) {
      members.push_back(&member);
    }
  }
  const model::Keys keys = model::form_of(action.kind).keys;
  const auto rank_of = [&](const syntax::JsonMember* member) {
    return std::find_if(keys.begin(), keys.end(), [&](const syntax::Key& key) { return key.name == member->key; });
  };
  std::stable_sort(members.begin(), members.end(),
                   [&](const auto* one, const auto* other) { return rank_of(one) < rank_of(other); });
  std::string text;
  for (const syntax::JsonMember* member : members) {
    const std::string quote = member->key == "log" ? "\"" : "";
    text += (text.empty() ? "" : " ") + member->key + " " + quote + value_in_action(member->value) + quote;
  }
  if (action.kind == model::ActionKind::branch || action.kind == model::ActionKind::loop) {
    text +=
        in_braces(action.then_actions) + (action.else_actions.empty() ? "" : " else" + in_braces(action.else_actions));
  }
  return text;
}

}  // namespace stance::graph
