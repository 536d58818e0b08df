include(${PROJECT_SOURCE_DIR}/cmake/stance-httplib.cmake)
if(TARGET stance_inspector)
  target_link_libraries(${target} PRIVATE stance::inspector stance::httplib)
endif()
