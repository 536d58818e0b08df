target_link_libraries(${target} PRIVATE star_game_core)

# test_programs.py runs them.
if(TARGET samples)
  add_dependencies(tests samples)
endif()
