cmake_minimum_required(VERSION 3.21)
project(stance VERSION 0.1.0 DESCRIPTION "Game state machines written in JSON" LANGUAGES CXX)

option(STANCE_BUILD_TESTS "Build Stance's tests" ${PROJECT_IS_TOP_LEVEL})
option(STANCE_WARNINGS_AS_ERRORS "Treat warnings in Stance's own code as errors" OFF)

include(cmake/options.cmake)
add_subdirectory(engine)

if(STANCE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
