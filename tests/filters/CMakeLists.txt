escpipe_test(codecs SOURCES
  catalogue/options_test.cpp
  charset/guess_test.cpp charset/transcode_test.cpp
  html/decode_test.cpp html/encode_test.cpp html/markup_test.cpp
  url/decode_test.cpp url/encode_test.cpp)
escpipe_test(properties SOURCES properties_test.cpp memory_test.cpp)

add_test(NAME generated_tables
         COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/tools/generators/tables.py --check)
