file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp)
escpipe_test(records THREADED SOURCES ${sources} LIBRARIES escpipe_records)
