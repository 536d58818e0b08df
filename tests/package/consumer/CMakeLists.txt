# A game outside the project, which gets Stance in the way that WAY names.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES CXX)

if(WAY STREQUAL "find_package")
  find_package(stance 0.1 REQUIRED COMPONENTS cli)
  add_executable(game_command command.cpp)
  target_link_libraries(game_command PRIVATE stance::cli)
elseif(WAY STREQUAL "add_subdirectory")
  add_subdirectory(${STANCE_FROM} _deps/stance-build)
else()
  include(FetchContent)
  FetchContent_Declare(stance GIT_REPOSITORY ${STANCE_FROM} GIT_TAG main)
  FetchContent_MakeAvailable(stance)
endif()

add_executable(game game.cpp)
target_link_libraries(game PRIVATE stance::stance)
