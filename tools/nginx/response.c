/* Which responses are filtered, and what that means for their headers and for ranges. */
#include "module.h"

static ngx_http_output_header_filter_pt next_header_filter;

static ngx_flag_t equals(const ngx_str_t* text, const char* word) {
  return text->len == ngx_strlen(word) &&
         ngx_strncasecmp(text->data, (u_char*)word, text->len) == 0;
}

/* A part of a body cannot be filtered, so an upstream must not see Range. It is sent the list of
 * headers, while nginx itself reads `headers_in.range`, which stays. */
static ngx_int_t hide_range(ngx_http_request_t* r) {
  const ngx_http_escpipe_conf_t* conf = ngx_http_get_module_loc_conf(r, ngx_http_escpipe_module);
  if (conf->pipeline.len == 0 || r->headers_in.range == NULL) return NGX_DECLINED;

  /* The old list is left whole: subrequests share it, and `headers_in` points into it. */
  const ngx_list_part_t first = r->headers_in.headers.part;
  ngx_list_t* kept = &r->headers_in.headers;
  if (ngx_list_init(kept, r->pool, kept->nalloc, sizeof(ngx_table_elt_t)) != NGX_OK) {
    return NGX_HTTP_INTERNAL_SERVER_ERROR;
  }
  for (const ngx_list_part_t* part = &first; part != NULL; part = part->next) {
    const ngx_table_elt_t* headers = part->elts;
    for (ngx_uint_t i = 0; i < part->nelts; i++) {
      if (equals(&headers[i].key, "Range")) continue;
      ngx_table_elt_t* copy = ngx_list_push(kept);
      if (copy == NULL) return NGX_HTTP_INTERNAL_SERVER_ERROR;
      *copy = headers[i];
    }
  }
  return NGX_DECLINED;
}

/* The response is not filtered after all, so nginx cuts the range that the upstream never saw. */
static void restore_range(ngx_http_request_t* r) {
  if (r->upstream == NULL || r->headers_in.range == NULL || r->allow_ranges) return;
  r->allow_ranges = 1;
  r->single_range = 1;
}

static ngx_flag_t has_body(const ngx_http_request_t* r) {
  const ngx_uint_t status = r->headers_out.status;
  return status >= NGX_HTTP_OK && status != NGX_HTTP_NO_CONTENT &&
         status != NGX_HTTP_NOT_MODIFIED && r->headers_out.content_length_n != 0;
}

/* Why the body cannot be filtered and what cures that, or NULL if it can be. */
static const char* obstacle(const ngx_http_request_t* r) {
  const ngx_table_elt_t* coding = r->headers_out.content_encoding;
  if (coding != NULL && coding->value.len > 0 && !equals(&coding->value, "identity")) {
    return r->upstream != NULL ? "compressed; add: proxy_set_header Accept-Encoding \"\";"
                               : "compressed; add: gzip_static off;";
  }
  if (r->headers_out.status == NGX_HTTP_PARTIAL_CONTENT || r->subrequest_ranges) {
    return "in parts; remove \"slice\" and \"proxy_set_header Range\"";
  }
  return NULL;
}

static ngx_flag_t should_filter(ngx_http_request_t* r, ngx_http_escpipe_conf_t* conf) {
  if (!has_body(r) || ngx_http_test_content_type(r, &conf->types) == NULL) return 0;
  const char* reason = obstacle(r);
  if (reason == NULL) return 1;
  ngx_log_error(NGX_LOG_WARN, r->connection->log, 0,
                "escpipe: the body passes unchanged because it arrives %s", reason);
  return 0;
}

static ngx_int_t filter_header(ngx_http_request_t* r) {
  ngx_http_escpipe_conf_t* conf = ngx_http_get_module_loc_conf(r, ngx_http_escpipe_module);
  if (conf->pipeline.len == 0) return next_header_filter(r);
  if (!should_filter(r, conf)) {
    restore_range(r);
    return next_header_filter(r);
  }

  if (ngx_http_escpipe_start_body(r, &conf->pipeline) != NGX_OK) return NGX_ERROR;
  ngx_http_clear_content_length(r);
  ngx_http_clear_accept_ranges(r);
  ngx_http_weak_etag(r);
  return next_header_filter(r);
}

ngx_int_t ngx_http_escpipe_install_response_hooks(ngx_conf_t* cf) {
  ngx_http_core_main_conf_t* core = ngx_http_conf_get_module_main_conf(cf, ngx_http_core_module);
  ngx_http_handler_pt* handler =
      (ngx_http_handler_pt*)ngx_array_push(&core->phases[NGX_HTTP_PRECONTENT_PHASE].handlers);
  if (handler == NULL) return NGX_ERROR;
  *handler = hide_range;

  next_header_filter = ngx_http_top_header_filter;
  ngx_http_top_header_filter = filter_header;
  return NGX_OK;
}
