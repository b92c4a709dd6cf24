# What the folders' own CMakeLists.txt call.

include(GNUInstallDirs)

# For a library that has no CMake package. Its headers may be under any prefix.
function(escpipe_link_system_library target name header)
  string(TOUPPER ESCPIPE_${name} cached)
  find_library(${cached}_LIBRARY ${name} REQUIRED)
  find_path(${cached}_INCLUDE_DIR ${header} REQUIRED)
  target_include_directories(${target} SYSTEM PRIVATE ${${cached}_INCLUDE_DIR})
  target_link_libraries(${target} PRIVATE ${${cached}_LIBRARY})
endfunction()

# Installs the libraries and their public headers in an export set, which is a component of the
# CMake package. escpipe_NAME is exported as escpipe::NAME.
function(escpipe_install_libraries export_set)
  if(NOT ESCPIPE_INSTALL)
    return()
  endif()
  foreach(target ${ARGN})
    string(REGEX REPLACE "^escpipe_" "" name ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
    get_target_property(directory ${target} SOURCE_DIR)
    if(EXISTS ${directory}/include)
      install(DIRECTORY ${directory}/include/ TYPE INCLUDE)
    endif()
  endforeach()
  install(TARGETS ${ARGN} EXPORT ${export_set} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  set_property(GLOBAL APPEND PROPERTY ESCPIPE_EXPORT_SETS ${export_set})
endfunction()
