#include "urlencoded.h"

static const char key[] = "&" CHARSET_FIELD "=";

static bool is_in_label(const urlencoded_t* form) { return form->matched == sizeof key - 1; }

static span_t take_to_label(urlencoded_t* form, span_t* bytes) {
  size_t size = 0;
  for (; size < bytes->size && !is_in_label(form); size++) {
    const char byte = bytes->data[size];
    form->matched = byte == key[form->matched] ? form->matched + 1 : byte == '&';
  }
  return span_take(bytes, size);
}

static span_t take_label(urlencoded_t* form, span_t* bytes) {
  const span_t label = span_take(bytes, span_find(*bytes, '&'));
  if (bytes->size > 0) form->matched = 0;
  return label;
}

static void write_relabelled(form_filter_t* filter, const char* bytes, size_t size, bool last) {
  (void)last; /* Nothing is held back. */
  urlencoded_t* form = (urlencoded_t*)filter;
  const char* charset = escpipe_converts_to(filter->pipeline);
  if (charset == NULL) {
    ngx_http_escpipe_write_form(filter, bytes, size);
    return;
  }
  for (span_t rest = {bytes, size}; rest.size > 0;) {
    if (is_in_label(form)) {
      take_label(form, &rest);
      continue;
    }
    const span_t kept = take_to_label(form, &rest);
    ngx_http_escpipe_write_form(filter, kept.data, kept.size);
    if (is_in_label(form)) ngx_http_escpipe_write_form(filter, charset, strlen(charset));
  }
}

void ngx_http_escpipe_start_urlencoded(urlencoded_t* form) { form->matched = 1; }

void ngx_http_escpipe_filter_urlencoded(urlencoded_t* form, span_t bytes, bool last) {
  form_filter_t* filter = &form->filter;
  if (!filter->is_searching) {
    ngx_http_escpipe_pump(filter, filter->pipeline, bytes.data, bytes.size, last, write_relabelled);
    return;
  }
  take_to_label(form, &bytes);
  const span_t label = take_label(form, &bytes);
  ngx_http_escpipe_note_label(filter, label.data, label.size, bytes.size > 0);
}
