# What every target of the project is compiled with.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# Private headers are named by their path from the root: "engine/core/ascii.hpp".
include_directories(${PROJECT_SOURCE_DIR})
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
# Only debug builds use anything of libhwy, which is slow to load.
add_link_options(LINKER:--as-needed)

# See Unity.cmake. With OFF the first build is slower, and the build after an edit quicker.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
if(CMAKE_UNITY_BUILD)
  # g++ takes each of the included files for a header.
  add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
endif()

# Which system_NAME files implement the system.hpp headers.
if(WIN32)
  set(ESCPIPE_SYSTEM windows)
  add_compile_definitions(_WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN NOMINMAX)
  # g++ spills AVX registers with aligned moves, but cannot align the stack for them on Windows:
  # https://gcc.gnu.org/bugzilla/show_bug.cgi?id=54412
  add_compile_options(-Wa,-muse-unaligned-vector-move)
  # As much for each thread as on Linux.
  add_link_options(LINKER:--stack,0x800000)
else()
  set(ESCPIPE_SYSTEM linux)
endif()

if(ESCPIPE_SANITIZE)
  add_compile_options(-O1 -gline-tables-only -fsanitize=${ESCPIPE_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${ESCPIPE_SANITIZE})
endif()
if(ESCPIPE_BUILD_FUZZERS)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
