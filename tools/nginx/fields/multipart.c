#include "multipart.h"

enum { LINE_END_SIZE = 2 };

size_t ngx_http_escpipe_find_delimiter(delimiter_t* delimiter, span_t bytes) {
  span_t rest = bytes;
  while (rest.size > 0) {
    if (delimiter->matched == 0) span_take(&rest, span_find(rest, '\r'));
    if (rest.size == 0) break;
    const char byte = rest.data[0];
    /* With anything else after it, the boundary is only the start of a line of content. */
    if (delimiter->matched == delimiter->size && is_one_of(byte, WHITE_SPACE)) break;
    if (delimiter->matched > delimiter->size && byte == '-') break;
    if (delimiter->matched <= delimiter->size && byte == delimiter->text[delimiter->matched]) {
      delimiter->matched++;
      span_take(&rest, 1);
    } else {
      delimiter->matched = 0; /* Its only CR is its first byte, so no other match has begun. */
    }
  }
  return bytes.size - rest.size;
}

span_t ngx_http_escpipe_take_part_header(span_t* head) {
  size_t size = LINE_END_SIZE;
  while (size < head->size &&
         (memcmp(head->data + size - LINE_END_SIZE, "\r\n", LINE_END_SIZE) != 0 ||
          is_one_of(head->data[size], " \t"))) {
    size++;
  }
  return span_take(head, size < head->size ? size : head->size);
}

/* A stray quote could hide `filename`, and a file would be filtered as text. */
static bool is_well_quoted(span_t value) {
  if (span_find(value, '"') == value.size) return true;
  if (value.size < 2 || value.data[0] != '"' || span_end(value)[-1] != '"') return false;
  for (size_t i = 1; i + 1 < value.size; i++) {
    if (value.data[i] == '"' && value.data[i - 1] != '\\') return false;
  }
  return true;
}

/* These two give a fault, or NULL. */
static const char* read_disposition(span_t value, part_t* part) {
  if (!span_is(take_item(&value, ';'), "form-data")) return "its disposition is not form-data";
  bool has_name = false;
  while (value.size > 0) {
    const pair_t parameter = split_pair(take_item(&value, ';'), '=');
    if (!is_well_quoted(parameter.name) || !is_well_quoted(parameter.value)) {
      return "its Content-Disposition has a stray quote";
    }
    if (span_is(parameter.name, "name")) part->name = span_trim(parameter.value, "\"");
    has_name |= span_is(parameter.name, "name") || span_is(parameter.name, "name*");
    if (span_is(parameter.name, "filename") || span_is(parameter.name, "filename*")) {
      part->is_text = false;
    }
  }
  return has_name ? NULL : "it has no name";
}

static const char* read_part(span_t head, part_t* part) {
  *part = (part_t){.is_text = true};
  size_t dispositions = 0;
  while (head.size > LINE_END_SIZE) {
    const pair_t header = split_pair(ngx_http_escpipe_take_part_header(&head), ':');
    if (header.value.data == NULL) return "a header has no colon";
    if (span_is(header.name, "Content-Disposition")) {
      const char* fault = read_disposition(header.value, part);
      if (fault != NULL) return fault;
      dispositions++;
    } else if (span_is(header.name, "Content-Type")) {
      part->is_text &=
          header.value.size == 0 || span_is(without_parameters(header.value), "text/plain");
      part->label = charset_of(header.value);
    } else if (span_is(header.name, "Content-Transfer-Encoding")) {
      part->is_text &= span_is(header.value, "7bit") || span_is(header.value, "8bit") ||
                       span_is(header.value, "binary");
    }
  }
  return dispositions == 1 ? NULL : "it needs exactly one Content-Disposition";
}

static void expect_delimiter(multipart_t* body) {
  body->implied = body->delimiter.matched = LINE_END_SIZE;
}

void ngx_http_escpipe_start_multipart(multipart_t* body, span_t content_type) {
  const span_t boundary = span_trim(parameter_of(content_type, "boundary"), "\"");
  if (boundary.size == 0 || boundary.size > MAX_BOUNDARY ||
      span_find(boundary, '\r') < boundary.size) {
    body->fault = "its Content-Type needs a boundary of 1 to 70 characters";
    return;
  }
  delimiter_t* delimiter = &body->delimiter;
  *delimiter = (delimiter_t){.text = "\r\n--", .size = 4 + boundary.size};
  memcpy(delimiter->text + 4, boundary.data, boundary.size);
  delimiter->text[delimiter->size] = '-';
  expect_delimiter(body);
}

/* Hands over the first `size` bytes of the delimiter's text, which were held back. */
static void release(multipart_t* body, piece_t kind, size_t size) {
  const char* text = body->delimiter.text;
  body->take(body->reader, kind, span_between(text + body->implied, text + size));
  body->implied = 0;
}

static void read_to_delimiter(multipart_t* body, span_t* bytes) {
  const bool in_part = body->place == IN_CONTENT;
  const piece_t kind = in_part ? PIECE_OF_CONTENT : PIECE_OF_FRAMING;
  delimiter_t* delimiter = &body->delimiter;
  const size_t held = delimiter->matched;
  const span_t read = span_take(bytes, ngx_http_escpipe_find_delimiter(delimiter, *bytes));
  if (held + read.size > delimiter->matched) {
    release(body, kind, held);
    body->take(body->reader, kind, (span_t){read.data, read.size - delimiter->matched});
  }
  if (bytes->size == 0) return;
  release(body, in_part ? PIECE_PART_END : PIECE_OF_FRAMING, delimiter->matched);
  body->place = delimiter->matched > delimiter->size ? IN_EPILOGUE : IN_PADDING;
}

static void read_line_end(multipart_t* body, span_t byte) {
  if (body->place == IN_PADDING && is_one_of(byte.data[0], " \t\r")) {
    if (byte.data[0] == '\r') body->place = AT_LINE_FEED;
  } else if (body->place == AT_LINE_FEED && byte.data[0] == '\n') {
    body->place = IN_HEAD;
    body->head_size = 0;
    body->number++;
  } else {
    body->fault = "a boundary's line does not end with CR LF";
    return;
  }
  body->take(body->reader, PIECE_OF_FRAMING, byte);
}

static void read_head(multipart_t* body, char byte) {
  if (body->head_size == MAX_PART_HEAD) {
    body->fault = "its headers are over the limit of 16 KiB";
    return;
  }
  body->head[body->head_size++] = byte;
  const span_t head = {body->head, body->head_size};
  if (byte != '\n' || !(span_is(head, "\r\n") || span_ends_with(head, "\r\n\r\n"))) return;
  body->fault = read_part(head, &body->part);
  if (body->fault != NULL) return;
  body->place = IN_CONTENT;
  expect_delimiter(body);
  body->take(body->reader, PIECE_HEAD, head);
}

void ngx_http_escpipe_read_multipart(multipart_t* body, span_t bytes, bool last) {
  while (bytes.size > 0 && body->fault == NULL) {
    switch (body->place) {
      case IN_PREAMBLE:
      case IN_CONTENT: read_to_delimiter(body, &bytes); break;
      case IN_PADDING:
      case AT_LINE_FEED: read_line_end(body, span_take(&bytes, 1)); break;
      case IN_HEAD: read_head(body, span_take(&bytes, 1).data[0]); break;
      case IN_EPILOGUE: body->take(body->reader, PIECE_OF_FRAMING, span_take(&bytes, bytes.size));
    }
  }
  if (last && body->fault == NULL && body->place != IN_EPILOGUE) {
    body->fault = "the body ends without a closing boundary";
  }
}
