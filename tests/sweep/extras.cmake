target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tools/cli/thread_pool.cpp)
