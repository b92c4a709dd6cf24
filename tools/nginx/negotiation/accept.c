/* https://www.rfc-editor.org/rfc/rfc9110#name-accept */
#include "accept.h"

#include "../common/headers.h"
#include "../common/pipeline.h"

/* Weights are in thousandths. */
enum { NOT_NAMED = -1, FULL_WEIGHT = 1000 };

static bool is_media_type(span_t text) {
  const pair_t halves = split_pair(text, '/');
  for (size_t i = 0; i < text.size; i++) {
    if (i != halves.name.size && !isalnum((u_char)text.data[i]) &&
        !is_one_of(text.data[i], "+-._")) {
      return false;
    }
  }
  return halves.name.size > 0 && halves.value.size > 0;
}

char* ngx_http_escpipe_add_offer(ngx_conf_t* cf, ngx_command_t* command, void* block) {
  ngx_http_escpipe_conf_t* conf = block;
  const ngx_str_t* words = cf->args->elts;
  const span_t type = span_of_string(words[1]);
  const bool is_off = cf->args->nelts == 2;
  if (is_off && !span_is(type, "off")) return "takes a type and a pipeline, or \"off\"";
  if (conf->offers == NULL) {
    conf->offers = ngx_palloc(cf->pool, NGX_HTTP_ESCPIPE_MAX_OFFERS * sizeof *conf->offers);
    if (conf->offers == NULL) return NGX_CONF_ERROR;
  } else if (is_off || conf->offer_count == 0) {
    return "cannot be \"off\" beside another";
  }
  if (is_off) return NGX_CONF_OK;

  if (!is_media_type(type)) return "needs one type without parameters, such as text/markdown";
  if (span_is(type, "text/html")) return "cannot offer text/html, which \"escpipe\" filters";
  for (ngx_uint_t i = 0; i < conf->offer_count; i++) {
    if (span_is(type, (const char*)conf->offers[i].type.data)) return "is duplicate";
  }
  if (conf->offer_count == NGX_HTTP_ESCPIPE_MAX_OFFERS) return "can offer four types at most";
  conf->offers[conf->offer_count++] = (ngx_http_escpipe_offer_t){words[1], words[2]};
  return ngx_http_escpipe_configure(cf, &words[2], (escpipe_options){0}) != NULL ? NGX_CONF_OK
                                                                                 : NGX_CONF_ERROR;
}

/* One that cannot be read is zero. */
static ngx_int_t weight_in(span_t member) {
  span_t digits = parameter_of(member, "q");
  if (digits.data == NULL) return FULL_WEIGHT;
  digits.size = ngx_min(digits.size, span_find(digits, '.') + 4);
  const ngx_int_t weight = ngx_atofp((u_char*)digits.data, digits.size, 3);
  return weight >= 0 && weight <= FULL_WEIGHT ? weight : 0;
}

static ngx_int_t weight_of(const ngx_http_request_t* r, const char* range) {
  ngx_int_t highest = NOT_NAMED;
  header_walk_t accepted = headers_named(&r->headers_in.headers, "Accept");
  for (span_t member; ngx_http_escpipe_next_member(&accepted, &member);) {
    const ngx_int_t weight =
        span_is(without_parameters(member), range) ? weight_in(member) : highest;
    highest = ngx_max(highest, weight);
  }
  return highest;
}

/* The narrowest range that holds it counts. */
static ngx_int_t weight_of_html(const ngx_http_request_t* r) {
  ngx_int_t weight = weight_of(r, "text/html");
  if (weight == NOT_NAMED) weight = weight_of(r, "text/*");
  return weight == NOT_NAMED ? weight_of(r, "*/*") : weight;
}

const ngx_http_escpipe_offer_t* ngx_http_escpipe_accepted_offer(ngx_http_request_t* r) {
  const ngx_http_escpipe_conf_t* conf = ngx_http_escpipe_conf(r);
  const ngx_http_escpipe_offer_t* best = NULL;
  ngx_int_t highest = 0;
  for (ngx_uint_t i = 0; r == r->main && i < conf->offer_count; i++) {
    const ngx_int_t weight = weight_of(r, (const char*)conf->offers[i].type.data);
    if (weight <= highest) continue;
    best = &conf->offers[i];
    highest = weight;
  }
  return best != NULL && highest >= weight_of_html(r) ? best : NULL;
}

/* All the headers of a name as one, since not every reader joins them, and then `member`. */
static span_t join(ngx_pool_t* pool, header_walk_t walk, const char* member) {
  span_t list = {0};
  for (const ngx_table_elt_t* header; (header = ngx_http_escpipe_next_header(&walk)) != NULL;) {
    list = ngx_http_escpipe_add_member(pool, list, span_of_string(header->value));
    if (list.data == NULL) return list;
  }
  return ngx_http_escpipe_add_member(pool, list, span_of(member));
}

ngx_int_t ngx_http_escpipe_ask_for_html(ngx_http_request_t* r) {
  if (weight_of_html(r) != NOT_NAMED) return NGX_OK;
  /* The least weight, so that the client's choice stands. */
  const span_t list =
      join(r->pool, headers_named(&r->headers_in.headers, "Accept"), "text/html;q=0.001");
  return ngx_http_escpipe_set_request_header(r, "Accept", list) != NULL ? NGX_OK : NGX_ERROR;
}

ngx_int_t ngx_http_escpipe_vary(ngx_http_request_t* r) {
  const header_walk_t vary = headers_named(&r->headers_out.headers, "Vary");
  if (ngx_http_escpipe_has_member(vary, "Accept") || ngx_http_escpipe_has_member(vary, "*")) {
    return NGX_OK;
  }
  return ngx_http_escpipe_set_response_header(r, "Vary", join(r->pool, vary, "Accept"));
}
