/* A query, or a form of type application/x-www-form-urlencoded: one stream for the pipeline. */
#pragma once

#include "../common/span.h"
#include "field_filter.h"

typedef struct {
  form_filter_t filter;
  /* How much of "&_charset_=" the latest bytes spell. After all of it comes the field's value. */
  size_t matched;
} urlencoded_t;

/* Before each pass over the form. */
void ngx_http_escpipe_start_urlencoded(urlencoded_t* form);
void ngx_http_escpipe_filter_urlencoded(urlencoded_t* form, span_t bytes, bool last);
