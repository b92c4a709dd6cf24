escpipe_test(io SOURCES compression_test.cpp sources_test.cpp LIBRARIES escpipe_io)
