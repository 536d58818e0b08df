#pragma once

#include "star_game/session.hpp"

namespace samples {

/// Plays in a window until it is closed or the session is over. False, after saying why, if there can be no window.
bool play_in_window(Session& session);

}  // namespace samples
