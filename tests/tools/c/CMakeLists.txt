escpipe_test(c_api SOURCES batch_test.cpp escpipe_test.cpp)

file(STRINGS ${PROJECT_SOURCE_DIR}/tools/bindings/c/include/escpipe/escpipe.h macros
     REGEX "^#define ESCPIPE_VERSION_")
string(REGEX MATCHALL "[0-9]+" numbers "${macros}")
list(JOIN numbers . header_version)
add_test(NAME c_version
         COMMAND ${CMAKE_COMMAND} -E $<IF:$<STREQUAL:${header_version},${PROJECT_VERSION}>,true,false>)
