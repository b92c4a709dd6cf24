add_library(escpipe_parallel STATIC
            block_output.cpp block_reader.cpp blocks.cpp charset_census.cpp stage_totals.cpp
            stream.cpp threads.cpp)
target_link_libraries(escpipe_parallel PUBLIC escpipe_io)
escpipe_install_libraries(escpipe-records escpipe_parallel)
