find_package(Catch2 REQUIRED)

# One program a folder: tests/model builds model_tests.
foreach(folder core syntax model program runtime analysis host)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(sources)
    add_executable(${folder}_tests ${sources})
    stance_compile_options(${folder}_tests)
    target_include_directories(${folder}_tests PRIVATE . ${PROJECT_SOURCE_DIR}/engine/src)
    target_compile_definitions(${folder}_tests PRIVATE STANCE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_link_libraries(${folder}_tests PRIVATE stance::stance Catch2::Catch2WithMain)
    add_test(NAME ${folder} COMMAND ${folder}_tests)
  endif()
endforeach()
