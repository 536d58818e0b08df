add_test(NAME stages COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/check_includes.py)

if(TARGET bench_footprint)
  add_dependencies(tests bench_footprint)
  add_test(NAME footprint COMMAND bench_footprint)
endif()
