escpipe_test(core SOURCES pipeline_test.cpp pipeline_string_test.cpp wording_test.cpp
             ../simd/byte_finder_test.cpp)
