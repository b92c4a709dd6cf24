# Instrumented code has no speed worth measuring.
if(ESCPIPE_SANITIZE)
  return()
endif()

find_package(benchmark REQUIRED)
add_executable(escpipe_bench filters.cpp)
target_link_libraries(escpipe_bench PRIVATE escpipe benchmark::benchmark)

add_subdirectory(race)
