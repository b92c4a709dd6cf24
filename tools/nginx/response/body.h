/* The body filter. */
#pragma once

#include <escpipe/escpipe.h>

#include "../common/settings.h"

void ngx_http_escpipe_install_body_filter(void);

ngx_int_t ngx_http_escpipe_start_body(ngx_http_request_t* r, escpipe_pipeline* pipeline,
                                      ngx_flag_t is_gzip);

typedef ngx_int_t (*ngx_http_escpipe_send_headers_pt)(ngx_http_request_t* r, void* headers,
                                                      ngx_flag_t is_binary);

/* For a body that is started: calls `send` with its first bytes, or when nginx flushes without any.
 * If they are binary data, and no text in `charset`, the body is inflated but not filtered. */
void ngx_http_escpipe_hold_headers(ngx_http_request_t* r, const char* charset,
                                   ngx_http_escpipe_send_headers_pt send, void* headers);
