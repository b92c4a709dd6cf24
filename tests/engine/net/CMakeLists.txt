escpipe_test(net THREADED SOURCES address_test.cpp stream_test.cpp LIBRARIES escpipe::net)
