escpipe_test(markup SOURCES markup_test.cpp)
