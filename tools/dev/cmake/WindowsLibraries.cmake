# Stands in for the system's packages in the Windows build. C libraries come prebuilt where
# conda-forge has them; its C++ libraries have MSVC's ABI. The rest are Debian's, as on Linux.

set(CMAKE_CXX_STANDARD 20)
set(kit_sources ${WINDOWS_KIT}/sources)

# Has find_package(NAME) succeed, with the targets that are defined below.
foreach(package boost fmt gtest hwy simdjson)
  file(TOUCH ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${package}-config.cmake)
  file(WRITE ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${package}-config-version.cmake
       "set(PACKAGE_VERSION_COMPATIBLE TRUE)")
endforeach()

# kit_library(NAME [ALIAS name] [SOURCES glob...] [INCLUDES folder...] [OPTIONS flag...])
function(kit_library name)
  cmake_parse_arguments(ARG "" "ALIAS" "SOURCES;INCLUDES;OPTIONS" ${ARGN})
  if(ARG_SOURCES)
    file(GLOB sources ${ARG_SOURCES})
    add_library(${name} STATIC EXCLUDE_FROM_ALL ${sources})
    target_compile_options(${name} PRIVATE -w ${ARG_OPTIONS})
    target_include_directories(${name} SYSTEM PRIVATE ${ARG_INCLUDES})
  else()
    add_library(${name} INTERFACE)
  endif()
  target_include_directories(${name} SYSTEM INTERFACE ${ARG_INCLUDES})
  if(ARG_ALIAS)
    add_library(${ARG_ALIAS} ALIAS ${name})
  endif()
endfunction()

set(headers ${WINDOWS_KIT}/headers)
kit_library(kit_hwy ALIAS hwy::hwy INCLUDES ${headers})
kit_library(kit_boost ALIAS Boost::headers INCLUDES ${headers})

kit_library(kit_fmt ALIAS fmt::fmt SOURCES ${kit_sources}/fmtlib/src/format.cc
            INCLUDES ${kit_sources}/fmtlib/include)
kit_library(kit_simdjson ALIAS simdjson::simdjson
            SOURCES ${kit_sources}/simdjson/singleheader/simdjson.cpp
            INCLUDES ${kit_sources}/simdjson/singleheader OPTIONS -Wa,-muse-unaligned-vector-move)

kit_library(kit_program_options ALIAS Boost::program_options
            SOURCES ${kit_sources}/boost1.81/libs/program_options/src/*.cpp
            INCLUDES ${headers} OPTIONS -O0)

set(google /usr/src/googletest)
kit_library(kit_gmock ALIAS GTest::gmock_main
            SOURCES ${google}/google*/src/g*-all.cc ${google}/googlemock/src/gmock_main.cc
            INCLUDES ${google}/googletest ${google}/googletest/include
                     ${google}/googlemock ${google}/googlemock/include
            OPTIONS -O0)

kit_library(kit_brotli SOURCES ${kit_sources}/brotli/c/common/*.c ${kit_sources}/brotli/c/dec/*.c
            INCLUDES ${kit_sources}/brotli/c/include)
kit_library(kit_uchardet
            SOURCES ${kit_sources}/uchardet/src/*.cpp ${kit_sources}/uchardet/src/LangModels/*.cpp)
set_target_properties(kit_program_options kit_brotli PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_target_properties(kit_gmock kit_uchardet PROPERTIES UNITY_BUILD OFF)

# What escpipe_link_system_library would look for.
set(ESCPIPE_BROTLIDEC_LIBRARY kit_brotli)
set(ESCPIPE_BROTLIDEC_INCLUDE_DIR ${kit_sources}/brotli/c/include)
set(ESCPIPE_UCHARDET_LIBRARY kit_uchardet)
set(ESCPIPE_UCHARDET_INCLUDE_DIR ${headers})
set(ESCPIPE_ISAL_LIBRARY ${kit_sources}/libisal/bin/isa-l.a)
set(ESCPIPE_ISAL_INCLUDE_DIR ${headers})
set(ESCPIPE_BZ2_LIBRARY ${WINDOWS_KIT}/prebuilt/Library/lib/libbz2.lib)
