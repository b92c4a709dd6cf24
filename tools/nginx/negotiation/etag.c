#include "etag.h"

#include "../common/headers.h"
#include "../common/state.h"

/* "1" becomes W/"1-0a1b2c3d", and W/"1" becomes W/"1~0a1b2c3d". So an upstream gets its tag back as
 * it spelled it, since many compare tags as strings. */
enum { WAS_STRONG = '-', WAS_WEAK = '~', MARK_SIZE = 8 };

typedef struct {
  char digits[MARK_SIZE + 1];
} mark_t;

/* It changes with the pipeline, as the body does. */
static mark_t mark_of(const ngx_http_escpipe_offer_t* offer) {
  uint32_t sum = 0;
  ngx_crc32_init(sum);
  ngx_crc32_update(&sum, offer->type.data, offer->type.len);
  ngx_crc32_update(&sum, offer->pipeline.data, offer->pipeline.len);
  mark_t mark = {""};
  ngx_sprintf((u_char*)mark.digits, "%08xD", sum);
  return mark;
}

typedef struct {
  bool is_weak;
  /* What is between its quotes. The data is NULL if it has none. */
  span_t opaque;
} tag_t;

static tag_t read_tag(span_t text) {
  tag_t tag = {.is_weak = text.size > 2 && text.data[0] == 'W' && text.data[1] == '/'};
  if (tag.is_weak) span_take(&text, 2);
  if (text.size >= 2 && text.data[0] == '"' && span_end(text)[-1] == '"') {
    tag.opaque = (span_t){text.data + 1, text.size - 2};
  }
  return tag;
}

/* The data is NULL if memory is short. */
static span_t write_tag(ngx_pool_t* pool, tag_t tag, const char* ending) {
  u_char* start = ngx_pnalloc(pool, sizeof "W/\"\"" + tag.opaque.size + strlen(ending));
  if (start == NULL) return (span_t){0};
  const u_char* end = ngx_sprintf(start, "%s\"%*s%s\"%Z", tag.is_weak ? "W/" : "", tag.opaque.size,
                                  tag.opaque.data, ending);
  return (span_t){(const char*)start, end - 1 - start};
}

/* Takes an offer's mark off a tag, and returns that offer. NULL if it has none. */
static const ngx_http_escpipe_offer_t* unmark(const ngx_http_escpipe_conf_t* conf, tag_t* tag) {
  for (ngx_uint_t i = 0; i < conf->offer_count && tag->opaque.size > MARK_SIZE; i++) {
    const mark_t mark = mark_of(&conf->offers[i]);
    if (!span_ends_with(tag->opaque, mark.digits)) continue;
    tag->opaque.size -= MARK_SIZE + 1;
    tag->is_weak = *span_end(tag->opaque) == WAS_WEAK;
    return &conf->offers[i];
  }
  return NULL;
}

ngx_int_t ngx_http_escpipe_show_tags_of(ngx_http_request_t* r,
                                        const ngx_http_escpipe_offer_t* offer) {
  const ngx_http_escpipe_conf_t* conf = ngx_http_escpipe_conf(r);
  ngx_http_headers_in_t* headers = &r->headers_in;
  if (conf->offer_count == 0 || headers->if_none_match == NULL || r != r->main ||
      (r->method & (NGX_HTTP_GET | NGX_HTTP_HEAD)) == 0) {
    return NGX_OK;
  }
  span_t shown = {0};
  for (span_t rest = span_of_string(headers->if_none_match->value); rest.size > 0;) {
    span_t text = take_item(&rest, ',');
    if (span_is(text, "*")) return NGX_OK;
    tag_t tag = read_tag(text);
    if (unmark(conf, &tag) != offer) continue;
    if (offer != NULL) text = write_tag(r->pool, tag, "");
    shown = ngx_http_escpipe_add_member(r->pool, shown, text);
    if (shown.data == NULL) return NGX_ERROR;
  }
  if (shown.size > 0) {
    headers->if_none_match = ngx_http_escpipe_set_request_header(r, "If-None-Match", shown);
    return headers->if_none_match != NULL ? NGX_OK : NGX_ERROR;
  }
  /* The client holds another form, whose date is the same. */
  if (ngx_http_escpipe_drop_request_header(r, "If-None-Match") != NGX_OK ||
      ngx_http_escpipe_drop_request_header(r, "If-Modified-Since") != NGX_OK) {
    return NGX_ERROR;
  }
  headers->if_none_match = headers->if_modified_since = NULL;
  return NGX_OK;
}

/* The member of a list that matches the response's ETag, weak or strong. Else one with no data. */
static tag_t find_own_tag(const ngx_http_request_t* r, const ngx_table_elt_t* list) {
  if (list == NULL || r->headers_out.etag == NULL) return (tag_t){0};
  const span_t own = read_tag(span_of_string(r->headers_out.etag->value)).opaque;
  for (span_t rest = span_of_string(list->value); own.size > 0 && rest.size > 0;) {
    const tag_t tag = read_tag(take_item(&rest, ','));
    if (tag.opaque.size == own.size && memcmp(tag.opaque.data, own.data, own.size) == 0) return tag;
  }
  return (tag_t){0};
}

void ngx_http_escpipe_honour_hidden_tags(ngx_http_request_t* r) {
  const ngx_http_escpipe_state_t* state = ngx_http_escpipe_find_state(r);
  if (r->headers_out.status != NGX_HTTP_OK || r->headers_in.if_none_match != NULL) return;
  if (state == NULL || state->original == NULL) return;
  if (find_own_tag(r, state->original->if_none_match).opaque.data == NULL) return;
  r->headers_out.status = NGX_HTTP_NOT_MODIFIED;
  r->headers_out.status_line.len = 0;
  r->headers_out.content_type.len = 0;
  ngx_http_clear_content_length(r);
  ngx_http_clear_accept_ranges(r);
  ngx_http_escpipe_drop_response_header(r, "Content-Encoding");
  r->headers_out.content_encoding = NULL;
}

ngx_int_t ngx_http_escpipe_mark_tag(ngx_http_request_t* r, const ngx_http_escpipe_offer_t* offer) {
  ngx_table_elt_t* header = r->headers_out.etag;
  if (header == NULL) return NGX_OK;
  tag_t tag = read_tag(span_of_string(header->value));
  if (tag.opaque.data == NULL) {
    ngx_http_clear_etag(r);
    return NGX_OK;
  }
  const mark_t mark = mark_of(offer);
  u_char ending[1 + sizeof mark.digits] = "";
  ngx_sprintf(ending, "%c%s", tag.is_weak ? WAS_WEAK : WAS_STRONG, mark.digits);
  tag.is_weak = true;
  header->value = string_of_span(write_tag(r->pool, tag, (const char*)ending));
  return header->value.data != NULL ? NGX_OK : NGX_ERROR;
}

bool ngx_http_escpipe_holds_strong_tag(const ngx_http_request_t* r) {
  const tag_t held = find_own_tag(r, r->headers_in.if_none_match);
  return held.opaque.data != NULL && !held.is_weak;
}
