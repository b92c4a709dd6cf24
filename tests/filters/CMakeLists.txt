escpipe_test(properties BUSY SOURCES properties_test.cpp memory_test.cpp)
