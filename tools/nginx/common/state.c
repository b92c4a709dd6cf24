#include "state.h"

/* The state is the data of a cleanup of the request's pool, and this handler marks which. */
static void mark_state(void* state) {}

ngx_http_escpipe_state_t* ngx_http_escpipe_find_state(ngx_http_request_t* r) {
  for (ngx_pool_cleanup_t* cleanup = r->pool->cleanup; cleanup != NULL; cleanup = cleanup->next) {
    if (cleanup->handler == mark_state) return cleanup->data;
  }
  return NULL;
}

ngx_http_escpipe_state_t* ngx_http_escpipe_state(ngx_http_request_t* r) {
  ngx_http_escpipe_state_t* state = ngx_http_escpipe_find_state(r);
  if (state != NULL) return state;
  ngx_pool_cleanup_t* cleanup = ngx_pool_cleanup_add(r->pool, sizeof *state);
  if (cleanup == NULL) return NULL;
  cleanup->handler = mark_state;
  ngx_memzero(cleanup->data, sizeof *state);
  return cleanup->data;
}

ngx_int_t ngx_http_escpipe_keep_original(ngx_http_request_t* r) {
  if (r != r->main) return NGX_OK;
  ngx_http_escpipe_state_t* state = ngx_http_escpipe_state(r);
  if (state == NULL) return NGX_ERROR;
  if (state->original != NULL) return NGX_OK;
  state->original = ngx_palloc(r->pool, sizeof *state->original);
  if (state->original == NULL) return NGX_ERROR;
  const ngx_http_headers_in_t* headers = &r->headers_in;
  *state->original = (ngx_http_escpipe_parts_t){.args = r->args,
                                                .unparsed_uri = r->unparsed_uri,
                                                .headers = headers->headers,
                                                .if_none_match = headers->if_none_match,
                                                .if_modified_since = headers->if_modified_since,
                                                .content_type = headers->content_type,
                                                .content_length = headers->content_length,
                                                .content_length_n = headers->content_length_n};
  state->filtered_args = r->args;
  return NGX_OK;
}

static ngx_flag_t are_same(ngx_str_t a, ngx_str_t b) {
  return ngx_memn2cmp(a.data, b.data, a.len, b.len) == 0;
}

void ngx_http_escpipe_restore_original(ngx_http_request_t* r) {
  ngx_http_escpipe_state_t* state = ngx_http_escpipe_find_state(r);
  if (state == NULL || state->original == NULL) return;
  const ngx_http_escpipe_parts_t* original = state->original;
  if (are_same(r->args, state->filtered_args)) {
    r->args = original->args;
  } else if (!are_same(original->args, state->filtered_args)) {
    state->args_are_final = 1;
  }
  r->unparsed_uri = original->unparsed_uri;
  r->headers_in.headers = original->headers;
  r->headers_in.if_none_match = original->if_none_match;
  r->headers_in.if_modified_since = original->if_modified_since;
  if (state->original_body != NULL) {
    r->request_body = state->original_body;
    r->headers_in.content_type = original->content_type;
    r->headers_in.content_length = original->content_length;
    r->headers_in.content_length_n = original->content_length_n;
  }
  state->original = NULL;
  state->original_body = NULL;
  state->form = NULL;
  ngx_http_escpipe_forget_variables(r);
}

void ngx_http_escpipe_forget_variables(ngx_http_request_t* r) {
  const ngx_http_core_main_conf_t* core = ngx_http_get_module_main_conf(r, ngx_http_core_module);
  const ngx_http_variable_t* variables = core->variables.elts;
  static const ngx_str_t names[] = {
      ngx_string("request_uri"),       ngx_string("request_body"),
      ngx_string("request_body_file"), ngx_string("content_length"),
      ngx_string("content_type"),      ngx_string("http_content_length"),
      ngx_string("http_content_type"), ngx_null_string};
  for (ngx_uint_t i = 0; i < core->variables.nelts; i++) {
    for (const ngx_str_t* name = names; name->len > 0; name++) {
      if (!are_same(variables[i].name, *name)) continue;
      r->variables[i].valid = 0;
      r->variables[i].not_found = 0;
    }
  }
}
