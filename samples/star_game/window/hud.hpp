// All that is written over the arena.
#pragma once

#include <string_view>

#include "star_game/game.hpp"
#include "star_game/window/canvas.hpp"

namespace samples {

/// The score, lives and power-ups, or the screen that the stage is in.
void draw_hud(Canvas& canvas, const Game& game);

/// A panel at the bottom, for the news of an edit. Long lines wrap, and what does not fit is left to the terminal.
void draw_notice(Canvas& canvas, std::string_view heading, std::string_view body, Colour colour);

}  // namespace samples
