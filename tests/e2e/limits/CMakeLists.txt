escpipe_script_test(access_test.py)
escpipe_script_test(compressions_test.py)
escpipe_script_test(quota_test.py)

# Sanitizers have an allocator of their own, and reserve more address space than any limit allows.
if(NOT ESCPIPE_SANITIZE)
  # Preloaded into the command by allocation_test.py.
  add_library(allocation_injector MODULE allocation_injector.c)
  set_target_properties(allocation_injector PROPERTIES C_VISIBILITY_PRESET default
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/lib)
  escpipe_script_test(allocation_test.py)
  escpipe_script_test(address_space_test.py)
endif()
