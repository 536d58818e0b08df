# `tools/dev fuzz` builds these with clang, with the whole engine instrumented for libFuzzer, ASan and UBSan.
add_custom_target(fuzzers)

foreach(name bytes expression run save recording lsp)
  stance_add_program(fuzz_${name} EXCLUDE_FROM_ALL ${name}.cpp)
  stance_use_internals(fuzz_${name})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${name})
endforeach()

add_library(fuzz_json_mutator OBJECT EXCLUDE_FROM_ALL json_mutator.cpp)
stance_compile_options(fuzz_json_mutator)
stance_use_internals(fuzz_json_mutator)
foreach(name run save recording lsp)
  target_link_libraries(fuzz_${name} PRIVATE fuzz_json_mutator)
endforeach()

file(GLOB lsp_sources CONFIGURE_DEPENDS ../cli/lsp/*.cpp)
target_sources(fuzz_lsp PRIVATE ${lsp_sources})

if(TARGET stance_c)
  stance_add_program(fuzz_c_api EXCLUDE_FROM_ALL c_api.cpp)
  target_link_libraries(fuzz_c_api PRIVATE stance::c stance::stance)
  target_link_options(fuzz_c_api PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_c_api)
endif()
