# Preloaded into the command by faults_test.py.
add_library(fault_injector MODULE fault_injector.c)
set_target_properties(fault_injector PROPERTIES C_VISIBILITY_PRESET default
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/lib)
target_compile_options(fault_injector PRIVATE -fno-sanitize=all)
target_link_options(fault_injector PRIVATE -fno-sanitize=all)

escpipe_script_test(usage_test.py)
escpipe_script_test(input_test.py)
escpipe_script_test(output_test.py)
escpipe_script_test(trees_test.py)
escpipe_script_test(views_test.py)
escpipe_script_test(faults_test.py)
escpipe_script_test(reports_test.py)
escpipe_script_test(manual_test.py)
escpipe_script_test(threads_test.py THREADED)
if(NOT ESCPIPE_SANITIZE)
  escpipe_script_test(memory_test.py)
endif()
