# `tools/dev fuzz` builds these with clang, with the whole engine instrumented for libFuzzer, ASan and UBSan.
add_custom_target(fuzzers)

foreach(name bytes expression run save recording)
  stance_add_program(fuzz_${name} EXCLUDE_FROM_ALL ${name}.cpp)
  stance_use_internals(fuzz_${name})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${name})
endforeach()
