escpipe_test(parallel THREADED SOURCES blocks_test.cpp charset_census_test.cpp stream_test.cpp
             LIBRARIES escpipe_parallel)
