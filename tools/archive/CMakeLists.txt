# Web archives: their framing, HTTP payloads and digests.

find_package(OpenSSL REQUIRED COMPONENTS Crypto)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(escpipe_archive STATIC ${sources})
target_link_libraries(escpipe_archive PUBLIC escpipe_records escpipe_parallel PRIVATE OpenSSL::Crypto)
escpipe_link_system_library(escpipe_archive brotlidec brotli/decode.h)
escpipe_install_libraries(escpipe-jobs escpipe_archive)
