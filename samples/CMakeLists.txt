# The samples' entity types, which the stance command, the tests and the benchmarks share.
add_library(stance_samples STATIC register_all.cpp star_game/arena.cpp star_game/player.cpp west_world/miner.cpp)
stance_compile_options(stance_samples)
target_include_directories(stance_samples PUBLIC .)
target_link_libraries(stance_samples PUBLIC stance::stance)

if(STANCE_BUILD_SAMPLES)
  stance_add_program(hello hello/main.cpp)
  target_link_libraries(hello PRIVATE stance::stance)
endif()
