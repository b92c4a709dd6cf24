add_executable(example_stream stream.c)
add_executable(example_custom_filter custom_filter.cpp)
target_link_libraries(example_stream PRIVATE escpipe::shared)
target_link_libraries(example_custom_filter PRIVATE escpipe::escpipe)

add_subdirectory(proxy)
