if(ESCPIPE_SANITIZE)
  return()  # Beast is slow to compile, and the tests of escpipe::net cover what this uses.
endif()

add_executable(example_proxy proxy.cpp)
target_link_libraries(example_proxy PRIVATE escpipe::net)
