add_library(escpipe_io STATIC compression.cpp file.cpp gzip.cpp output_file.cpp sources.cpp zstd.cpp)
target_include_directories(escpipe_io PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)

target_link_libraries(escpipe_io PUBLIC escpipe)
escpipe_link_system_library(escpipe_io isal isa-l/igzip_lib.h)
escpipe_link_system_library(escpipe_io zstd zstd.h)
escpipe_install_libraries(escpipe-records escpipe_io)
