/* Which responses are filtered, and what that means for their headers. */
#include "module.h"

static ngx_http_output_header_filter_pt next_header_filter;

static ngx_flag_t has_body(const ngx_http_request_t* r) {
  const ngx_uint_t status = r->headers_out.status;
  return status >= NGX_HTTP_OK && status != NGX_HTTP_NO_CONTENT &&
         r->headers_out.content_length_n != 0;
}

static ngx_flag_t has_coding(const ngx_http_request_t* r, const char* name) {
  const ngx_table_elt_t* coding = r->headers_out.content_encoding;
  return coding != NULL && ngx_http_escpipe_equals(&coding->value, name);
}

static ngx_flag_t is_gzip(const ngx_http_request_t* r) {
  return has_coding(r, "gzip") || has_coding(r, "x-gzip");
}

/* Why the body cannot be filtered and what cures that, or NULL if it can be. */
static const char* obstacle(const ngx_http_request_t* r) {
  if (r->headers_out.content_encoding != NULL && !has_coding(r, "") && !has_coding(r, "identity") &&
      !is_gzip(r)) {
    return "in a coding other than gzip; add: proxy_set_header Accept-Encoding \"\";";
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

/* Whether the response that a 304 stands for was filtered. */
static ngx_flag_t was_filtered(ngx_http_request_t* r, ngx_http_escpipe_conf_t* conf) {
  ngx_http_headers_out_t* headers = &r->headers_out;
  if (headers->content_type_len > 0) {
    /* Where nginx turns a 200 into a 304, it drops the type by setting its length to zero. */
    const size_t length = headers->content_type.len;
    headers->content_type.len = headers->content_type_len;
    const ngx_flag_t has_filtered_type = ngx_http_test_content_type(r, &conf->types) != NULL;
    headers->content_type.len = length;
    return has_filtered_type;
  }
  /* An upstream's 304 need not tell the type, but the client shows which tag it was given. */
  const ngx_table_elt_t* known = r->headers_in.if_none_match;
  if (known == NULL || headers->etag == NULL) return 1;
  const u_char* tag =
      ngx_strlcasestrn(known->value.data, known->value.data + known->value.len,
                       headers->etag->value.data, ngx_max(headers->etag->value.len, 1) - 1);
  return tag == NULL || (tag > known->value.data && tag[-1] == '/');
}

/* Takes back all that the headers say of the body's exact bytes. */
static void disown_bytes(ngx_http_request_t* r) {
  ngx_http_clear_content_length(r);
  ngx_http_clear_accept_ranges(r);
  ngx_http_weak_etag(r);
  if (is_gzip(r)) {
    r->headers_out.content_encoding->hash = 0;
    r->headers_out.content_encoding = NULL;
  }
  for (ngx_list_part_t* part = &r->headers_out.headers.part; part != NULL; part = part->next) {
    ngx_table_elt_t* headers = part->elts;
    for (ngx_uint_t i = 0; i < part->nelts; i++) {
      if (headers[i].hash != 0 && ngx_http_escpipe_is_digest(&headers[i].key)) headers[i].hash = 0;
    }
  }
}

/* The response is not filtered after all, so nginx cuts the range that the upstream never saw. */
static void allow_range(ngx_http_request_t* r) {
  if (r->upstream == NULL || r->headers_in.range == NULL || r->allow_ranges) return;
  r->allow_ranges = 1;
  r->single_range = 1;
}

static ngx_int_t filter_header(ngx_http_request_t* r) {
  ngx_http_escpipe_conf_t* conf = ngx_http_get_module_loc_conf(r, ngx_http_escpipe_module);
  if (conf->response_pipeline.len == 0) return next_header_filter(r);

  if (r->headers_out.status == NGX_HTTP_NOT_MODIFIED) {
    if (!was_filtered(r, conf)) return next_header_filter(r);
    disown_bytes(r);
    /* A cache would put the upstream's charset on the filtered body that it holds. */
    r->headers_out.content_type.len = 0;
  } else if (should_filter(r, conf)) {
    escpipe_pipeline* pipeline = ngx_http_escpipe_build_and_relabel(r, &conf->response_pipeline);
    if (pipeline == NULL || ngx_http_escpipe_start_body(r, pipeline, is_gzip(r)) != NGX_OK) {
      return NGX_ERROR;
    }
    disown_bytes(r);
  } else {
    allow_range(r);
  }
  return next_header_filter(r);
}

void ngx_http_escpipe_install_header_filter(void) {
  next_header_filter = ngx_http_top_header_filter;
  ngx_http_top_header_filter = filter_header;
}
