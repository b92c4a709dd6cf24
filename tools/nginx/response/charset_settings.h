/* nginx's own "charset" and "source_charset", to which it has no interface. */
#pragma once

#include "../common/settings.h"

/* Each is empty if it is not set. */
typedef struct {
  ngx_str_t charset;
  ngx_str_t source_charset;
} ngx_http_escpipe_charset_settings_t;

ngx_http_escpipe_charset_settings_t ngx_http_escpipe_charset_settings(ngx_http_request_t* r);
