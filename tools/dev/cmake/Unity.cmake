# Most of the time to compile a small file goes to its headers, so each target's C++ files are
# compiled as one, and its kernels as another. File-local names must therefore differ in a target.

# Highway includes this file again for each instruction set. Each kernel names itself for that, so
# the last lines take the name back.
function(escpipe_join_kernels target)
  get_target_property(binary_dir ${target} BINARY_DIR)
  set(joined ${binary_dir}/CMakeFiles/${target}.dir/Unity/kernels.cpp)
  list(JOIN ARGN "\"\n#include \"" kernels)
  file(CONFIGURE OUTPUT ${joined} @ONLY CONTENT [[
#include "engine/simd/targets.hpp"
#define HWY_TARGET_INCLUDE "@joined@"
#include <hwy/foreach_target.h>
#include "@kernels@"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "@joined@"
]])
  target_sources(${target} PRIVATE ${joined})
  set_property(SOURCE ${joined} TARGET_DIRECTORY ${target} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
  set_property(SOURCE ${ARGN} TARGET_DIRECTORY ${target} PROPERTY HEADER_FILE_ONLY ON)
endfunction()

function(escpipe_sort_sources target)
  get_target_property(directory ${target} SOURCE_DIR)
  get_property(sources TARGET ${target} PROPERTY SOURCES)
  list(FILTER sources INCLUDE REGEX "[.](c|cpp)$")
  set(kernels "")
  foreach(source ${sources})
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${directory})
    # C is quick as it is, and no other file should meet the macros of <windows.h>.
    if(source MATCHES "([.]c|_windows[.]cpp)$")
      set_property(SOURCE ${source} TARGET_DIRECTORY ${target} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
      continue()
    endif()
    file(STRINGS ${source} is_kernel REGEX "^#include <hwy/foreach_target.h>")
    if(is_kernel)
      list(APPEND kernels ${source})
    endif()
  endforeach()
  if(kernels)
    escpipe_join_kernels(${target} ${kernels})
  endif()
endfunction()

set(directories ${PROJECT_SOURCE_DIR})
while(directories)
  list(POP_FRONT directories directory)
  get_directory_property(targets DIRECTORY ${directory} BUILDSYSTEM_TARGETS)
  foreach(target ${targets})
    escpipe_sort_sources(${target})
  endforeach()
  get_directory_property(subdirectories DIRECTORY ${directory} SUBDIRECTORIES)
  list(APPEND directories ${subdirectories})
endwhile()
