/* Reading and editing the headers that describe a body. */
#include "module.h"

ngx_flag_t ngx_http_escpipe_is_digest(const ngx_str_t* name) {
  return ngx_http_escpipe_equals(name, "Content-MD5") || ngx_http_escpipe_equals(name, "Digest") ||
         ngx_http_escpipe_equals(name, "Content-Digest") ||
         ngx_http_escpipe_equals(name, "Repr-Digest");
}

/* The old list is left whole: subrequests share it, and `headers_in` points into it. */
ngx_int_t ngx_http_escpipe_drop_headers(ngx_http_request_t* r,
                                        ngx_flag_t (*is_dropped)(const ngx_str_t* name)) {
  const ngx_list_part_t first = r->headers_in.headers.part;
  ngx_list_t* kept = &r->headers_in.headers;
  if (ngx_list_init(kept, r->pool, kept->nalloc, sizeof(ngx_table_elt_t)) != NGX_OK) {
    return NGX_ERROR;
  }
  for (const ngx_list_part_t* part = &first; part != NULL; part = part->next) {
    const ngx_table_elt_t* headers = part->elts;
    for (ngx_uint_t i = 0; i < part->nelts; i++) {
      if (is_dropped(&headers[i].key)) continue;
      ngx_table_elt_t* copy = ngx_list_push(kept);
      if (copy == NULL) return NGX_ERROR;
      *copy = headers[i];
    }
  }
  return NGX_OK;
}

ngx_table_elt_t* ngx_http_escpipe_add_header(ngx_http_request_t* r, const char* name,
                                             ngx_str_t value) {
  const ngx_str_t key = {.len = ngx_strlen(name), .data = (u_char*)name};
  u_char* lower = ngx_pnalloc(r->pool, key.len);
  /* Some readers of a header rely on the NUL that nginx's parser puts after it. */
  u_char* copy = ngx_pcalloc(r->pool, value.len + 1);
  if (lower == NULL || copy == NULL) return NULL;
  ngx_table_elt_t* header = ngx_list_push(&r->headers_in.headers);
  if (header == NULL) return NULL;
  ngx_memcpy(copy, value.data, value.len);
  *header = (ngx_table_elt_t){.hash = ngx_hash_strlow(lower, key.data, key.len),
                              .key = key,
                              .value = {.len = value.len, .data = copy},
                              .lowcase_key = lower};
  return header;
}

/* The next ';' that is not in quotes, or the end. */
static u_char* next_parameter(u_char* next, const u_char* end) {
  for (ngx_flag_t quoted = 0; next < end && (quoted || *next != ';'); next++) {
    if (*next == '"') quoted = !quoted;
  }
  return next;
}

static ngx_str_t trim(u_char* start, const u_char* end, const char* padding) {
  while (start < end && strchr(padding, *start) != NULL) start++;
  while (start < end && strchr(padding, end[-1]) != NULL) end--;
  return (ngx_str_t){.len = end - start, .data = start};
}

static const char charset_key[] = "charset=";

/* The first charset parameter, from its ';' on. Empty if there is none. */
static ngx_str_t find_charset(ngx_str_t content_type) {
  const u_char* end = content_type.data + content_type.len;
  for (u_char* start = next_parameter(content_type.data, end); start < end;) {
    u_char* stop = next_parameter(start + 1, end);
    ngx_str_t key = trim(start + 1, stop, " \t");
    key.len = ngx_min(key.len, sizeof charset_key - 1);
    if (ngx_http_escpipe_equals(&key, charset_key)) {
      return (ngx_str_t){.len = stop - start, .data = start};
    }
    start = stop;
  }
  return (ngx_str_t)ngx_null_string;
}

ngx_str_t ngx_http_escpipe_charset_of(ngx_str_t content_type) {
  const ngx_str_t parameter = find_charset(content_type);
  if (parameter.len == 0) return parameter;
  u_char* end = parameter.data + parameter.len;
  return trim(ngx_strlchr(parameter.data, end, '=') + 1, end, " \t\"'");
}

ngx_int_t ngx_http_escpipe_drop_charset(ngx_pool_t* pool, ngx_str_t* content_type) {
  if (find_charset(*content_type).len == 0) return NGX_OK;
  u_char* copy = ngx_pstrdup(pool, content_type);
  if (copy == NULL) return NGX_ERROR;
  content_type->data = copy;
  for (ngx_str_t found = find_charset(*content_type); found.len > 0;
       found = find_charset(*content_type)) {
    content_type->len -= found.len;
    ngx_memmove(found.data, found.data + found.len, copy + content_type->len - found.data);
  }
  return NGX_OK;
}
