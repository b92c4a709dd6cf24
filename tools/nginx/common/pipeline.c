#include "pipeline.h"

#include "headers.h"
#include "state.h"

enum { ERROR_SIZE = 512 };

static void free_pipeline(void* pipeline) { escpipe_free(pipeline); }

static escpipe_pipeline* build(ngx_pool_t* pool, const ngx_str_t* text, escpipe_options options,
                               char error[ERROR_SIZE]) {
  ngx_pool_cleanup_t* cleanup = ngx_pool_cleanup_add(pool, 0);
  if (cleanup == NULL) return NULL;
  options.size = sizeof options;
  cleanup->data = escpipe_new_with((const char*)text->data, &options, error, ERROR_SIZE);
  cleanup->handler = free_pipeline;
  return cleanup->data;
}

escpipe_pipeline* ngx_http_escpipe_configure(ngx_conf_t* cf, const ngx_str_t* text,
                                             escpipe_options options) {
  char error[ERROR_SIZE] = "out of memory";
  escpipe_pipeline* pipeline = build(cf->pool, text, options, error);
  const ngx_str_t* directive = cf->args->elts;
  if (pipeline == NULL) ngx_conf_log_error(NGX_LOG_EMERG, cf, 0, "%V: %s", directive, error);
  return pipeline;
}

escpipe_pipeline* ngx_http_escpipe_build(ngx_http_request_t* r, const ngx_str_t* text,
                                         escpipe_options options) {
  char error[ERROR_SIZE] = "out of memory";
  escpipe_pipeline* pipeline = build(r->pool, text, options, error);
  if (pipeline == NULL) ngx_log_error(NGX_LOG_ERR, r->connection->log, 0, "escpipe: %s", error);
  return pipeline;
}

ngx_int_t ngx_http_escpipe_append(ngx_array_t* result, span_t bytes,
                                  ngx_flag_t (*is_unsafe)(u_char)) {
  for (size_t i = 0; i < bytes.size; i++) {
    const u_char byte = bytes.data[i];
    const ngx_flag_t escaped = is_unsafe != NULL && is_unsafe(byte);
    u_char* end = ngx_array_push_n(result, escaped ? 3 : 1);
    if (end == NULL) return NGX_ERROR;
    if (escaped) {
      ngx_sprintf(end, "%%%02Xd", (int)byte);
    } else {
      *end = byte;
    }
  }
  return NGX_OK;
}

void ngx_http_escpipe_report(ngx_http_request_t* r, const char* directive, const char* fault) {
  ngx_str_t text = {.len = ngx_strlen(fault), .data = (u_char*)fault};
  ngx_http_escpipe_state_t* state = ngx_http_escpipe_state(r);
  /* A variable is filtered each time it is read, and one line tells enough. */
  if (state != NULL && span_is(span_of_string(state->error), fault)) return;
  ngx_log_error(NGX_LOG_ERR, r->connection->log, 0, "%s: %V", directive, &text);
  if (state == NULL) return;
  state->error = (ngx_str_t){.len = text.len, .data = ngx_pstrdup(r->pool, &text)};
  if (state->error.data == NULL) state->error = (ngx_str_t)ngx_string("out of memory");
}

void ngx_http_escpipe_warn_of_label(ngx_http_request_t* r, const char* directive, span_t label) {
  u_char shown[40];
  const size_t size = ngx_min(label.size, sizeof shown);
  for (size_t i = 0; i < size; i++) {
    const u_char byte = label.data[i];
    shown[i] = byte >= ' ' && byte <= '~' && byte != '"' ? byte : '?';
  }
  ngx_log_error(NGX_LOG_WARN, r->connection->log, 0,
                "%s: the charset \"%*s\" is unknown, so the label is ignored", directive, size,
                shown);
}
