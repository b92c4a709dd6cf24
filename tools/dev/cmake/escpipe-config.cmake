# find_package(escpipe [COMPONENTS jobs records net])
#
# Defines escpipe::escpipe (static) and escpipe::shared, and a target for each component asked for.

include(CMakeFindDependencyMacro)

# The static library is C++, so even a C program is linked by the C++ compiler.
enable_language(CXX)
include(${CMAKE_CURRENT_LIST_DIR}/escpipe-targets.cmake)

set(escpipe_components ${escpipe_FIND_COMPONENTS})
if("jobs" IN_LIST escpipe_components)
  list(PREPEND escpipe_components records)
endif()

foreach(escpipe_component IN LISTS escpipe_components)
  if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/escpipe-${escpipe_component}-targets.cmake)
    set(escpipe_${escpipe_component}_FOUND FALSE)
    if(escpipe_FIND_REQUIRED_${escpipe_component})
      set(escpipe_FOUND FALSE)
      set(escpipe_NOT_FOUND_MESSAGE "escpipe was installed with no component '${escpipe_component}'")
    endif()
    continue()
  endif()

  find_dependency(Threads)
  find_dependency(fmt CONFIG)
  if(escpipe_component STREQUAL "jobs")
    find_dependency(OpenSSL COMPONENTS Crypto)
  elseif(escpipe_component STREQUAL "records")
    find_dependency(simdjson CONFIG)
  elseif(escpipe_component STREQUAL "net")
    find_dependency(Boost 1.81 CONFIG)
  endif()
  include(${CMAKE_CURRENT_LIST_DIR}/escpipe-${escpipe_component}-targets.cmake)
  set(escpipe_${escpipe_component}_FOUND TRUE)
endforeach()
unset(escpipe_component)
unset(escpipe_components)
