# What a WARC payload needs: HTTP, its codings, and charset declarations.

find_library(ESCPIPE_BROTLI_LIBRARY brotlidec REQUIRED)

add_library(escpipe_payload STATIC
            brotli.cpp codings.cpp content_type.cpp page_charset.cpp text_codec.cpp)
target_link_libraries(escpipe_payload
                      PUBLIC escpipe_records escpipe_parallel PRIVATE ${ESCPIPE_BROTLI_LIBRARY})
