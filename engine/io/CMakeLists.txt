find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

file(GLOB system CONFIGURE_DEPENDS *_${ESCPIPE_SYSTEM}.cpp)
add_library(escpipe_io STATIC
            bzip2.cpp compression.cpp file.cpp gzip.cpp output_file.cpp sources.cpp xz.cpp zstd.cpp
            members/decompressed_source.cpp members/member_log.cpp members/member_search.cpp
            members/stored_window.cpp ${system})
target_include_directories(escpipe_io PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)

target_link_libraries(escpipe_io PUBLIC escpipe Threads::Threads
                      PRIVATE fmt::fmt $<$<PLATFORM_ID:Windows>:shlwapi>)
escpipe_link_system_library(escpipe_io isal isa-l/igzip_lib.h)
escpipe_link_system_library(escpipe_io zstd zstd.h)
escpipe_link_system_library(escpipe_io lzma lzma.h)
escpipe_link_system_library(escpipe_io bz2 bzlib.h)
escpipe_install_libraries(escpipe-records escpipe_io)
