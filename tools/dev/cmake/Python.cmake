# The Python package, with a link to its library inside it: in build/python, and installed.

set(ESCPIPE_INSTALL_PYTHONDIR lib/python3/dist-packages
    CACHE STRING "Where the Python package is installed, under the prefix")

get_target_property(soversion escpipe_shared SOVERSION)
set(soname libescpipe.so.${soversion})
set(sources ${PROJECT_SOURCE_DIR}/tools/bindings/python/escpipe)
set(spark_sources ${PROJECT_SOURCE_DIR}/tools/bindings/spark)

set(package ${PROJECT_BINARY_DIR}/python/escpipe)
file(REMOVE_RECURSE ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS ${sources}/*.py ${sources}/py.typed)
foreach(path ${modules} ${spark_sources} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${soname})
  cmake_path(GET path FILENAME name)
  file(CREATE_LINK ${path} ${package}/${name} SYMBOLIC)
endforeach()

set(package ${ESCPIPE_INSTALL_PYTHONDIR}/escpipe)
install(FILES ${modules} DESTINATION ${package})
install(DIRECTORY ${spark_sources} DESTINATION ${package} PATTERN __pycache__ EXCLUDE)

cmake_path(ABSOLUTE_PATH package BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE full_package)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY ${full_package}
           OUTPUT_VARIABLE package_to_libdir)
file(CREATE_LINK ${package_to_libdir}/${soname} ${PROJECT_BINARY_DIR}/library-link SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/library-link DESTINATION ${package} RENAME ${soname})
