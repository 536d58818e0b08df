#include "kit/graph/captions.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/text.hpp"
#include "core/unicode.hpp"
#include "kit/wording/wording.hpp"

namespace stance::graph {
namespace {

using model::StateIndex;
using model::Transition;

constexpr std::size_t caption_width = 34;

}  // namespace

std::string fit_for_picture(std::string_view text, std::size_t longest) {
  std::size_t end = std::min(text.size(), longest);
  while (end < text.size() && end > 0 && core::is_continuation(text[end])) {
    --end;
  }
  std::string result = core::printable(text.substr(0, end)) + (end < text.size() ? "..." : "");
  // XML has no room for these two characters, even as references.
  for (const std::string_view banned : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"}) {
    for (std::size_t place = result.find(banned); place != std::string::npos; place = result.find(banned, place)) {
      result.replace(place, banned.size(), "?");
    }
  }
  return result;
}

std::vector<std::string> caption_lines(std::string text) {
  std::vector<std::string> lines;
  while (text.size() > caption_width) {
    const auto after = [&](std::string_view mark) {
      const std::size_t place = text.rfind(mark, caption_width);
      return place == std::string::npos ? 0 : place + mark.size();
    };
    std::size_t cut = std::max(after(" && "), after(" || "));
    const auto before = [&](std::string_view word) {
      const std::size_t place = text.rfind(word, caption_width * 4 / 3);
      return place == std::string::npos ? 0 : place + 1;
    };
    cut = cut > 0 ? cut : std::max({before(" for "), before(" if "), before(" sort_by ")});
    cut = cut > 0 || text.size() < caption_width * 4 / 3 ? cut : after(" ");
    if (cut < 2) {
      break;
    }
    lines.push_back(text.substr(0, cut - 1));
    text.erase(0, cut);
  }
  lines.push_back(std::move(text));
  return lines;
}

void name_target(Caption& caption, const std::string& name) {
  std::string& words = caption.details.empty() ? caption.trigger : caption.details.back();
  words += (words.empty() ? "→ " : " → ") + name;
}

void name_source(Caption& caption, const std::string& words) {
  caption.trigger = words + (caption.trigger.empty() ? "" : ", " + caption.trigger);
}

std::vector<std::string> Captions::lines_of(const model::Actions& actions) const {
  std::vector<std::string> lines;
  for (const model::Action& action : action_texts_ ? std::span(actions) : std::span<const model::Action>()) {
    const std::size_t first = lines.size();
    for (const std::string& line : caption_lines(fit_for_picture(action_texts_->of(action)))) {
      lines.push_back((lines.size() == first ? "/ " : "\u00A0\u00A0") + line);  // No-break spaces survive layout.
    }
  }
  return lines;
}

std::string Captions::name_of(StateIndex state) const {
  const std::size_t known = view_.is_hidden(state) ? model::path_of(machine_, view_.drawn_as(state)).size() + 1 : 0;
  return fit_for_picture(model::path_of(machine_, state).substr(known));
}

Caption Captions::caption_of_shorthand(const Transition& transition) const {
  const std::string key(wording::shorthand_key(transition));
  Caption caption{.kind = transition.trigger};
  if (!key.empty()) {
    const std::string trigger = wording::trigger_text(library_, transition);
    const std::string value = transition.guard.empty() ? trigger.substr(trigger.find(' ') + 1) : transition.guard.text;
    caption.details = caption_lines(key + " " + fit_for_picture(value));
  }
  return caption;
}

Caption Captions::caption_of(const Transition& transition) const {
  Caption caption{"", fit_for_picture(wording::trigger_text(library_, transition)), {}, transition.trigger};
  caption.actions = lines_of(transition.actions);
  if (!transition.guard.empty()) {
    caption.details = caption_lines("[" + fit_for_picture(transition.guard.text) + "]");
  } else if (caption.trigger.empty()) {
    caption.trigger = is_below_a_poll(transition) ? "otherwise" : "each tick";
  }
  std::string remarks;
  const auto remark = [&](bool applies, const char* text) {
    remarks += applies ? (remarks.empty() ? "" : ", ") + std::string(text) : "";
  };
  remark(transition.resume == model::Resume::shallow, "resume");
  remark(transition.resume == model::Resume::deep && !transition.to_previous, "resume deep");
  remark(transition.keep_time, "keep time");
  remark(transition.external, "external");
  remark(!transition.hold, "no hold");
  if (!remarks.empty()) {
    caption.details.push_back("(" + remarks + ")");
  }
  return caption;
}

bool Captions::is_below_a_poll(const Transition& transition) const {
  const Transition* const first = &machine_.transitions[machine_.states[transition.source].transitions.front()];
  for (const Transition* above = &transition; above != first;) {
    if ((--above)->trigger == model::Trigger::polled) {
      return true;
    }
  }
  return false;
}

std::vector<std::string> Captions::words_of(const Transition& transition, const model::PickEntry& entry) {
  std::vector<std::string> words = caption_lines((transition.is_best ? "score " : "weight ") +
                                                 (entry.weight.empty() ? "1" : fit_for_picture(entry.weight.text)));
  if (!entry.condition.empty()) {
    const std::vector<std::string> condition = caption_lines("[" + fit_for_picture(entry.condition.text) + "]");
    words.insert(words.end(), condition.begin(), condition.end());
  }
  return words;
}

std::vector<Head> Captions::heads_of(const Transition& transition) const {
  std::vector<Head> heads;
  std::map<StateIndex, std::size_t> shared_heads;
  const auto add_way = [&](model::Targets targets, const std::vector<std::string>& words) {
    std::set<std::size_t> worded;
    for (const StateIndex target : view_.shows(transition, targets) ? targets : model::Targets()) {
      const bool is_from_outside = !view_.is_inside(transition.source) && !view_.takes_out(transition, targets);
      if (is_from_outside && !view_.leads_inside(target)) {
        continue;
      }
      const StateIndex drawn = is_from_outside && !view_.is_inside(target) ? view_.focus() : view_.drawn_as(target);
      const bool is_shared = drawn != target || view_.is_folded(drawn);
      const std::size_t place = is_shared ? shared_heads.try_emplace(drawn, heads.size()).first->second : heads.size();
      Head& head = place < heads.size() ? heads[place] : heads.emplace_back(Head{drawn});
      const bool is_first = worded.insert(place).second;
      if (is_first) {
        head.words.insert(head.words.end(), words.begin(), words.end());
      }
      if (drawn != target) {
        head.words.push_back((is_first ? "→ " : "and ") + name_of(target));
      }
    }
  };
  add_way(transition.targets, {});
  for (const model::PickEntry& entry : transition.pick) {
    add_way(entry.targets, words_of(transition, entry));
  }
  return heads;
}

}  // namespace stance::graph
