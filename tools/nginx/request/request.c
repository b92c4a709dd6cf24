#include "request.h"

#include "../common/headers.h"
#include "../common/pipeline.h"
#include "../negotiation/accept.h"
#include "../negotiation/etag.h"
#include "../negotiation/range.h"
#include "form.h"
#include "form_filtering.h"

/* These would end the query or the request line, or are no part of a URL. */
static ngx_flag_t is_unsafe_in_query(u_char byte) {
  return byte <= ' ' || byte >= 0x7F || byte == '#';
}

static bool write_to_query(void* query, const char* bytes, size_t size) {
  return ngx_http_escpipe_append(query, (span_t){bytes, size}, is_unsafe_in_query) == NGX_OK;
}

/* These three return what a phase handler does. */
static ngx_int_t filter_query(ngx_http_request_t* r, ngx_str_t* query) {
  if (query->len == 0) return NGX_DECLINED;
  ngx_array_t filtered;
  form_filter_t* filter = ngx_http_escpipe_start_fields(r, NULL, write_to_query, &filtered);
  if (filter == NULL || ngx_array_init(&filtered, r->pool, query->len, 1) != NGX_OK) {
    return NGX_HTTP_INTERNAL_SERVER_ERROR;
  }
  while (filter->status < FORM_DONE) {
    ngx_http_escpipe_filter_form(filter, (const char*)query->data, query->len, true);
  }
  if (filter->status == FORM_DONE) *query = (ngx_str_t){filtered.nelts, filtered.elts};
  return ngx_http_escpipe_end_fields(r, filter, "escpipe_request: the query");
}

/* Unless a rewrite has changed the URI, proxy_pass sends `r->unparsed_uri` and not `r->args`. */
static ngx_int_t filter_queries(ngx_http_request_t* r, ngx_http_escpipe_state_t* state) {
  const ngx_str_t args = r->args;
  ngx_int_t result = state->args_are_final ? NGX_DECLINED : filter_query(r, &r->args);
  state->filtered_args = r->args;
  u_char* end = r->unparsed_uri.data + r->unparsed_uri.len;
  u_char* mark = ngx_strlchr(r->unparsed_uri.data, end, '?');
  if (result != NGX_DECLINED || mark == NULL) return result;

  const ngx_str_t path = {.len = mark - r->unparsed_uri.data, .data = r->unparsed_uri.data};
  ngx_str_t query = {.len = end - mark - 1, .data = mark + 1};
  if (query.data == args.data && query.len == args.len && !state->args_are_final) {
    query = r->args;
  } else {
    result = filter_query(r, &query);
  }
  u_char* uri = ngx_pnalloc(r->pool, path.len + 1 + query.len);
  if (uri == NULL) return NGX_HTTP_INTERNAL_SERVER_ERROR;
  r->unparsed_uri = (ngx_str_t){.len = ngx_sprintf(uri, "%V?%V", &path, &query) - uri, .data = uri};
  return result;
}

static ngx_int_t filter_request(ngx_http_request_t* r) {
  if (ngx_http_escpipe_keep_original(r) != NGX_OK) return NGX_HTTP_INTERNAL_SERVER_ERROR;
  ngx_http_escpipe_state_t* state = ngx_http_escpipe_find_state(r);
  if (state->rejected) return NGX_DECLINED;
  ngx_int_t result = NGX_DECLINED;
  if (state->form != NULL) {
    result = ngx_http_escpipe_continue_form(r, state);
  } else {
    result = filter_queries(r, state);
    if (result == NGX_DECLINED) result = ngx_http_escpipe_start_form(r, state);
  }
  if (result >= NGX_HTTP_SPECIAL_RESPONSE) state->rejected = 1;
  return result;
}

/* No other coding can be filtered. */
static ngx_int_t ask_for_gzip_at_most(ngx_http_request_t* r) {
  if (r->headers_in.accept_encoding == NULL) return NGX_OK;
  span_t asked = span_of("identity");
  header_walk_t codings = headers_named(&r->headers_in.headers, "Accept-Encoding");
  for (span_t coding; ngx_http_escpipe_next_member(&codings, &coding);) {
    if (span_is(without_parameters(coding), "gzip")) asked = coding;
  }
  return ngx_http_escpipe_set_request_header(r, "Accept-Encoding", asked) != NULL ? NGX_OK
                                                                                  : NGX_ERROR;
}

static ngx_int_t ask_for_filterable_response(ngx_http_request_t* r) {
  const ngx_http_escpipe_offer_t* offer = ngx_http_escpipe_accepted_offer(r);
  if (ngx_http_escpipe_show_tags_of(r, offer) != NGX_OK) return NGX_ERROR;
  if (offer == NULL && ngx_http_escpipe_conf(r)->response_pipeline.len == 0) return NGX_OK;
  if (offer != NULL && ngx_http_escpipe_ask_for_html(r) != NGX_OK) return NGX_ERROR;
  return ask_for_gzip_at_most(r) == NGX_OK ? ngx_http_escpipe_screen_range(r) : NGX_ERROR;
}

ngx_int_t ngx_http_escpipe_rewrite_request(ngx_http_request_t* r) {
  if (ngx_http_escpipe_conf(r)->request_pipeline.len > 0 && r == r->main) {
    const ngx_int_t result = filter_request(r);
    if (result != NGX_DECLINED) return result;
    ngx_http_escpipe_forget_variables(r);
  }
  return ask_for_filterable_response(r) == NGX_OK ? NGX_DECLINED : NGX_HTTP_INTERNAL_SERVER_ERROR;
}
