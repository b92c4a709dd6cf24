/* A form of type multipart/form-data. Each text field, name and file name is percent-encoded,
 * filtered and decoded again, so that a pipeline for the other kind of form serves this one too. */
#pragma once

#include "field_filter.h"
#include "multipart.h"

typedef struct {
  form_filter_t filter;
  escpipe_pipeline* encoder;
  escpipe_pipeline* decoder;
  /* What becomes of the part's content. */
  enum { CONTENT_IS_KEPT, CONTENT_IS_FILTERED, CONTENT_IS_LABEL } content;
  /* While a name is filtered, the bytes that would end it. Else NULL. */
  const char* name_enders;
  /* Watches the filtered content, which must not come to hold a delimiter. */
  delimiter_t written;
  multipart_t body;
} form_data_t;

/* Before each pass over the form. The owner frees `encoder` and `decoder`. */
void ngx_http_escpipe_start_form_data(form_data_t* form, span_t content_type);
void ngx_http_escpipe_filter_form_data(form_data_t* form, span_t bytes, bool last);
