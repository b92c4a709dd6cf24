# The Python package: in build/python, in the installed tree, and in a wheel.

find_package(Python3 3.10 COMPONENTS Interpreter Development.Module)
if(NOT Python3_Development.Module_FOUND)
  message(STATUS "The Python package is left out: it needs Python's headers")
  return()
endif()

set(ESCPIPE_INSTALL_PYTHONDIR lib/python3/dist-packages
    CACHE STRING "Where the Python package is installed, under the prefix")
set(built ${PROJECT_BINARY_DIR}/python/escpipe)
set(installed ${ESCPIPE_INSTALL_PYTHONDIR}/escpipe)

# With the stable ABI, one build serves every Python from 3.10 on.
function(escpipe_python_module target name)
  add_library(${target} MODULE ${ARGN})
  target_compile_definitions(${target} PRIVATE Py_LIMITED_API=0x030A0000)
  target_link_libraries(${target} PRIVATE escpipe Python3::Module)
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${name} SUFFIX .abi3.so
                        LIBRARY_OUTPUT_DIRECTORY ${built})
  install(TARGETS ${target} DESTINATION ${installed} COMPONENT python)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
escpipe_python_module(escpipe_python _native ${sources})

# Filtering needs no shared library. So it takes uchardet, for fallback=auto, as an archive where
# there is one, and pages are a module of their own, loaded at its first use.
if(ESCPIPE_BUILD_TOOLS)
  find_library(ESCPIPE_UCHARDET_ARCHIVE NAMES libuchardet.a uchardet REQUIRED)
  target_sources(escpipe_python PRIVATE ${PROJECT_SOURCE_DIR}/tools/archive/http/charset_guess.cpp)
  target_compile_definitions(escpipe_python PRIVATE ESCPIPE_HAS_UCHARDET)
  target_include_directories(escpipe_python SYSTEM PRIVATE ${ESCPIPE_UCHARDET_INCLUDE_DIR})
  target_link_libraries(escpipe_python PRIVATE ${ESCPIPE_UCHARDET_ARCHIVE})
  target_link_options(escpipe_python PRIVATE LINKER:--exclude-libs,libuchardet.a)

  find_package(simdjson CONFIG REQUIRED)
  escpipe_python_module(escpipe_python_pages _pages pages/module.cpp native/interpreter.cpp)
  target_link_libraries(escpipe_python_pages PRIVATE escpipe_archive simdjson::simdjson)
  target_link_options(escpipe_python_pages PRIVATE LINKER:--as-needed)
endif()

file(GLOB modules CONFIGURE_DEPENDS escpipe/*.py escpipe/*.pyi escpipe/py.typed)
set(spark ${PROJECT_SOURCE_DIR}/tools/bindings/spark)
file(MAKE_DIRECTORY ${built})
foreach(path ${modules} ${spark} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  cmake_path(GET path FILENAME name)
  file(CREATE_LINK ${path} ${built}/${name} SYMBOLIC)
endforeach()

install(FILES ${modules} DESTINATION ${installed} COMPONENT python)
install(DIRECTORY ${spark} DESTINATION ${installed} COMPONENT python PATTERN __pycache__ EXCLUDE)

if(SKBUILD)
  include(Wheel.cmake)
elseif(ESCPIPE_BUILD_TOOLS)
  cmake_path(ABSOLUTE_PATH installed BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE full)
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_BINDIR BASE_DIRECTORY ${full}/bin OUTPUT_VARIABLE way)
  file(CREATE_LINK ${way}/escpipe ${CMAKE_CURRENT_BINARY_DIR}/escpipe SYMBOLIC)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/escpipe DESTINATION ${installed}/bin COMPONENT python)
endif()
