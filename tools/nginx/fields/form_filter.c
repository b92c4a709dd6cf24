#include "form_filter.h"

#include <stdlib.h>

#include "form_data.h"
#include "urlencoded.h"

typedef struct {
  /* Each starts with its filter. */
  union {
    form_filter_t filter;
    urlencoded_t urlencoded;
    form_data_t form_data;
  } as;
  bool is_multipart;
  span_t content_type;
} any_form_t;

static bool is_multipart(span_t content_type) {
  return span_is(without_parameters(content_type), "multipart/form-data");
}

bool ngx_http_escpipe_is_form(const char* content_type) {
  const span_t type = span_of(content_type);
  return is_multipart(type) ||
         span_is(without_parameters(type), "application/x-www-form-urlencoded");
}

static void start_pass(any_form_t* form, bool is_searching) {
  form_filter_t* filter = &form->as.filter;
  filter->status = FORM_NEEDS_INPUT;
  filter->is_searching = is_searching;
  if (form->is_multipart) {
    ngx_http_escpipe_start_form_data(&form->as.form_data, form->content_type);
  } else {
    ngx_http_escpipe_start_urlencoded(&form->as.urlencoded);
  }
  if (is_searching || !ngx_http_escpipe_start_field(filter, filter->declared)) return;
  const char* written = escpipe_converts_to(filter->pipeline);
  const span_t label = charset_of(form->content_type);
  const char* labelled = escpipe_find_charset(label.data, label.size);
  filter->changes_charset =
      label.size > 0 && written != NULL && (labelled == NULL || strcmp(labelled, written) != 0);
}

form_filter_t* ngx_http_escpipe_new_form_filter(const char* pipeline, const char* content_type,
                                                form_writer_t write, void* owner) {
  any_form_t* form = calloc(1, sizeof *form);
  if (form == NULL) return NULL;
  form->content_type = span_of(content_type != NULL ? content_type : "");
  form->is_multipart = is_multipart(form->content_type);
  form_filter_t* filter = &form->as.filter;
  filter->write = write;
  filter->owner = owner;
  filter->pipeline_text = pipeline;
  filter->whole_values = content_type == NULL || form->is_multipart;
  const span_t label = charset_of(form->content_type);
  filter->declared = ngx_http_escpipe_field_charset(filter, label.data, label.size);
  /* `_charset_` may come after the fields that it speaks of. */
  start_pass(form, filter->declared == NULL);
  return filter;
}

void ngx_http_escpipe_filter_form(form_filter_t* filter, const char* bytes, size_t size,
                                  bool last) {
  any_form_t* form = (any_form_t*)filter;
  if (filter->status == FORM_STARTS_OVER) start_pass(form, false);
  if (form->is_multipart) {
    ngx_http_escpipe_filter_form_data(&form->as.form_data, (span_t){bytes, size}, last);
  } else {
    ngx_http_escpipe_filter_urlencoded(&form->as.urlencoded, (span_t){bytes, size}, last);
  }
  if (!last || filter->status != FORM_NEEDS_INPUT) return;
  if (filter->is_searching) {
    ngx_http_escpipe_note_label(filter, NULL, 0, true);
  } else {
    filter->status = FORM_DONE;
  }
}

void ngx_http_escpipe_free_form_filter(form_filter_t* filter) {
  any_form_t* form = (any_form_t*)filter;
  if (form == NULL) return;
  if (form->is_multipart) {
    escpipe_free(form->as.form_data.encoder);
    escpipe_free(form->as.form_data.decoder);
  }
  escpipe_free(filter->pipeline);
  free(form);
}
