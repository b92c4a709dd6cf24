add_executable(example_stream stream.c)
add_executable(example_custom_filter custom_filter.cpp)
add_executable(example_rewrite_archive rewrite_archive.cpp)
target_link_libraries(example_stream PRIVATE escpipe::shared)
target_link_libraries(example_custom_filter PRIVATE escpipe::escpipe)
target_link_libraries(example_rewrite_archive PRIVATE escpipe::jobs)
if(ESCPIPE_SANITIZE)
  # The library then needs the sanitizers' C++ run time, which the C driver leaves out.
  set_target_properties(example_stream PROPERTIES LINKER_LANGUAGE CXX)
endif()

add_subdirectory(proxy)
