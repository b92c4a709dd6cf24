file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
escpipe_test(charset SOURCES ${sources})

add_test(NAME generated_tables
         COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/tools/dev/generators/entities.py --check)
