escpipe_test(jobs THREADED SOURCES jobs_test.cpp LIBRARIES escpipe_jobs)
