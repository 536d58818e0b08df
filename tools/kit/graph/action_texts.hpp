// Actions in their author's words, for a picture.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>

#include "model/machine.hpp"
#include "syntax/json.hpp"

namespace stance::graph {

/// It goes by the expanded definition, so an included file's actions have their params put in.
class ActionTexts {
 public:
  explicit ActionTexts(const model::Machine& machine);

  /// With all that is inside it: "send alarm to boss", "if hurt { flee() } else { fight() }". Not printable yet.
  std::string of(const model::Action& action) const;

 private:
  void index(const syntax::Json& json);
  std::string in_braces(const model::Actions& actions) const;

  std::map<std::pair<const core::Source*, std::uint32_t>, const syntax::Json*> by_place_;
};

}  // namespace stance::graph
