/* What the module knows of a main request. Unlike a context, it survives internal redirects. */
#pragma once

#include "settings.h"

/* The parts of a request that may be rewritten for an upstream. */
typedef struct {
  ngx_str_t args;
  ngx_str_t unparsed_uri;
  ngx_list_t headers;
  ngx_table_elt_t* if_none_match;
  ngx_table_elt_t* if_modified_since;
  ngx_table_elt_t* content_type;
  ngx_table_elt_t* content_length;
  off_t content_length_n;
} ngx_http_escpipe_parts_t;

typedef struct {
  /* The value of $escpipe_error. */
  ngx_str_t error;
  /* The locations that the request has been in, the latest first. */
  struct ngx_http_escpipe_visit* visits;

  /* What the client sent, while the request differs from it. */
  ngx_http_escpipe_parts_t* original;
  ngx_http_request_body_t* original_body;
  /* The latest query that the request pipeline wrote. */
  ngx_str_t filtered_args;
  /* The form that is being read or filtered. */
  struct ngx_http_escpipe_form* form;

  /* A redirect has made its own query, perhaps of the filtered one, so it is not filtered again. */
  unsigned args_are_final : 1;
  /* The request pipeline has failed. An error page gets the request as it came. */
  unsigned rejected : 1;
  unsigned trying_definitions : 1;
} ngx_http_escpipe_state_t;

/* NULL if the request has none yet. */
ngx_http_escpipe_state_t* ngx_http_escpipe_find_state(ngx_http_request_t* r);
/* Makes it if need be. NULL if memory is short. */
ngx_http_escpipe_state_t* ngx_http_escpipe_state(ngx_http_request_t* r);

/* To be called before a request is rewritten. */
ngx_int_t ngx_http_escpipe_keep_original(ngx_http_request_t* r);
/* After an internal redirect, puts back what the client sent, for the next location. */
void ngx_http_escpipe_restore_original(ngx_http_request_t* r);
/* nginx keeps the first value that it computes of $request_uri and the like. */
void ngx_http_escpipe_forget_variables(ngx_http_request_t* r);
