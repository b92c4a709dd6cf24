add_library(escpipe_io STATIC compression.cpp file.cpp gzip.cpp output_file.cpp sources.cpp zstd.cpp)
target_include_directories(escpipe_io PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)

find_library(ESCPIPE_ISAL_LIBRARY isal REQUIRED)
find_library(ESCPIPE_ZSTD_LIBRARY zstd REQUIRED)
target_link_libraries(escpipe_io PUBLIC escpipe PRIVATE ${ESCPIPE_ISAL_LIBRARY} ${ESCPIPE_ZSTD_LIBRARY})
