#include "response.h"

#include "../common/headers.h"
#include "../negotiation/accept.h"
#include "../negotiation/etag.h"
#include "../negotiation/range.h"
#include "../negotiation/types.h"
#include "body.h"
#include "content_type.h"

static ngx_http_output_header_filter_pt next_header_filter;

/* How one response is filtered. */
typedef struct {
  /* NULL if it is by "escpipe". */
  const ngx_http_escpipe_offer_t* offer;
  ngx_http_escpipe_conversion_t conversion;
  bool is_gzip;
} plan_t;

static bool has_body(const ngx_http_request_t* r) {
  const ngx_uint_t status = r->headers_out.status;
  return status >= NGX_HTTP_OK && status != NGX_HTTP_NO_CONTENT &&
         r->headers_out.content_length_n != 0;
}

/* https://www.rfc-editor.org/rfc/rfc9111#name-no-transform-2 */
static bool may_transform(const ngx_http_request_t* r) {
  return ngx_http_escpipe_conf(r)->force ||
         !ngx_http_escpipe_has_member(headers_named(&r->headers_out.headers, "Cache-Control"),
                                      "no-transform");
}

/* Why the body cannot be filtered and what cures that, or NULL if it can be. */
static const char* obstacle(const ngx_http_request_t* r, coding_t coding) {
  if (coding == CODING_OTHER) {
    return "in a coding other than gzip; add: proxy_set_header Accept-Encoding \"\";";
  }
  if (r->headers_out.status == NGX_HTTP_PARTIAL_CONTENT || r->subrequest_ranges) {
    return "in parts; remove \"slice\" and \"proxy_set_header Range\"";
  }
  return NULL;
}

/* Takes back all that the headers say of the body's exact bytes. */
static ngx_int_t disown_bytes(ngx_http_request_t* r, const ngx_http_escpipe_offer_t* offer) {
  if (offer != NULL && ngx_http_escpipe_mark_tag(r, offer) != NGX_OK) return NGX_ERROR;
  ngx_http_weak_etag(r);
  ngx_http_clear_content_length(r);
  ngx_http_clear_accept_ranges(r);
  ngx_http_escpipe_drop_response_header(r, "Content-Encoding");
  r->headers_out.content_encoding = NULL;
  for (const char* const* digest = ngx_http_escpipe_digests; *digest != NULL; digest++) {
    ngx_http_escpipe_drop_response_header(r, *digest);
  }
  return NGX_OK;
}

static ngx_int_t pass_unchanged(ngx_http_request_t* r) {
  ngx_http_escpipe_allow_range(r);
  return next_header_filter(r);
}

static ngx_int_t send_headers(ngx_http_request_t* r, void* planned, ngx_flag_t is_binary) {
  const plan_t* plan = planned;
  if (is_binary) {
    /* nginx's filter of ranges has missed the first bytes. */
    ngx_http_clear_accept_ranges(r);
    return !plan->is_gzip || disown_bytes(r, NULL) == NGX_OK ? next_header_filter(r) : NGX_ERROR;
  }
  const char* type = plan->offer != NULL ? (const char*)plan->offer->type.data
                                         : escpipe_output_type(plan->conversion.pipeline);
  if (ngx_http_escpipe_relabel(r, &plan->conversion, type) != NGX_OK) return NGX_ERROR;
  return disown_bytes(r, plan->offer) == NGX_OK ? next_header_filter(r) : NGX_ERROR;
}

/* A conversion would only destroy it. Other pipelines may be there to make a body harmless, so a
 * few control bytes must not switch them off. */
static bool spares_binary_data(const ngx_http_request_t* r, const plan_t* plan) {
  const escpipe_pipeline* pipeline = plan->conversion.pipeline;
  if (ngx_http_escpipe_conf(r)->force) return false;
  return plan->offer != NULL ||
         (escpipe_converts_to(pipeline) != NULL && escpipe_output_type(pipeline) == NULL);
}

/* Other sources than a file or an upstream may send a subrequest's output before their own. */
static bool can_hold_headers(const ngx_http_request_t* r) {
  return r == r->main && r->method != NGX_HTTP_HEAD &&
         (r->upstream != NULL || r->content_handler == NULL);
}

static ngx_int_t filter_response(ngx_http_request_t* r, const ngx_http_escpipe_offer_t* offer) {
  const coding_t coding = ngx_http_escpipe_coding(&r->headers_out.headers);
  const char* reason = obstacle(r, coding);
  if (reason != NULL) {
    ngx_log_error(NGX_LOG_WARN, r->connection->log, 0,
                  "escpipe: the body passes unchanged because it arrives %s", reason);
    return pass_unchanged(r);
  }
  plan_t* plan = ngx_palloc(r->pool, sizeof *plan);
  if (plan == NULL) return NGX_ERROR;
  const ngx_str_t* text =
      offer != NULL ? &offer->pipeline : &ngx_http_escpipe_conf(r)->response_pipeline;
  *plan = (plan_t){offer, ngx_http_escpipe_build_for_response(r, text), coding == CODING_GZIP};
  if (plan->conversion.pipeline == NULL ||
      ngx_http_escpipe_start_body(r, plan->conversion.pipeline, plan->is_gzip) != NGX_OK) {
    return NGX_ERROR;
  }
  if (!spares_binary_data(r, plan) || !can_hold_headers(r)) return send_headers(r, plan, 0);
  ngx_http_escpipe_hold_headers(r, plan->conversion.input_charset, send_headers, plan);
  return NGX_OK;
}

/* An upstream's 304 need not tell the type, but the client's tag shows what it was given. */
static bool stands_for_offer(const ngx_http_request_t* r, span_t type) {
  const ngx_table_elt_t* tags = r->headers_in.if_none_match;
  if (tags != NULL && !span_is(span_of_string(tags->value), "*")) return true;
  if (type.size == 0) type = ngx_http_escpipe_likely_type(r);
  return type.size == 0 || ngx_http_escpipe_is_html(type);
}

static bool stands_for_filtered(const ngx_http_request_t* r, span_t type) {
  if (type.size > 0) return ngx_http_escpipe_is_listed(r, type);
  return ngx_http_escpipe_conf(r)->response_pipeline.len > 0 &&
         !ngx_http_escpipe_holds_strong_tag(r);
}

/* A 304 agrees with the 200 that it stands for. */
static ngx_int_t filter_not_modified(ngx_http_request_t* r, span_t type,
                                     const ngx_http_escpipe_offer_t* offer) {
  if (offer != NULL && !stands_for_offer(r, type)) offer = NULL;
  if (offer == NULL && !stands_for_filtered(r, type)) return next_header_filter(r);
  /* A cache would put the upstream's type and charset on the filtered body that it holds. */
  r->headers_out.content_type.len = 0;
  return disown_bytes(r, offer) == NGX_OK ? next_header_filter(r) : NGX_ERROR;
}

static ngx_int_t filter_header(ngx_http_request_t* r) {
  const ngx_http_escpipe_conf_t* conf = ngx_http_escpipe_conf(r);
  if (conf->response_pipeline.len == 0 && conf->offer_count == 0) return next_header_filter(r);

  const ngx_http_headers_out_t* headers = &r->headers_out;
  const span_t type = ngx_http_escpipe_response_type(r);
  const bool is_html = ngx_http_escpipe_is_html(type);
  const bool may_be_html = is_html || (type.size == 0 && headers->status == NGX_HTTP_NOT_MODIFIED);
  if (conf->offer_count > 0 && may_be_html && ngx_http_escpipe_vary(r) != NGX_OK) return NGX_ERROR;

  const ngx_http_escpipe_offer_t* offer = ngx_http_escpipe_accepted_offer(r);
  const bool transforms = may_transform(r);
  if (offer != NULL && !(is_html && transforms)) ngx_http_escpipe_honour_hidden_tags(r);
  if (!transforms) return pass_unchanged(r);
  if (headers->status == NGX_HTTP_NOT_MODIFIED) return filter_not_modified(r, type, offer);
  if (!ngx_http_escpipe_is_filtered(r, type)) return pass_unchanged(r);
  if (ngx_http_escpipe_ask_again_for_whole(r)) return NGX_ERROR;
  if (offer != NULL && is_html && headers->status == NGX_HTTP_OK) return filter_response(r, offer);
  return has_body(r) && ngx_http_escpipe_is_listed(r, type) ? filter_response(r, NULL)
                                                            : pass_unchanged(r);
}

void ngx_http_escpipe_install_header_filter(void) {
  next_header_filter = ngx_http_top_header_filter;
  ngx_http_top_header_filter = filter_header;
}
