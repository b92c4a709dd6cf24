/* What the files of the nginx module share. */
#pragma once

#include <ngx_config.h>
#include <ngx_core.h>
#include <ngx_http.h>

#include <escpipe/escpipe.h>

enum { NGX_HTTP_ESCPIPE_ERROR_SIZE = 512 };

/* The directives of one http, server, location or if block. */
typedef struct ngx_http_escpipe_conf {
  /* NUL-terminated. Empty if bodies are not filtered. */
  ngx_str_t pipeline;
  ngx_hash_t types;
  ngx_array_t* type_names;
  /* This block's escpipe_set directives, or NULL. */
  ngx_array_t* definitions;
  const struct ngx_http_escpipe_conf* parent;
} ngx_http_escpipe_conf_t;

extern ngx_module_t ngx_http_escpipe_module;

/* module.c: frees `pipeline` with `pool`, or at once if that cannot be arranged. */
ngx_int_t ngx_http_escpipe_free_with_pool(escpipe_pipeline* pipeline, ngx_pool_t* pool);

/* response.c: chooses the responses to filter, and mends their headers. */
ngx_int_t ngx_http_escpipe_install_response_hooks(ngx_conf_t* cf);

/* body.c: filters the body of each response that has been given a pipeline. */
void ngx_http_escpipe_install_body_filter(void);
ngx_int_t ngx_http_escpipe_start_body(ngx_http_request_t* r, const ngx_str_t* pipeline);

/* variable.c: the escpipe_set directive. */
char* ngx_http_escpipe_set(ngx_conf_t* cf, ngx_command_t* command, void* block);
