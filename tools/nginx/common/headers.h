/* Reading and editing nginx's lists of headers. */
#pragma once

#include "settings.h"
#include "span.h"

static inline span_t span_of_string(ngx_str_t text) {
  return (span_t){(const char*)text.data, text.len};
}

static inline ngx_str_t string_of_span(span_t text) {
  return (ngx_str_t){.len = text.size, .data = (u_char*)text.data};
}

/* Goes through the headers of one name, since nginx's own members hold only one of them. */
typedef struct {
  const char* name;
  const ngx_list_part_t* part;
  ngx_uint_t next;
  /* What is left of the latest header. */
  span_t members;
} header_walk_t;

static inline header_walk_t headers_named(const ngx_list_t* headers, const char* name) {
  return (header_walk_t){.name = name, .part = &headers->part};
}

/* NULL after the last. */
ngx_table_elt_t* ngx_http_escpipe_next_header(header_walk_t* walk);
/* The next member of their lists, which commas part. False after the last. */
bool ngx_http_escpipe_next_member(header_walk_t* walk, span_t* member);
bool ngx_http_escpipe_has_member(header_walk_t walk, const char* word);

/* What all the Content-Encoding headers of a message add up to. */
typedef enum { CODING_NONE, CODING_GZIP, CODING_OTHER } coding_t;
coding_t ngx_http_escpipe_coding(const ngx_list_t* headers);

/* The headers that are digests of the body, up to a NULL. */
extern const char* const ngx_http_escpipe_digests[];

/* These two edit what an upstream is sent. nginx itself reads the members of `headers_in`, which
 * stay. What the client sent comes back after an internal redirect. */
ngx_int_t ngx_http_escpipe_drop_request_header(ngx_http_request_t* r, const char* name);
/* In place of all of that name. NULL if memory is short. */
ngx_table_elt_t* ngx_http_escpipe_set_request_header(ngx_http_request_t* r, const char* name,
                                                     span_t value);

void ngx_http_escpipe_drop_response_header(ngx_http_request_t* r, const char* name);
ngx_int_t ngx_http_escpipe_set_response_header(ngx_http_request_t* r, const char* name,
                                               span_t value);

/* A list with one more member. Its data is NULL if memory is short. */
span_t ngx_http_escpipe_add_member(ngx_pool_t* pool, span_t list, span_t member);
/* Likewise a Content-Type without its charset parameters. */
span_t ngx_http_escpipe_drop_charset(ngx_pool_t* pool, span_t content_type);
