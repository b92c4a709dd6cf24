# An ordinary interpreter cannot load an instrumented module. arrow_test.py needs pyarrow, so it is
# run by hand or by CI.
if(TARGET escpipe_python AND NOT ESCPIPE_SANITIZE)
  foreach(name python_test python_extract_test python_page_test python_lifetime_test)
    escpipe_script_test(${name}.py)
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT_MODIFICATION
                 PYTHONPATH=path_list_prepend:${PROJECT_BINARY_DIR}/python)
  endforeach()
endif()
