#include "form_data.h"

#include <stdio.h>

static void put(form_data_t* form, span_t bytes) {
  ngx_http_escpipe_write_form(&form->filter, bytes.data, bytes.size);
}

/* As browsers do:
 * https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#multipart-form-data */
static void put_name(form_data_t* form, span_t name) {
  while (name.size > 0) {
    const span_t byte = span_take(&name, 1);
    char escape[4];
    const bool is_escaped = is_one_of(byte.data[0], form->name_enders);
    if (is_escaped) snprintf(escape, sizeof escape, "%%%02X", (unsigned char)byte.data[0]);
    put(form, is_escaped ? span_of(escape) : byte);
  }
}

static void put_content(form_data_t* form, span_t content, bool last) {
  delimiter_t* written = &form->written;
  if (ngx_http_escpipe_find_delimiter(written, content) < content.size ||
      (last && written->matched == written->size)) {
    ngx_http_escpipe_stop_form(&form->filter, FORM_REJECTED, "filtered, it holds the boundary");
  }
  put(form, content);
}

static void take_decoded(form_filter_t* filter, const char* bytes, size_t size, bool last) {
  form_data_t* form = (form_data_t*)filter;
  if (form->name_enders != NULL) {
    put_name(form, (span_t){bytes, size});
  } else {
    put_content(form, (span_t){bytes, size}, last);
  }
}

static void take_filtered(form_filter_t* filter, const char* bytes, size_t size, bool last) {
  ngx_http_escpipe_pump(filter, ((form_data_t*)filter)->decoder, bytes, size, last, take_decoded);
}

static void take_encoded(form_filter_t* filter, const char* bytes, size_t size, bool last) {
  ngx_http_escpipe_pump(filter, filter->pipeline, bytes, size, last, take_filtered);
}

/* After the `last` of one text, all three pipelines are ready for the next. */
static void filter_text(form_data_t* form, span_t text, bool last) {
  ngx_http_escpipe_pump(&form->filter, form->encoder, text.data, text.size, last, take_encoded);
  if (!last) return;
  escpipe_reset(form->encoder);
  escpipe_reset(form->filter.pipeline);
  escpipe_reset(form->decoder);
}

/* Its quotes, at its ends or escaped within, stay as they are. */
static void filter_name(form_data_t* form, span_t name) {
  form->name_enders = name.data[0] == '"' ? "\"\r\n" : "\";" WHITE_SPACE;
  while (name.size > 0) {
    filter_text(form, span_take(&name, span_find(name, '"')), true);
    if (name.size > 0) put(form, span_take(&name, 1));
  }
  form->name_enders = NULL;
}

/* Writes what is before `value` in `line`, and takes both off it. */
static void skip_value(form_data_t* form, span_t* line, span_t value) {
  put(form, span_take(line, value.data - line->data));
  span_take(line, value.size);
}

static void filter_header(form_data_t* form, span_t line) {
  const pair_t header = split_pair(line, ':');
  const bool is_text = form->body.part.is_text;
  const char* charset = escpipe_converts_to(form->filter.pipeline);
  if (span_is(header.name, "Content-Disposition")) {
    for (span_t rest = header.value; rest.size > 0;) {
      const pair_t parameter = split_pair(take_item(&rest, ';'), '=');
      const bool is_name = span_is(parameter.name, "name") || span_is(parameter.name, "filename");
      if (!is_name || parameter.value.size == 0) continue;
      skip_value(form, &line, parameter.value);
      filter_name(form, parameter.value);
    }
  } else if (is_text && span_is(header.name, "Content-Type")) {
    const span_t label = charset_of(header.value);
    if (label.size > 0 && charset != NULL) {
      skip_value(form, &line, label);
      put(form, span_of(charset));
    }
  } else if (is_text &&
             (span_is(header.name, "Content-Length") || span_is(header.name, "Content-MD5"))) {
    return;
  }
  put(form, line);
}

/* Unlike a header's name, this one has its letter case. */
static bool is_charset_field(const part_t* part) {
  return part->is_text && part->name.size == strlen(CHARSET_FIELD) &&
         memcmp(part->name.data, CHARSET_FIELD, part->name.size) == 0;
}

static void start_part(form_data_t* form, span_t head) {
  form_filter_t* filter = &form->filter;
  const part_t* part = &form->body.part;
  /* A file's charset is that of its content, not of its name. */
  const size_t label_size = part->is_text ? part->label.size : 0;
  const char* given = ngx_http_escpipe_field_charset(filter, part->label.data, label_size);
  if (!ngx_http_escpipe_start_field(filter, given)) return;
  while (head.size > 0) filter_header(form, ngx_http_escpipe_take_part_header(&head));

  form->written = form->body.delimiter;
  form->content = part->is_text ? CONTENT_IS_FILTERED : CONTENT_IS_KEPT;
  if (is_charset_field(part) && escpipe_converts_to(filter->pipeline) != NULL) {
    form->content = CONTENT_IS_LABEL;
  }
}

static void end_part(form_data_t* form, span_t delimiter) {
  if (form->content == CONTENT_IS_FILTERED) filter_text(form, span_of(""), true);
  if (form->content == CONTENT_IS_LABEL) {
    put_content(form, span_of(escpipe_converts_to(form->filter.pipeline)), true);
    /* An empty part may have done without the line end. */
    if (delimiter.data[0] != '\r') put(form, span_of("\r\n"));
  }
  put(form, delimiter);
}

static void filter_piece(form_data_t* form, piece_t kind, span_t bytes) {
  if (kind == PIECE_HEAD) {
    start_part(form, bytes);
  } else if (kind == PIECE_PART_END) {
    end_part(form, bytes);
  } else if (kind == PIECE_OF_FRAMING || form->content == CONTENT_IS_KEPT) {
    put(form, bytes);
  } else if (form->content == CONTENT_IS_FILTERED) {
    filter_text(form, bytes, false);
  }
}

/* Puts the place before the fault. */
static void locate_fault(form_data_t* form) {
  form_filter_t* filter = &form->filter;
  if (filter->status != FORM_REJECTED || form->body.number == 0) return;
  char located[sizeof filter->fault];
  snprintf(located, sizeof located, "part %zu: %.480s", form->body.number, filter->fault);
  memcpy(filter->fault, located, sizeof located);
}

static void take_piece(void* reader, piece_t kind, span_t bytes) {
  form_data_t* form = reader;
  form_filter_t* filter = &form->filter;
  if (filter->status != FORM_NEEDS_INPUT) return;
  if (!filter->is_searching) {
    filter_piece(form, kind, bytes);
    locate_fault(form);
  } else if (kind >= PIECE_OF_CONTENT && is_charset_field(&form->body.part)) {
    const bool last = kind == PIECE_PART_END;
    ngx_http_escpipe_note_label(filter, bytes.data, last ? 0 : bytes.size, last);
  }
}

void ngx_http_escpipe_start_form_data(form_data_t* form, span_t content_type) {
  form->body = (multipart_t){.take = take_piece, .reader = form};
  ngx_http_escpipe_start_multipart(&form->body, content_type);
  if (form->encoder == NULL) form->encoder = escpipe_new("url-encode:set=rfc3986", NULL, 0);
  if (form->decoder == NULL) form->decoder = escpipe_new("url-decode:plus", NULL, 0);
  if (form->encoder == NULL || form->decoder == NULL) {
    ngx_http_escpipe_stop_form(&form->filter, FORM_FAILED, "out of memory");
  }
}

void ngx_http_escpipe_filter_form_data(form_data_t* form, span_t bytes, bool last) {
  ngx_http_escpipe_read_multipart(&form->body, bytes, last);
  /* The search leaves a fault to the second pass, which may meet an earlier one. */
  if (form->body.fault == NULL || form->filter.is_searching) return;
  if (form->filter.status != FORM_NEEDS_INPUT) return;
  ngx_http_escpipe_stop_form(&form->filter, FORM_REJECTED, form->body.fault);
  locate_fault(form);
}
