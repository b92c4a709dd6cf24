/* What the files of the nginx module share. */
#pragma once

#include <ngx_config.h>
#include <ngx_core.h>
#include <ngx_http.h>

#include <escpipe/escpipe.h>

/* The directives of one http, server, location or if block. */
typedef struct ngx_http_escpipe_conf {
  /* Each is NUL-terminated, and empty for "off". */
  ngx_str_t response_pipeline;
  ngx_str_t request_pipeline;
  ngx_hash_t types;
  ngx_array_t* type_names;
  /* This block's escpipe_set directives, or NULL. */
  ngx_array_t* definitions;
  const struct ngx_http_escpipe_conf* parent;
} ngx_http_escpipe_conf_t;

/* The parts of a request that may be rewritten for an upstream. */
typedef struct {
  ngx_str_t args;
  ngx_str_t unparsed_uri;
  ngx_list_t headers;
  ngx_table_elt_t* content_type;
  ngx_table_elt_t* content_length;
  off_t content_length_n;
} ngx_http_escpipe_parts_t;

/* What the module knows of a main request. Unlike a context, it survives internal redirects. */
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

extern ngx_module_t ngx_http_escpipe_module;

static inline ngx_flag_t ngx_http_escpipe_equals(const ngx_str_t* text, const char* word) {
  return text->len == ngx_strlen(word) &&
         ngx_strncasecmp(text->data, (u_char*)word, text->len) == 0;
}

/* module.c */

/* NULL if the request has none yet. */
ngx_http_escpipe_state_t* ngx_http_escpipe_find_state(ngx_http_request_t* r);
/* Makes it if need be. NULL if memory is short. */
ngx_http_escpipe_state_t* ngx_http_escpipe_state(ngx_http_request_t* r);

/* pipeline.c */

/* Each gives a pipeline that is freed with the pool, or logs why not and gives NULL. */
escpipe_pipeline* ngx_http_escpipe_configure(ngx_conf_t* cf, const ngx_str_t* text,
                                             escpipe_options options);
escpipe_pipeline* ngx_http_escpipe_build(ngx_http_request_t* r, const ngx_str_t* text,
                                         escpipe_options options);

/* Filters one whole value, and percent-encodes the bytes of the result that `is_unsafe` picks.
 * NGX_DECLINED if the pipeline rejects it. */
ngx_int_t ngx_http_escpipe_filter_value(ngx_pool_t* pool, escpipe_pipeline* pipeline, ngx_str_t in,
                                        ngx_flag_t (*is_unsafe)(u_char), ngx_str_t* out);

/* Logs "DIRECTIVE: FAULT", and makes the fault the value of $escpipe_error. */
void ngx_http_escpipe_report(ngx_http_request_t* r, const char* directive, const char* fault);

/* headers.c */

/* Whether a header is a digest of the body. */
ngx_flag_t ngx_http_escpipe_is_digest(const ngx_str_t* name);
/* Gives the request a new list of headers, without those that `is_dropped` picks. */
ngx_int_t ngx_http_escpipe_drop_headers(ngx_http_request_t* r,
                                        ngx_flag_t (*is_dropped)(const ngx_str_t* name));
/* Adds to such a list. NULL if memory is short. */
ngx_table_elt_t* ngx_http_escpipe_add_header(ngx_http_request_t* r, const char* name,
                                             ngx_str_t value);
/* The value of a Content-Type's charset parameter, and the type without it. */
ngx_str_t ngx_http_escpipe_charset_of(ngx_str_t content_type);
ngx_int_t ngx_http_escpipe_drop_charset(ngx_pool_t* pool, ngx_str_t* content_type);

/* request.c */

/* The last handler before the content: rewrites the request for this location's upstream. */
ngx_int_t ngx_http_escpipe_rewrite_request(ngx_http_request_t* r);
/* Undoes that after an internal redirect. */
void ngx_http_escpipe_restore_request(ngx_http_request_t* r);

/* form.c */

ngx_flag_t ngx_http_escpipe_has_form(ngx_http_request_t* r);
/* Each returns what a phase handler does. The phase calls again, and that goes to `continue_form`
 * for as long as the state has a form. */
ngx_int_t ngx_http_escpipe_start_form(ngx_http_request_t* r, ngx_http_escpipe_state_t* state,
                                      escpipe_pipeline* pipeline);
ngx_int_t ngx_http_escpipe_continue_form(ngx_http_request_t* r, ngx_http_escpipe_state_t* state);

/* response.c */

void ngx_http_escpipe_install_header_filter(void);

/* charset.c */

/* Builds the pipeline for the response's charset, and labels the response with the one it writes.
 */
escpipe_pipeline* ngx_http_escpipe_build_and_relabel(ngx_http_request_t* r, const ngx_str_t* text);

/* body.c */

void ngx_http_escpipe_install_body_filter(void);
ngx_int_t ngx_http_escpipe_start_body(ngx_http_request_t* r, escpipe_pipeline* pipeline,
                                      ngx_flag_t is_gzip);

/* variable.c */

ngx_int_t ngx_http_escpipe_add_error_variable(ngx_conf_t* cf);
char* ngx_http_escpipe_set(ngx_conf_t* cf, ngx_command_t* command, void* block);
/* Keeps the variables of the request's location defined after it has left. */
ngx_int_t ngx_http_escpipe_note_visit(ngx_http_request_t* r);
