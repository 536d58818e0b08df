target_compile_definitions(${target} PRIVATE STANCE_LIVE_FIXTURES="${CMAKE_CURRENT_LIST_DIR}/fixtures")
