file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
escpipe_test(catalogue SOURCES ${sources})
