find_package(OpenSSL REQUIRED)
escpipe_test(net THREADED SOURCES address_test.cpp log_test.cpp stream_test.cpp
             LIBRARIES escpipe_server OpenSSL::SSL)
