/* Filters the fields of a query or a form, in the charset that it declares. */
#pragma once

#include "field_filter.h"

/* Whether a body of this Content-Type is a form, of either kind. */
bool ngx_http_escpipe_is_form(const char* content_type);

/* `content_type` is NULL for a query. Both strings must outlive it. NULL if memory is short. */
form_filter_t* ngx_http_escpipe_new_form_filter(const char* pipeline, const char* content_type,
                                                form_writer_t write, void* owner);

/* Takes all the bytes. The filter's `status` then says how to go on. */
void ngx_http_escpipe_filter_form(form_filter_t* filter, const char* bytes, size_t size, bool last);

/* Accepts NULL. */
void ngx_http_escpipe_free_form_filter(form_filter_t* filter);
