/* A form filter in nginx's terms, for a query or a body. */
#pragma once

#include "../common/settings.h"
#include "../fields/form_filter.h"

/* One with the location's pipeline, which is freed with the request. NULL if memory is short. */
form_filter_t* ngx_http_escpipe_start_fields(ngx_http_request_t* r, const char* content_type,
                                             form_writer_t write, void* owner);

/* Logs what there is to say of one that has ended, and returns what a phase handler does. */
ngx_int_t ngx_http_escpipe_end_fields(ngx_http_request_t* r, const form_filter_t* filter,
                                      const char* place);
