file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
escpipe_test(script SOURCES ${sources})
