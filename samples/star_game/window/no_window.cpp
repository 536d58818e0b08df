// Stands in for the window where there is no SDL2.
#include <iostream>

#include "star_game/window/window.hpp"

namespace samples {

bool play_in_window(Session& /*session*/) {
  std::cerr << "This star_game was built without SDL2, so it runs only with --headless.\n"
               "`tools/dev play` installs SDL2 and builds it again.\n";
  return false;
}

}  // namespace samples
