/* Reads multipart/form-data as it streams: https://www.rfc-editor.org/rfc/rfc7578 */
#pragma once

#include "../common/span.h"

enum { MAX_BOUNDARY = 70, MAX_PART_HEAD = 16 * 1024 };

/* Looks for the line that ends a part, in bytes that come in pieces. */
typedef struct {
  /* CR, LF, two dashes and the boundary, and past `size` the first dash of a closing line. */
  char text[4 + MAX_BOUNDARY + 1];
  size_t size;
  /* How much of it the latest bytes spell. */
  size_t matched;
} delimiter_t;

/* The offset of the byte that proves a delimiter to be one, or else the size. */
size_t ngx_http_escpipe_find_delimiter(delimiter_t* delimiter, span_t bytes);

/* Takes the first header off a part's head, with its line end and any lines that continue it. */
span_t ngx_http_escpipe_take_part_header(span_t* head);

/* What a part's headers say. */
typedef struct {
  /* Without its quotes. */
  span_t name;
  /* The charset parameter of its type. */
  span_t label;
  /* It is no file, has no type but text/plain, and is not in Base64 or the like. */
  bool is_text;
} part_t;

/* Each byte of a body is handed over once, in order, as one of these. */
typedef enum {
  /* Of the delimiters, or before the first or after the last. */
  PIECE_OF_FRAMING,
  /* All of a part's headers, with the empty line. */
  PIECE_HEAD,
  PIECE_OF_CONTENT,
  /* The start of the delimiter after a part. */
  PIECE_PART_END,
} piece_t;

typedef struct {
  void (*take)(void* reader, piece_t kind, span_t bytes);
  void* reader;
  /* The latest part, and its number from 1. */
  part_t part;
  size_t number;
  /* Why the body is malformed, or NULL. */
  const char* fault;

  enum { IN_PREAMBLE, IN_PADDING, AT_LINE_FEED, IN_HEAD, IN_CONTENT, IN_EPILOGUE } place;
  delimiter_t delimiter;
  /* So many of its matched bytes are not in the input: it needs no line end at a start. */
  size_t implied;
  size_t head_size;
  char head[MAX_PART_HEAD];
} multipart_t;

/* For one that is zeroed but for `take` and `reader`. */
void ngx_http_escpipe_start_multipart(multipart_t* body, span_t content_type);
void ngx_http_escpipe_read_multipart(multipart_t* body, span_t bytes, bool last);
