escpipe_test(c_api SOURCES batch_test.cpp escpipe_test.cpp)
