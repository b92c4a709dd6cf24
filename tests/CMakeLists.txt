find_package(GTest REQUIRED)
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

# What ThreadSanitizer builds and runs: the tests declared THREADED.
add_custom_target(threaded_tests)

# escpipe_test(NAME [THREADED] [BUSY] SOURCES file... [LIBRARIES target...]): one GoogleTest program.
# Its files are compiled together, which parses GoogleTest once. Optimising the tests' own code
# takes longer than it saves, unless they are BUSY.
function(escpipe_test name)
  cmake_parse_arguments(ARG "THREADED;BUSY" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name}_test ${ARG_SOURCES})
  set_target_properties(${name}_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  target_compile_options(${name}_test PRIVATE
                         $<IF:$<AND:$<BOOL:${ARG_BUSY}>,$<PLATFORM_ID:Linux>>,-O1,-O0>
                         $<$<BOOL:${ESCPIPE_BUILD_FUZZERS}>:-fno-sanitize=fuzzer-no-link>)
  target_link_libraries(${name}_test PRIVATE escpipe ${ARG_LIBRARIES} GTest::gmock_main)
  add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1)
  if(ARG_THREADED)
    set_tests_properties(${name} PROPERTIES LABELS threaded)
    add_dependencies(threaded_tests ${name}_test)
  endif()
endfunction()

# escpipe_script_test(FILE [THREADED]): one unittest module, which finds what was built under
# $ESCPIPE_BUILD. $ESCPIPE_SANITIZE is empty unless that is instrumented.
function(escpipe_script_test file)
  cmake_parse_arguments(ARG "THREADED" "" "" ${ARGN})
  cmake_path(GET file STEM name)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT
    "ESCPIPE_BUILD=${PROJECT_BINARY_DIR};ESCPIPE_SANITIZE=${ESCPIPE_SANITIZE};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests")
  if(ARG_THREADED)
    set_tests_properties(${name} PROPERTIES LABELS threaded)
    add_dependencies(threaded_tests escpipe_cli)
  endif()
endfunction()

file(GLOB_RECURSE lists CONFIGURE_DEPENDS */CMakeLists.txt)
list(FILTER lists EXCLUDE REGEX "/(fixtures|node_modules)/")
# On Windows, tests/windows covers the tools.
if(NOT ESCPIPE_BUILD_TOOLS OR WIN32)
  list(FILTER lists INCLUDE REGEX "/tests/(engine/core|filters|tools/c)/")
endif()
list(REMOVE_ITEM lists ${CMAKE_CURRENT_LIST_FILE})
foreach(list ${lists})
  cmake_path(GET list PARENT_PATH directory)
  add_subdirectory(${directory})
endforeach()
