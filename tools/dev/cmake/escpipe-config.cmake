# find_package(escpipe [COMPONENTS records net])
#
# Defines escpipe::escpipe (static) and escpipe::shared, and a target for each component asked for.

include(CMakeFindDependencyMacro)

# The static library is C++, so even a C program is linked by the C++ compiler.
enable_language(CXX)
find_dependency(hwy 1.0 CONFIG)
include(${CMAKE_CURRENT_LIST_DIR}/escpipe-targets.cmake)

foreach(escpipe_component IN LISTS escpipe_FIND_COMPONENTS)
  if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/escpipe-${escpipe_component}-targets.cmake)
    set(escpipe_${escpipe_component}_FOUND FALSE)
    if(escpipe_FIND_REQUIRED_${escpipe_component})
      set(escpipe_FOUND FALSE)
      set(escpipe_NOT_FOUND_MESSAGE "escpipe was installed with no component '${escpipe_component}'")
    endif()
    continue()
  endif()

  find_dependency(Threads)
  if(escpipe_component STREQUAL "records")
    find_dependency(OpenSSL COMPONENTS Crypto)
    find_dependency(simdjson CONFIG)
  elseif(escpipe_component STREQUAL "net")
    find_dependency(Boost 1.81 CONFIG)
  endif()
  include(${CMAKE_CURRENT_LIST_DIR}/escpipe-${escpipe_component}-targets.cmake)
  set(escpipe_${escpipe_component}_FOUND TRUE)
endforeach()
unset(escpipe_component)
