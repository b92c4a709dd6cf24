add_test(NAME example_stream COMMAND sh -c "$0 'html-decode | url-decode' < $1"
         $<TARGET_FILE:example_stream> ${PROJECT_SOURCE_DIR}/examples/sample.html)
set_tests_properties(example_stream PROPERTIES
                     PASS_REGULAR_EXPRESSION "Café “窓辺”.*/wiki/窓辺\\?lang=ja&q=crème")

add_test(NAME example_custom_filter COMMAND example_custom_filter)
set_tests_properties(example_custom_filter PROPERTIES PASS_REGULAR_EXPRESSION "^FISH &amp. CHIPS\n$")

escpipe_script_test(rewrite_archive_test.py)
