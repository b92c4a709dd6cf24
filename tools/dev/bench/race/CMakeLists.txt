if(ESCPIPE_SANITIZE)
  return()
endif()

find_package(Boost 1.81 CONFIG QUIET COMPONENTS url)
find_package(CURL QUIET)
if(NOT TARGET Boost::url OR NOT CURL_FOUND)
  message(STATUS "The race is not built: it needs Boost.URL and libcurl")
  return()
endif()

add_executable(race_native runners/native.cpp)
target_link_libraries(race_native PRIVATE escpipe Boost::url CURL::libcurl)
set_target_properties(race_native PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
