# Cross-compiles for 64-bit Windows with what tools/dev/windows fetches into build-windows/kit.

cmake_path(SET WINDOWS_KIT NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../../build-windows/kit)

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER ${WINDOWS_KIT}/compiler/bin/x86_64-w64-mingw32-gcc)
set(CMAKE_CXX_COMPILER ${WINDOWS_KIT}/compiler/bin/x86_64-w64-mingw32-g++)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)

# GCC's own runtime goes into each program, and the C runtime is Windows' UCRT.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-static -s")
set(CMAKE_SHARED_LINKER_FLAGS_INIT "-static -s")

set(CMAKE_FIND_ROOT_PATH ${WINDOWS_KIT}/prebuilt/Library)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
