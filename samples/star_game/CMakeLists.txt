# The game proper, which the tests and the benchmark play too. It needs no SDL2.
add_library(star_game_core STATIC autopilot.cpp game.cpp session.cpp)
stance_compile_options(star_game_core)
target_link_libraries(star_game_core PUBLIC stance_samples $<TARGET_NAME_IF_EXISTS:stance::inspector>)

if(NOT STANCE_BUILD_SAMPLES)
  return()
endif()

find_package(CLI11 2.1 REQUIRED)
find_package(spdlog REQUIRED)
find_package(SDL2 2.0.12 QUIET CONFIG)

stance_add_program(star_game main.cpp)
target_compile_definitions(star_game PRIVATE STAR_GAME_DEFINITIONS="${PROJECT_SOURCE_DIR}/definitions/star_game")
target_link_libraries(star_game PRIVATE star_game_core CLI11::CLI11 spdlog::spdlog)
# CLI11 is slow to compile, and this file seldom changes.
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(TARGET SDL2::SDL2)
  target_sources(star_game PRIVATE window/canvas.cpp window/hud.cpp window/scene.cpp window/shapes.cpp window/window.cpp)
  target_link_libraries(star_game PRIVATE SDL2::SDL2)
  set_source_files_properties(window/canvas.cpp window/window.cpp PROPERTIES COMPILE_DEFINITIONS SDL_MAIN_HANDLED)
else()
  message(STATUS "The star game has no window: that needs SDL2. tools/dev play installs it.")
  target_sources(star_game PRIVATE window/no_window.cpp)
endif()
