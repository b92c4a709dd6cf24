/* Pipelines in nginx's terms: owned by a pool, run on a string, and reporting to the log. */
#include "module.h"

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

static ngx_int_t append(ngx_array_t* result, const u_char* bytes, size_t size,
                        ngx_flag_t (*is_unsafe)(u_char)) {
  for (size_t i = 0; i < size; i++) {
    const ngx_flag_t escaped = is_unsafe != NULL && is_unsafe(bytes[i]);
    u_char* end = ngx_array_push_n(result, escaped ? 3 : 1);
    if (end == NULL) return NGX_ERROR;
    if (escaped) {
      ngx_sprintf(end, "%%%02Xd", (int)bytes[i]);
    } else {
      *end = bytes[i];
    }
  }
  return NGX_OK;
}

ngx_int_t ngx_http_escpipe_filter_value(ngx_pool_t* pool, escpipe_pipeline* pipeline, ngx_str_t in,
                                        ngx_flag_t (*is_unsafe)(u_char), ngx_str_t* out) {
  ngx_array_t result;
  if (ngx_array_init(&result, pool, in.len + 1, 1) != NGX_OK) return NGX_ERROR;

  escpipe_reset(pipeline);
  escpipe_status status = ESCPIPE_NEED_OUTPUT;
  for (size_t offset = 0; status == ESCPIPE_NEED_OUTPUT;) {
    u_char piece[1024];
    size_t consumed = 0;
    size_t produced = 0;
    status = escpipe_step(pipeline, (const char*)in.data + offset, in.len - offset, &consumed,
                          (char*)piece, sizeof piece, &produced, 1);
    offset += consumed;
    if (append(&result, piece, produced, is_unsafe) != NGX_OK) return NGX_ERROR;
  }
  *out = (ngx_str_t){.len = result.nelts, .data = result.elts};
  return status == ESCPIPE_DONE ? NGX_OK : NGX_DECLINED;
}

void ngx_http_escpipe_report(ngx_http_request_t* r, const char* directive, const char* fault) {
  ngx_str_t text = {.len = ngx_strlen(fault), .data = (u_char*)fault};
  ngx_http_escpipe_state_t* state = ngx_http_escpipe_state(r);
  /* A variable is filtered each time it is read, and one line tells enough. */
  if (state != NULL && ngx_http_escpipe_equals(&state->error, fault)) return;
  ngx_log_error(NGX_LOG_ERR, r->connection->log, 0, "%s: %V", directive, &text);
  if (state == NULL) return;
  state->error = (ngx_str_t){.len = text.len, .data = ngx_pstrdup(r->pool, &text)};
  if (state->error.data == NULL) state->error = (ngx_str_t)ngx_string("out of memory");
}
