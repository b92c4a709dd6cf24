escpipe_test(records THREADED
             SOURCES feed_test.cpp json_test.cpp lines_test.cpp log_test.cpp run_test.cpp
                     table_test.cpp views_test.cpp xml_test.cpp
             LIBRARIES escpipe_records)
