// Whether runs may be played at the same time. They have a world each, but the game's C++ is the same for all.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/library.hpp"

namespace stance::sweep {

struct Sharing {
  /// A function, property or keyed type of the game's that is not registered as local; or empty.
  std::string not_local;
  /// The properties of the whole registry that a run could change for the others.
  std::vector<std::string> globals;
};

/// Goes by the names that stand in `texts`, which are all the files and options. That errs on the safe side, and also
/// covers conditions, measures and what a step reloads.
Sharing find_sharing(const core::Types& types, const std::vector<std::string_view>& texts);

}  // namespace stance::sweep
