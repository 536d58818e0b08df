// The keys of every object in a definition. The loader reads by these tables, and `stance schema` is written from them.
#pragma once

#include <span>
#include <string_view>

#include "model/machine.hpp"
#include "syntax/object_reader.hpp"

namespace stance::model {

using Keys = std::span<const syntax::Key>;

Keys definition_keys();
Keys global_keys();
Keys state_keys();
Keys region_keys();
Keys transition_keys();
Keys pick_keys();
/// Of a var or a constant that is written as an object.
Keys variable_keys();

/// An action object, which is told by its first key.
struct ActionForm {
  ActionKind kind = ActionKind::assign;
  Keys keys;

  std::string_view verb() const { return keys.front().name; }
};

std::span<const ActionForm> action_forms();

/// A word that a key may have as its value.
template <class Meaning>
struct Choice {
  std::string_view name;
  Meaning meaning;
};

std::span<const Choice<LogLevel>> level_choices();
std::span<const Choice<Resume>> resume_choices();

}  // namespace stance::model
