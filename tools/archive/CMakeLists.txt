# Web archives: their framing, HTTP payloads, digests, rewriting and extraction.

find_package(fmt REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(escpipe_archive STATIC ${sources})
target_link_libraries(escpipe_archive PUBLIC escpipe_records escpipe_parallel
                      PRIVATE fmt::fmt OpenSSL::Crypto)
escpipe_link_system_library(escpipe_archive brotlidec brotli/decode.h)
escpipe_link_system_library(escpipe_archive idn2 idn2.h)
escpipe_link_system_library(escpipe_archive uchardet uchardet/uchardet.h)
escpipe_link_system_library(escpipe_archive zip zip.h)
escpipe_install_libraries(escpipe-jobs escpipe_archive)
