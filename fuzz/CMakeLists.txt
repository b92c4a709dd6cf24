# Each NAME.cpp here is one libFuzzer target, built as fuzz/NAME. Its dictionary is
# dictionaries/NAME.dict, or else default.dict, and its seed corpus is seeds/NAME.

file(GLOB targets CONFIGURE_DEPENDS *.cpp)
foreach(source ${targets})
  cmake_path(GET source STEM name)
  add_executable(fuzz_${name} ${source})
  set_target_properties(fuzz_${name} PROPERTIES OUTPUT_NAME ${name}
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzz)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  target_link_libraries(fuzz_${name} PRIVATE escpipe_archive escpipe_server)
endforeach()
target_link_libraries(fuzz_form_fields PRIVATE escpipe_form_fields)
