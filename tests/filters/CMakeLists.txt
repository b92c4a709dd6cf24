escpipe_test(properties SOURCES properties_test.cpp memory_test.cpp)
