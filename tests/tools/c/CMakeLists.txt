escpipe_test(c_api SOURCES batch_test.cpp escpipe_test.cpp)
target_compile_definitions(c_api_test PRIVATE PROJECT_VERSION="${PROJECT_VERSION}")
