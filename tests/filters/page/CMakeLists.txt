file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp)
escpipe_test(page BUSY SOURCES ${sources})
