escpipe_test(batch SOURCES batch_test.cpp)
