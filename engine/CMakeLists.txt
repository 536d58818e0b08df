find_package(nlohmann_json 3.11 REQUIRED)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

add_library(stance STATIC)
add_library(stance::stance ALIAS stance)
stance_compile_options(stance)
target_include_directories(stance PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(stance PRIVATE fmt::fmt Threads::Threads)

# One object library a stage, so that a test can link a stage without those after it.
foreach(folder core syntax model program runtime analysis host host/scenario host/live host/verify)
  string(REPLACE "/" "_" stage stance_${folder})
  if(folder STREQUAL host)
    file(GLOB sources CONFIGURE_DEPENDS src/host/*.cpp)
  else()
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${folder}/*.cpp)
  endif()
  if(sources)
    add_library(${stage} OBJECT ${sources})
    stance_compile_options(${stage})
    target_include_directories(${stage} PUBLIC include src)
    target_link_libraries(${stage} PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
    target_sources(stance PRIVATE $<TARGET_OBJECTS:${stage}>)
    if(NOT folder MATCHES "^(runtime|host|host/live|host/verify)$")
      target_compile_options(${stage} PRIVATE ${STANCE_COLD_OPTIONS})
    endif()
  endif()
endforeach()

# As one unit, whatever the rest is, so that the runtime's small functions inline into each other.
set_target_properties(stance_runtime PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# Its templates would use up all the inlining that g++ allows a unit.
target_compile_options(stance_runtime PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=300>)
