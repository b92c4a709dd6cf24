/* Pipelines in nginx's terms: owned by a pool, writing to a string, and reporting to the log. */
#pragma once

#include <escpipe/escpipe.h>

#include "settings.h"
#include "span.h"

/* Each gives a pipeline that is freed with the pool, or logs why not and gives NULL. */
escpipe_pipeline* ngx_http_escpipe_configure(ngx_conf_t* cf, const ngx_str_t* text,
                                             escpipe_options options);
escpipe_pipeline* ngx_http_escpipe_build(ngx_http_request_t* r, const ngx_str_t* text,
                                         escpipe_options options);

/* Appends to an array of bytes, and percent-encodes those that `is_unsafe` picks, if given. */
ngx_int_t ngx_http_escpipe_append(ngx_array_t* result, span_t bytes,
                                  ngx_flag_t (*is_unsafe)(u_char));

/* Logs "DIRECTIVE: FAULT", and makes the fault the value of $escpipe_error. */
void ngx_http_escpipe_report(ngx_http_request_t* r, const char* directive, const char* fault);
void ngx_http_escpipe_warn_of_label(ngx_http_request_t* r, const char* directive, span_t label);
