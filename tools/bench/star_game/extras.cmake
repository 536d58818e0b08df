target_link_libraries(${target} PRIVATE star_game_core)
