#include "headers.h"

#include "state.h"

const char* const ngx_http_escpipe_digests[] = {"Content-MD5", "Digest", "Content-Digest",
                                                "Repr-Digest", NULL};

ngx_table_elt_t* ngx_http_escpipe_next_header(header_walk_t* walk) {
  for (; walk->part != NULL; walk->part = walk->part->next, walk->next = 0) {
    while (walk->next < walk->part->nelts) {
      ngx_table_elt_t* header = (ngx_table_elt_t*)walk->part->elts + walk->next++;
      if (header->hash != 0 && span_is(span_of_string(header->key), walk->name)) return header;
    }
  }
  return NULL;
}

bool ngx_http_escpipe_next_member(header_walk_t* walk, span_t* member) {
  do {
    if (walk->members.size == 0) {
      const ngx_table_elt_t* header = ngx_http_escpipe_next_header(walk);
      if (header == NULL) return false;
      walk->members = span_of_string(header->value);
    }
    *member = take_item(&walk->members, ',');
  } while (member->size == 0);
  return true;
}

bool ngx_http_escpipe_has_member(header_walk_t walk, const char* word) {
  for (span_t member; ngx_http_escpipe_next_member(&walk, &member);) {
    if (span_is(member, word)) return true;
  }
  return false;
}

coding_t ngx_http_escpipe_coding(const ngx_list_t* headers) {
  coding_t coding = CODING_NONE;
  header_walk_t walk = headers_named(headers, "Content-Encoding");
  for (span_t name; ngx_http_escpipe_next_member(&walk, &name);) {
    if (span_is(name, "identity")) continue;
    const bool is_gzip = span_is(name, "gzip") || span_is(name, "x-gzip");
    coding = is_gzip && coding == CODING_NONE ? CODING_GZIP : CODING_OTHER;
  }
  return coding;
}

static ngx_table_elt_t* add_header(ngx_list_t* headers, const char* name, span_t value) {
  const ngx_str_t key = string_of_span(span_of(name));
  u_char* lower = ngx_pnalloc(headers->pool, key.len);
  /* Some readers of a header rely on the NUL that nginx's parser puts after it. */
  u_char* copy = ngx_pcalloc(headers->pool, value.size + 1);
  if (value.data == NULL || lower == NULL || copy == NULL) return NULL;
  ngx_table_elt_t* header = ngx_list_push(headers);
  if (header == NULL) return NULL;
  ngx_memcpy(copy, value.data, value.size);
  *header = (ngx_table_elt_t){.hash = ngx_hash_strlow(lower, key.data, key.len),
                              .key = key,
                              .value = {.len = value.size, .data = copy},
                              .lowcase_key = lower};
  return header;
}

/* The old list is left whole: subrequests share it, and `headers_in` points into it. */
static ngx_int_t copy_request_headers_but(ngx_http_request_t* r, const char* name) {
  const ngx_list_part_t first = r->headers_in.headers.part;
  ngx_list_t* kept = &r->headers_in.headers;
  if (ngx_http_escpipe_keep_original(r) != NGX_OK ||
      ngx_list_init(kept, r->pool, kept->nalloc, sizeof(ngx_table_elt_t)) != NGX_OK) {
    return NGX_ERROR;
  }
  for (const ngx_list_part_t* part = &first; part != NULL; part = part->next) {
    const ngx_table_elt_t* headers = part->elts;
    for (ngx_uint_t i = 0; i < part->nelts; i++) {
      if (span_is(span_of_string(headers[i].key), name)) continue;
      ngx_table_elt_t* copy = ngx_list_push(kept);
      if (copy == NULL) return NGX_ERROR;
      *copy = headers[i];
    }
  }
  return NGX_OK;
}

ngx_int_t ngx_http_escpipe_drop_request_header(ngx_http_request_t* r, const char* name) {
  header_walk_t walk = headers_named(&r->headers_in.headers, name);
  return ngx_http_escpipe_next_header(&walk) != NULL ? copy_request_headers_but(r, name) : NGX_OK;
}

ngx_table_elt_t* ngx_http_escpipe_set_request_header(ngx_http_request_t* r, const char* name,
                                                     span_t value) {
  if (copy_request_headers_but(r, name) != NGX_OK) return NULL;
  return add_header(&r->headers_in.headers, name, value);
}

void ngx_http_escpipe_drop_response_header(ngx_http_request_t* r, const char* name) {
  header_walk_t walk = headers_named(&r->headers_out.headers, name);
  for (ngx_table_elt_t* header; (header = ngx_http_escpipe_next_header(&walk)) != NULL;) {
    header->hash = 0;
  }
}

ngx_int_t ngx_http_escpipe_set_response_header(ngx_http_request_t* r, const char* name,
                                               span_t value) {
  ngx_http_escpipe_drop_response_header(r, name);
  return add_header(&r->headers_out.headers, name, value) != NULL ? NGX_OK : NGX_ERROR;
}

span_t ngx_http_escpipe_add_member(ngx_pool_t* pool, span_t list, span_t member) {
  if (list.size == 0 || member.data == NULL) return member;
  u_char* start = ngx_pnalloc(pool, list.size + 2 + member.size);
  if (start == NULL) return (span_t){0};
  const u_char* end =
      ngx_sprintf(start, "%*s, %*s", list.size, list.data, member.size, member.data);
  return (span_t){(const char*)start, end - start};
}

span_t ngx_http_escpipe_drop_charset(ngx_pool_t* pool, span_t content_type) {
  char* kept = ngx_pnalloc(pool, content_type.size);
  if (kept == NULL) return (span_t){0};
  size_t size = 0;
  for (span_t rest = content_type; rest.size > 0;) {
    const char* start = size > 0 ? rest.data - 1 : rest.data; /* With the ';' before it. */
    const span_t item = take_item(&rest, ';');
    if (item.size == 0 || span_is(split_pair(item, '=').name, "charset")) continue;
    ngx_memcpy(kept + size, start, span_end(item) - start);
    size += span_end(item) - start;
  }
  return (span_t){kept, size};
}
