#include "types.h"

#include "../common/headers.h"
#include "accept.h"

/* In one of nginx's tables, whose keys are in lower case. */
static void* look_up(ngx_hash_t* table, span_t key) {
  u_char lower[256];
  if (key.size == 0 || key.size > sizeof lower) return NULL;
  return ngx_hash_find(table, ngx_hash_strlow(lower, (u_char*)key.data, key.size), lower, key.size);
}

span_t ngx_http_escpipe_response_type(const ngx_http_request_t* r) {
  span_t type = span_of_string(r->headers_out.content_type);
  /* Where nginx turns a 200 into a 304, it drops the type by setting its length to zero. */
  if (type.size == 0) type.size = r->headers_out.content_type_len;
  return without_parameters(type);
}

span_t ngx_http_escpipe_likely_type(const ngx_http_request_t* r) {
  ngx_http_core_loc_conf_t* core = ngx_http_get_module_loc_conf(r, ngx_http_core_module);
  const ngx_str_t* type = look_up(&core->types_hash, span_of_string(r->exten));
  return type != NULL ? without_parameters(span_of_string(*type)) : (span_t){0};
}

bool ngx_http_escpipe_is_html(span_t type) {
  return span_is(type, "text/html") || span_is(type, "application/xhtml+xml");
}

bool ngx_http_escpipe_is_listed(const ngx_http_request_t* r, span_t type) {
  ngx_http_escpipe_conf_t* conf = ngx_http_escpipe_conf(r);
  const bool lists_all = conf->types.size == 0;
  return conf->response_pipeline.len > 0 && (lists_all || look_up(&conf->types, type) != NULL);
}

bool ngx_http_escpipe_is_filtered(ngx_http_request_t* r, span_t type) {
  return ngx_http_escpipe_is_listed(r, type) ||
         (ngx_http_escpipe_is_html(type) && ngx_http_escpipe_accepted_offer(r) != NULL);
}
