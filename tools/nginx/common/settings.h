/* The module's directives, as nginx stores them. */
#pragma once

#include <ngx_config.h>
#include <ngx_core.h>
#include <ngx_http.h>

/* One escpipe_accept: a type that HTML pages can be had in. */
typedef struct {
  /* Both are NUL-terminated. */
  ngx_str_t type;
  ngx_str_t pipeline;
} ngx_http_escpipe_offer_t;

enum { NGX_HTTP_ESCPIPE_MAX_OFFERS = 4 };

/* Those of one http, server, location or if block. */
typedef struct ngx_http_escpipe_conf {
  /* Each is NUL-terminated, and empty for "off". */
  ngx_str_t response_pipeline;
  ngx_str_t request_pipeline;
  ngx_hash_t types;
  ngx_array_t* type_names;
  ngx_flag_t force;
  /* NULL until the block has its own or its parent's. */
  ngx_http_escpipe_offer_t* offers;
  ngx_uint_t offer_count;
  /* This block's escpipe_set directives, or NULL. */
  ngx_array_t* definitions;
  const struct ngx_http_escpipe_conf* parent;
} ngx_http_escpipe_conf_t;

/* The module's place in nginx's arrays of settings and contexts. module.c sets it, so that no other
 * file depends on that one. */
extern ngx_uint_t ngx_http_escpipe_index;

static inline ngx_http_escpipe_conf_t* ngx_http_escpipe_conf(const ngx_http_request_t* r) {
  return r->loc_conf[ngx_http_escpipe_index];
}
