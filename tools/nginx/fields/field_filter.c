#include "field_filter.h"

#include <stdio.h>

#include "../common/span.h"

void ngx_http_escpipe_stop_form(form_filter_t* filter, form_status_t status, const char* fault) {
  if (filter->status != FORM_NEEDS_INPUT) return;
  filter->status = status;
  snprintf(filter->fault, sizeof filter->fault, "%s", fault);
}

void ngx_http_escpipe_write_form(form_filter_t* filter, const char* bytes, size_t size) {
  if (size > 0 && filter->status == FORM_NEEDS_INPUT &&
      !filter->write(filter->owner, bytes, size)) {
    ngx_http_escpipe_stop_form(filter, FORM_FAILED, "the result cannot be stored");
  }
}

const char* ngx_http_escpipe_field_charset(form_filter_t* filter, const char* label, size_t size) {
  if (size == 0) return filter->declared;
  const char* name = escpipe_find_charset(label, size);
  if (name != NULL) return name;
  if (filter->unknown_label[0] == '\0') {
    memcpy(filter->unknown_label, label, size < MAX_LABEL ? size : MAX_LABEL);
  }
  return filter->declared;
}

void ngx_http_escpipe_note_label(form_filter_t* filter, const char* bytes, size_t size, bool last) {
  if (filter->status != FORM_NEEDS_INPUT) return;
  for (size_t i = 0; i < size && filter->label_size < MAX_LABEL; i++) {
    filter->label[filter->label_size++] = bytes[i];
  }
  if (!last) return;
  filter->declared = ngx_http_escpipe_field_charset(filter, filter->label, filter->label_size);
  filter->status = FORM_STARTS_OVER;
}

bool ngx_http_escpipe_start_field(form_filter_t* filter, const char* charset) {
  if (filter->pipeline != NULL && filter->pipeline_charset == charset) {
    escpipe_reset(filter->pipeline);
    return true;
  }
  const escpipe_options options = {
      .size = sizeof options, .whole_values = filter->whole_values, .charset = charset};
  char fault[sizeof filter->fault];
  escpipe_free(filter->pipeline);
  filter->pipeline = escpipe_new_with(filter->pipeline_text, &options, fault, sizeof fault);
  filter->pipeline_charset = charset;
  if (filter->pipeline == NULL) ngx_http_escpipe_stop_form(filter, FORM_FAILED, fault);
  return filter->pipeline != NULL;
}

void ngx_http_escpipe_pump(form_filter_t* filter, escpipe_pipeline* pipeline, const char* bytes,
                           size_t size, bool last, form_stage_t next) {
  span_t rest = {bytes, size};
  escpipe_status status = ESCPIPE_NEED_OUTPUT;
  while (status == ESCPIPE_NEED_OUTPUT && filter->status == FORM_NEEDS_INPUT) {
    char out[4096];
    size_t consumed = 0;
    size_t produced = 0;
    status =
        escpipe_step(pipeline, rest.data, rest.size, &consumed, out, sizeof out, &produced, last);
    span_take(&rest, consumed);
    next(filter, out, produced, status == ESCPIPE_DONE);
  }
  if (status == ESCPIPE_ERROR) {
    ngx_http_escpipe_stop_form(filter, FORM_REJECTED, escpipe_error(pipeline));
  }
}
