# ngx_http_escpipe_module.so, for the nginx that Debian's nginx-dev describes.

# These need nothing of nginx, so tests and fuzzers can link them.
file(GLOB fields CONFIGURE_DEPENDS fields/*.c)
add_library(escpipe_form_fields STATIC EXCLUDE_FROM_ALL ${fields})
target_link_libraries(escpipe_form_fields PUBLIC escpipe)

find_path(ESCPIPE_NGINX_SOURCE conf_flags PATHS /usr/share/nginx/src
          DOC "The source tree of the nginx-dev package")
if(NOT ESCPIPE_NGINX_SOURCE)
  message(STATUS "nginx-dev not found: the nginx module is not built")
  return()
endif()
if(ESCPIPE_SANITIZE)
  return()  # The packaged nginx cannot load an instrumented module.
endif()

set(nginx ${CMAKE_CURRENT_BINARY_DIR}/nginx)
set(module_table ${nginx}/objs/ngx_http_escpipe_module_modules.c)
add_custom_command(
  OUTPUT ${module_table} ${nginx}/objs/ngx_auto_config.h
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/configure-nginx ${ESCPIPE_NGINX_SOURCE} ${nginx}
  DEPENDS config configure-nginx ${ESCPIPE_NGINX_SOURCE}/src/core/nginx.h
  COMMENT "Configuring nginx"
  VERBATIM)

find_package(ZLIB REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.c common/*.c negotiation/*.c request/*.c response/*.c)
add_library(ngx_http_escpipe_module MODULE ${sources} ${module_table})
set_target_properties(ngx_http_escpipe_module PROPERTIES PREFIX "")
set(nginx_headers core event event/modules event/quic http http/modules http/v2 http/v3 os/unix)
list(TRANSFORM nginx_headers PREPEND ${ESCPIPE_NGINX_SOURCE}/src/)
target_include_directories(ngx_http_escpipe_module SYSTEM PRIVATE ${nginx_headers} ${nginx}/objs)
# nginx fixes the signatures of its callbacks.
target_compile_options(ngx_http_escpipe_module PRIVATE -Wno-unused-parameter)
target_link_libraries(ngx_http_escpipe_module PRIVATE escpipe_form_fields ZLIB::ZLIB)
target_link_options(ngx_http_escpipe_module PRIVATE LINKER:--exclude-libs,ALL)
