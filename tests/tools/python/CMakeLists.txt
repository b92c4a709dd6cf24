# An ordinary interpreter cannot load an instrumented library.
if(ESCPIPE_INSTALL AND NOT ESCPIPE_SANITIZE)
  escpipe_script_test(python_test.py)
  set_property(TEST python_test APPEND PROPERTY ENVIRONMENT_MODIFICATION
               PYTHONPATH=path_list_prepend:${PROJECT_BINARY_DIR}/python)
endif()
