# What a game's makers use, and a game does not ship. It has no public header: stance::cli and stance::inspector front it.
stance_require(fmt Threads)

add_library(stance_kit STATIC)
stance_compile_options(stance_kit)
target_link_libraries(stance_kit PUBLIC stance::stance PRIVATE fmt::fmt Threads::Threads)

# Each part is a folder, or several small ones, with its own flags and unity files.
foreach(part lint verify "scenario;replay;inspection;why" "graph;manifest;schema;wording" "project;edit" assist sweep)
  list(GET part 0 name)
  list(TRANSFORM part APPEND /*.cpp)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${part})
  add_library(stance_kit_${name} OBJECT ${sources})
  stance_compile_options(stance_kit_${name})
  target_link_libraries(stance_kit_${name} PRIVATE stance_internals)
  target_sources(stance_kit PRIVATE $<TARGET_OBJECTS:stance_kit_${name}>)
  if(NOT name STREQUAL verify)
    target_compile_options(stance_kit_${name} PRIVATE ${STANCE_COLD_OPTIONS})
  endif()
endforeach()
