// The words of a picture. They are printable, and not escaped.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kit/graph/action_texts.hpp"
#include "kit/graph/diagram.hpp"
#include "kit/graph/view.hpp"

namespace stance::graph {

inline constexpr std::size_t longest_caption = 240;  // bytes

std::string fit_for_picture(std::string_view text, std::size_t longest = longest_caption);
/// Breaks after `&&` or `||` where it can, or before a clause of a comprehension, and else at a space.
std::vector<std::string> caption_lines(std::string text);

/// For an end of an arrow that is not drawn as a shape of its own.
void name_target(Caption& caption, const std::string& name);
void name_source(Caption& caption, const std::string& words);

/// A state that is drawn, and the words of each way by which one transition leads there.
struct Head {
  model::StateIndex state = 0;
  std::vector<std::string> words = {};
};

class Captions {
 public:
  Captions(const model::Library& library, const model::Machine& machine, const View& view, bool with_actions)
      : library_(library), machine_(machine), view_(view) {
    if (with_actions) {
      action_texts_.emplace(machine);
    }
  }

  bool has_actions() const { return action_texts_.has_value(); }
  /// None unless actions are shown.
  std::vector<std::string> lines_of(const model::Actions& actions) const;
  /// The path of a hidden state, from the folded one on; else the whole path.
  std::string name_of(model::StateIndex state) const;
  Caption caption_of(const model::Transition& transition) const;
  /// In the words of its key; none if it has no key.
  Caption caption_of_shorthand(const model::Transition& transition) const;
  /// Targets that are drawn as one state share an arrow, whose words name them.
  std::vector<Head> heads_of(const model::Transition& transition) const;

 private:
  bool is_below_a_poll(const model::Transition& transition) const;
  static std::vector<std::string> words_of(const model::Transition& transition, const model::PickEntry& entry);

  const model::Library& library_;
  const model::Machine& machine_;
  const View& view_;
  std::optional<ActionTexts> action_texts_;
};

}  // namespace stance::graph
