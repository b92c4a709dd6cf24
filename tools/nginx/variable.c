/* escpipe_set $variable "PIPELINE" VALUE; */
#include "module.h"

/* A value may go into a header, where these would end it. */
static const char line_breakers[] = {'\r', '\n', '\0'};

typedef struct {
  ngx_http_variable_t* variable;
  ngx_http_complex_value_t value;
  /* One serves all requests, since a value is filtered in one go. */
  escpipe_pipeline* pipeline;
} definition_t;

static definition_t* find_in_block(const ngx_http_escpipe_conf_t* conf, uintptr_t variable) {
  if (conf->definitions == NULL) return NULL;
  definition_t* definitions = conf->definitions->elts;
  for (ngx_uint_t i = 0; i < conf->definitions->nelts; i++) {
    if ((uintptr_t)definitions[i].variable == variable) return &definitions[i];
  }
  return NULL;
}

/* The decoders leave line breakers encoded, but the input can have literal ones: nginx has already
 * decoded $uri. Those are percent-encoded here. */
static ngx_int_t append_safely(ngx_array_t* result, const char* bytes, size_t size) {
  for (size_t i = 0; i < size; i++) {
    const ngx_flag_t breaks_line = memchr(line_breakers, bytes[i], sizeof line_breakers) != NULL;
    u_char* end = ngx_array_push_n(result, breaks_line ? 3 : 1);
    if (end == NULL) return NGX_ERROR;
    if (breaks_line) {
      ngx_sprintf(end, "%%%02Xd", (int)bytes[i]);
    } else {
      *end = bytes[i];
    }
  }
  return NGX_OK;
}

/* Fills `result`, an array of bytes. */
static ngx_int_t filter_value(ngx_http_request_t* r, definition_t* definition,
                              ngx_array_t* result) {
  ngx_str_t in;
  if (ngx_http_complex_value(r, &definition->value, &in) != NGX_OK) return NGX_ERROR;
  if (ngx_array_init(result, r->pool, in.len + 1, 1) != NGX_OK) return NGX_ERROR;

  escpipe_reset(definition->pipeline);
  escpipe_status status = ESCPIPE_NEED_OUTPUT;
  for (size_t offset = 0; status == ESCPIPE_NEED_OUTPUT;) {
    char out[1024];
    size_t consumed = 0;
    size_t produced = 0;
    status = escpipe_step(definition->pipeline, (const char*)in.data + offset, in.len - offset,
                          &consumed, out, sizeof out, &produced, 1);
    offset += consumed;
    if (append_safely(result, out, produced) != NGX_OK) return NGX_ERROR;
  }
  if (status == ESCPIPE_DONE) return NGX_OK;
  ngx_log_error(NGX_LOG_ERR, r->connection->log, 0, "escpipe_set $%V: %s",
                &definition->variable->name, escpipe_error(definition->pipeline));
  return NGX_ERROR;
}

static ngx_int_t get_variable(ngx_http_request_t* r, ngx_http_variable_value_t* value,
                              uintptr_t variable) {
  definition_t* definition = NULL;
  const ngx_http_escpipe_conf_t* conf = ngx_http_get_module_loc_conf(r, ngx_http_escpipe_module);
  for (; conf != NULL && definition == NULL; conf = conf->parent) {
    definition = find_in_block(conf, variable);
  }

  ngx_array_t result;
  if (definition != NULL && filter_value(r, definition, &result) == NGX_OK) {
    *value = (ngx_http_variable_value_t){.data = result.elts, .len = result.nelts, .valid = 1};
  } else {
    *value = (ngx_http_variable_value_t){.not_found = 1, .no_cacheable = 1};
  }
  return NGX_OK;
}

/* Several blocks may define one variable, but no other directive may. */
static ngx_http_variable_t* declare(ngx_conf_t* cf, const ngx_http_escpipe_conf_t* conf,
                                    const ngx_str_t* word) {
  if (word->len < 2 || word->data[0] != '$') {
    ngx_conf_log_error(NGX_LOG_EMERG, cf, 0, "escpipe_set: invalid variable name \"%V\"", word);
    return NULL;
  }
  ngx_str_t name = {.len = word->len - 1, .data = word->data + 1};
  ngx_http_variable_t* variable =
      ngx_http_add_variable(cf, &name, NGX_HTTP_VAR_CHANGEABLE | NGX_HTTP_VAR_NOCACHEABLE);
  if (variable == NULL) return NULL;
  if ((variable->get_handler != NULL && variable->get_handler != get_variable) ||
      find_in_block(conf, (uintptr_t)variable) != NULL) {
    ngx_conf_log_error(NGX_LOG_EMERG, cf, 0, "escpipe_set: \"%V\" is already defined", word);
    return NULL;
  }
  variable->get_handler = get_variable;
  variable->data = (uintptr_t)variable;
  return variable;
}

char* ngx_http_escpipe_set(ngx_conf_t* cf, ngx_command_t* command, void* block) {
  ngx_http_escpipe_conf_t* conf = block;
  ngx_str_t* words = cf->args->elts;
  ngx_http_variable_t* variable = declare(cf, conf, &words[1]);
  if (variable == NULL) return NGX_CONF_ERROR;

  char error[NGX_HTTP_ESCPIPE_ERROR_SIZE];
  escpipe_pipeline* pipeline = escpipe_new_for_values((const char*)words[2].data, line_breakers,
                                                      sizeof line_breakers, error, sizeof error);
  if (pipeline == NULL) {
    ngx_conf_log_error(NGX_LOG_EMERG, cf, 0, "escpipe_set: %s", error);
    return NGX_CONF_ERROR;
  }
  if (ngx_http_escpipe_free_with_pool(pipeline, cf->pool) != NGX_OK) return NGX_CONF_ERROR;

  if (conf->definitions == NULL) {
    conf->definitions = ngx_array_create(cf->pool, 1, sizeof(definition_t));
    if (conf->definitions == NULL) return NGX_CONF_ERROR;
  }
  definition_t* definition = ngx_array_push(conf->definitions);
  if (definition == NULL) return NGX_CONF_ERROR;
  *definition = (definition_t){.variable = variable, .pipeline = pipeline};
  ngx_http_compile_complex_value_t compiler = {
      .cf = cf, .value = &words[3], .complex_value = &definition->value};
  return ngx_http_compile_complex_value(&compiler) == NGX_OK ? NGX_CONF_OK : NGX_CONF_ERROR;
}
