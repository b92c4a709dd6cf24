escpipe_test(records THREADED
             SOURCES json_test.cpp lines_test.cpp log_test.cpp run_test.cpp table_test.cpp
             LIBRARIES escpipe_records)
