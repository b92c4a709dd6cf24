/* The request as an upstream gets it: with its query filtered, and asking for a response that can
 * be filtered. An internal redirect puts back what the client sent, for the next location. */
#include "module.h"

static ngx_flag_t are_same(ngx_str_t a, ngx_str_t b) {
  return ngx_memn2cmp(a.data, b.data, a.len, b.len) == 0;
}

/* nginx keeps the first value that it computes of these. */
static void forget_variables(ngx_http_request_t* r) {
  const ngx_http_core_main_conf_t* core = ngx_http_get_module_main_conf(r, ngx_http_core_module);
  const ngx_http_variable_t* variables = core->variables.elts;
  static const char* const names[] = {
      "request_uri",  "request_body",        "request_body_file", "content_length",
      "content_type", "http_content_length", "http_content_type", NULL};
  for (ngx_uint_t i = 0; i < core->variables.nelts; i++) {
    for (const char* const* name = names; *name != NULL; name++) {
      if (!ngx_http_escpipe_equals(&variables[i].name, *name)) continue;
      r->variables[i].valid = 0;
      r->variables[i].not_found = 0;
    }
  }
}

static ngx_int_t keep_original(ngx_http_request_t* r) {
  ngx_http_escpipe_state_t* state = ngx_http_escpipe_state(r);
  if (state == NULL) return NGX_ERROR;
  if (state->original != NULL) return NGX_OK;
  state->original = ngx_palloc(r->pool, sizeof *state->original);
  if (state->original == NULL) return NGX_ERROR;
  *state->original = (ngx_http_escpipe_parts_t){.args = r->args,
                                                .unparsed_uri = r->unparsed_uri,
                                                .headers = r->headers_in.headers,
                                                .content_type = r->headers_in.content_type,
                                                .content_length = r->headers_in.content_length,
                                                .content_length_n = r->headers_in.content_length_n};
  state->filtered_args = r->args;
  return NGX_OK;
}

void ngx_http_escpipe_restore_request(ngx_http_request_t* r) {
  ngx_http_escpipe_state_t* state = ngx_http_escpipe_find_state(r);
  if (state == NULL || state->original == NULL) return;
  const ngx_http_escpipe_parts_t* original = state->original;
  if (are_same(r->args, state->filtered_args)) {
    r->args = original->args;
  } else if (!are_same(original->args, state->filtered_args)) {
    state->args_are_final = 1;
  }
  r->unparsed_uri = original->unparsed_uri;
  r->headers_in.headers = original->headers;
  if (state->original_body != NULL) {
    r->request_body = state->original_body;
    r->headers_in.content_type = original->content_type;
    r->headers_in.content_length = original->content_length;
    r->headers_in.content_length_n = original->content_length_n;
  }
  state->original = NULL;
  state->original_body = NULL;
  state->form = NULL;
  forget_variables(r);
}

static ngx_flag_t asks_for_part_or_coding(const ngx_str_t* name) {
  return ngx_http_escpipe_equals(name, "Range") || ngx_http_escpipe_equals(name, "Accept-Encoding");
}

/* The member of Accept-Encoding that is about gzip, with its weight. Empty if there is none. */
static ngx_str_t offer_of_gzip(const ngx_table_elt_t* accepted) {
  if (accepted == NULL) return (ngx_str_t)ngx_null_string;
  u_char* end = accepted->value.data + accepted->value.len;
  u_char* start = ngx_strlcasestrn(accepted->value.data, end, (u_char*)"gzip", 3);
  if (start == NULL) return (ngx_str_t)ngx_null_string;
  const u_char* comma = ngx_strlchr(start, end, ',');
  return (ngx_str_t){.len = (comma != NULL ? comma : end) - start, .data = start};
}

/* Neither a part of a body nor a coding other than gzip can be filtered. An upstream is sent the
 * list of headers, while nginx itself reads the members of `headers_in`, which stay. */
static ngx_int_t ask_for_filterable_body(ngx_http_request_t* r) {
  const ngx_table_elt_t* accepted = r->headers_in.accept_encoding;
  const ngx_str_t gzip = offer_of_gzip(accepted);
  if (r->headers_in.range == NULL && (accepted == NULL || accepted->value.len == gzip.len)) {
    return NGX_OK;
  }
  if ((r == r->main && keep_original(r) != NGX_OK) ||
      ngx_http_escpipe_drop_headers(r, asks_for_part_or_coding) != NGX_OK) {
    return NGX_ERROR;
  }
  if (accepted == NULL) return NGX_OK;
  const ngx_str_t offer = gzip.len > 0 ? gzip : (ngx_str_t)ngx_string("identity");
  return ngx_http_escpipe_add_header(r, "Accept-Encoding", offer) != NULL ? NGX_OK : NGX_ERROR;
}

/* These would end the query or the request line, or are no part of a URL. */
static ngx_flag_t is_unsafe_in_query(u_char byte) {
  return byte <= ' ' || byte >= 0x7F || byte == '#';
}

static ngx_int_t filter_query(ngx_http_request_t* r, escpipe_pipeline* pipeline, ngx_str_t* query) {
  if (query->len == 0) return NGX_OK;
  ngx_str_t filtered;
  const ngx_int_t result =
      ngx_http_escpipe_filter_value(r->pool, pipeline, *query, is_unsafe_in_query, &filtered);
  if (result == NGX_OK) *query = filtered;
  return result;
}

/* Unless a rewrite has changed the URI, proxy_pass sends this and not `r->args`. */
static ngx_int_t filter_unparsed_uri(ngx_http_request_t* r, escpipe_pipeline* pipeline) {
  u_char* end = r->unparsed_uri.data + r->unparsed_uri.len;
  u_char* mark = ngx_strlchr(r->unparsed_uri.data, end, '?');
  if (mark == NULL) return NGX_OK;
  const ngx_str_t path = {.len = mark - r->unparsed_uri.data, .data = r->unparsed_uri.data};
  ngx_str_t query = {.len = end - mark - 1, .data = mark + 1};
  const ngx_int_t result = filter_query(r, pipeline, &query);
  if (result != NGX_OK) return result;
  u_char* uri = ngx_pnalloc(r->pool, path.len + 1 + query.len);
  if (uri == NULL) return NGX_ERROR;
  r->unparsed_uri = (ngx_str_t){.len = ngx_sprintf(uri, "%V?%V", &path, &query) - uri, .data = uri};
  return NGX_OK;
}

/* Returns what a phase handler does. */
static ngx_int_t filter_queries(ngx_http_request_t* r, ngx_http_escpipe_state_t* state,
                                const ngx_str_t* text) {
  if (r->args.len == 0 && r->args_start == NULL) return NGX_DECLINED;
  escpipe_pipeline* pipeline =
      ngx_http_escpipe_build(r, text, (escpipe_options){.whole_values = 1});
  if (pipeline == NULL) return NGX_HTTP_INTERNAL_SERVER_ERROR;
  ngx_int_t result = filter_unparsed_uri(r, pipeline);
  if (result == NGX_OK && !state->args_are_final) result = filter_query(r, pipeline, &r->args);
  state->filtered_args = r->args;
  if (result == NGX_OK) return NGX_DECLINED;
  if (result == NGX_ERROR) return NGX_HTTP_INTERNAL_SERVER_ERROR;
  ngx_http_escpipe_report(r, "escpipe_request: the query", escpipe_error(pipeline));
  return NGX_HTTP_BAD_REQUEST;
}

static ngx_int_t filter_request(ngx_http_request_t* r, ngx_http_escpipe_state_t* state,
                                const ngx_str_t* text) {
  if (state->form != NULL) return ngx_http_escpipe_continue_form(r, state);
  const ngx_int_t result = filter_queries(r, state, text);
  if (result != NGX_DECLINED || !ngx_http_escpipe_has_form(r)) return result;
  escpipe_pipeline* pipeline = ngx_http_escpipe_build(r, text, (escpipe_options){0});
  if (pipeline == NULL) return NGX_HTTP_INTERNAL_SERVER_ERROR;
  return ngx_http_escpipe_start_form(r, state, pipeline);
}

ngx_int_t ngx_http_escpipe_rewrite_request(ngx_http_request_t* r) {
  const ngx_http_escpipe_conf_t* conf = ngx_http_get_module_loc_conf(r, ngx_http_escpipe_module);
  if (conf->request_pipeline.len > 0 && r == r->main) {
    if (keep_original(r) != NGX_OK) return NGX_HTTP_INTERNAL_SERVER_ERROR;
    ngx_http_escpipe_state_t* state = ngx_http_escpipe_find_state(r);
    const ngx_int_t result =
        state->rejected ? NGX_DECLINED : filter_request(r, state, &conf->request_pipeline);
    if (result >= NGX_HTTP_SPECIAL_RESPONSE) state->rejected = 1;
    if (result != NGX_DECLINED) return result;
    forget_variables(r);
  }
  if (conf->response_pipeline.len > 0 && ask_for_filterable_body(r) != NGX_OK) {
    return NGX_HTTP_INTERNAL_SERVER_ERROR;
  }
  return NGX_DECLINED;
}
