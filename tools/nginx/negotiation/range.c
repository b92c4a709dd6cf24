#include "range.h"

#include "../common/headers.h"
#include "types.h"

static bool is_worth_asking_for(ngx_http_request_t* r, span_t range) {
  /* Only these can be repeated, and an answer to several ranges does not tell its type. */
  if (r != r->main || (r->method & (NGX_HTTP_GET | NGX_HTTP_HEAD)) == 0) return false;
  if (span_find(range, ',') < range.size) return false;
  const span_t type = ngx_http_escpipe_likely_type(r);
  if (type.size > 0) return !ngx_http_escpipe_is_filtered(r, type);
  return !span_is(split_pair(range, '-').name, "bytes=0");
}

ngx_int_t ngx_http_escpipe_screen_range(ngx_http_request_t* r) {
  const ngx_table_elt_t* range = r->headers_in.range;
  if (range == NULL || is_worth_asking_for(r, span_of_string(range->value))) return NGX_OK;
  return ngx_http_escpipe_drop_request_header(r, "Range");
}

bool ngx_http_escpipe_ask_again_for_whole(ngx_http_request_t* r) {
  const ngx_uint_t status = r->headers_out.status;
  if (status != NGX_HTTP_PARTIAL_CONTENT && status != NGX_HTTP_RANGE_NOT_SATISFIABLE) return false;
  header_walk_t range = headers_named(&r->headers_in.headers, "Range");
  const bool is_connected = r->upstream != NULL && r->upstream->cleanup != NULL && !r->cached;
  if (!is_connected || r->content_handler == NULL || ngx_http_escpipe_next_header(&range) == NULL) {
    return false;
  }
  if (ngx_http_escpipe_drop_request_header(r, "Range") != NGX_OK) return true;

  /* As for a filter's error_page: the new upstream closes the old, whose caller sees an error and
   * only gives back its reference to the request. */
  ngx_http_clean_header(r);
  r->main->count++;
  ngx_http_finalize_request(r, r->content_handler(r));
  return true;
}

void ngx_http_escpipe_allow_range(ngx_http_request_t* r) {
  if (r->upstream == NULL || r->headers_in.range == NULL || r->allow_ranges) return;
  r->allow_ranges = 1;
  r->single_range = 1;
}
