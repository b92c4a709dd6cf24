#include "variable.h"

#include "common/headers.h"
#include "common/pipeline.h"
#include "common/state.h"

/* A value may go into a header, where these would end it. */
static const char line_breakers[] = {'\r', '\n', '\0'};

typedef struct {
  ngx_http_variable_t* variable;
  ngx_http_complex_value_t value;
  /* One serves all requests, since a value is filtered in one go. */
  escpipe_pipeline* pipeline;
  ngx_flag_t raw;
} definition_t;

/* A location that the request has been in, and its URI there. */
typedef struct ngx_http_escpipe_visit {
  const ngx_http_escpipe_conf_t* conf;
  ngx_str_t uri;
  ngx_str_t args;
  struct ngx_http_escpipe_visit* earlier;
} visit_t;

static definition_t* find_in_block(const ngx_http_escpipe_conf_t* conf, uintptr_t variable) {
  if (conf->definitions == NULL) return NULL;
  definition_t* definitions = conf->definitions->elts;
  for (ngx_uint_t i = 0; i < conf->definitions->nelts; i++) {
    if ((uintptr_t)definitions[i].variable == variable) return &definitions[i];
  }
  return NULL;
}

/* The innermost one, or NULL. */
static definition_t* find(const ngx_http_escpipe_conf_t* conf, uintptr_t variable) {
  definition_t* definition = NULL;
  for (; conf != NULL && definition == NULL; conf = conf->parent) {
    definition = find_in_block(conf, variable);
  }
  return definition;
}

static visit_t this_visit(ngx_http_request_t* r) {
  return (visit_t){.conf = ngx_http_escpipe_conf(r), .uri = r->uri, .args = r->args};
}

ngx_int_t ngx_http_escpipe_note_visit(ngx_http_request_t* r) {
  const ngx_http_escpipe_conf_t* defining = this_visit(r).conf;
  while (defining != NULL && defining->definitions == NULL) defining = defining->parent;
  if (defining == NULL) return NGX_OK;

  ngx_http_escpipe_state_t* state = ngx_http_escpipe_state(r);
  visit_t* visit = ngx_palloc(r->pool, sizeof *visit);
  if (state == NULL || visit == NULL) return NGX_ERROR;
  *visit = this_visit(r);
  visit->earlier = state->visits;
  state->visits = visit;
  return NGX_OK;
}

/* The decoders leave line breakers encoded, but the input can have literal ones: nginx has already
 * decoded $uri. */
static ngx_flag_t is_line_breaker(u_char byte) {
  return memchr(line_breakers, byte, sizeof line_breakers) != NULL;
}

/* NGX_DECLINED if the pipeline rejects it. */
static ngx_int_t filter_value(ngx_pool_t* pool, definition_t* definition, span_t in,
                              ngx_str_t* out) {
  ngx_array_t result;
  if (ngx_array_init(&result, pool, in.size + 1, 1) != NGX_OK) return NGX_ERROR;

  escpipe_reset(definition->pipeline);
  escpipe_status status = ESCPIPE_NEED_OUTPUT;
  while (status == ESCPIPE_NEED_OUTPUT) {
    char piece[1024];
    size_t consumed = 0;
    size_t produced = 0;
    status = escpipe_step(definition->pipeline, in.data, in.size, &consumed, piece, sizeof piece,
                          &produced, 1);
    span_take(&in, consumed);
    if (ngx_http_escpipe_append(&result, (span_t){piece, produced},
                                definition->raw ? NULL : is_line_breaker) != NGX_OK) {
      return NGX_ERROR;
    }
  }
  *out = (ngx_str_t){.len = result.nelts, .data = result.elts};
  return status == ESCPIPE_DONE ? NGX_OK : NGX_DECLINED;
}

static ngx_int_t evaluate(ngx_http_request_t* r, definition_t* definition, ngx_str_t* out) {
  ngx_str_t in;
  ngx_int_t result = ngx_http_complex_value(r, &definition->value, &in);
  if (result == NGX_OK) result = filter_value(r->pool, definition, span_of_string(in), out);
  if (result == NGX_OK) return NGX_OK;
  u_char directive[128] = "";
  ngx_snprintf(directive, sizeof directive - 1, "escpipe_set $%V", &definition->variable->name);
  ngx_http_escpipe_report(
      r, (const char*)directive,
      result == NGX_DECLINED ? escpipe_error(definition->pipeline) : "out of memory");
  return NGX_ERROR;
}

/* Evaluates with the URI of `visit`. nginx's cache of variables is set aside meanwhile, so that
 * nothing else sees values of that URI, or values that were read too early. */
static ngx_int_t evaluate_at(ngx_http_request_t* r, const visit_t* visit, definition_t* definition,
                             ngx_str_t* out) {
  const ngx_http_core_main_conf_t* core = ngx_http_get_module_main_conf(r, ngx_http_core_module);
  const size_t size = core->variables.nelts * sizeof *r->variables;
  ngx_http_variable_value_t* cache = r->variables;
  ngx_http_variable_value_t* copy = ngx_palloc(r->pool, size);
  if (copy == NULL) return NGX_ERROR;
  ngx_memcpy(copy, cache, size);

  const visit_t now = this_visit(r);
  r->variables = copy;
  r->uri = visit->uri;
  r->args = visit->args;
  const ngx_int_t result = evaluate(r, definition, out);
  r->variables = cache;
  r->uri = now.uri;
  r->args = now.args;
  return result;
}

/* By the request's location, or else by the latest before it that defines the variable. */
static ngx_int_t evaluate_variable(ngx_http_request_t* r, uintptr_t variable, ngx_str_t* out) {
  definition_t* definition = find(this_visit(r).conf, variable);
  if (definition != NULL) return evaluate(r, definition, out);
  const ngx_http_escpipe_state_t* state = ngx_http_escpipe_find_state(r);
  for (const visit_t* visit = state != NULL ? state->visits : NULL; visit != NULL;
       visit = visit->earlier) {
    definition = find(visit->conf, variable);
    if (definition != NULL) return evaluate_at(r, visit, definition, out);
  }
  return NGX_DECLINED;
}

static ngx_int_t get_variable(ngx_http_request_t* r, ngx_http_variable_value_t* value,
                              uintptr_t variable) {
  ngx_str_t text;
  if (evaluate_variable(r, variable, &text) == NGX_OK) {
    *value = (ngx_http_variable_value_t){.data = text.data, .len = text.len, .valid = 1};
  } else {
    *value = (ngx_http_variable_value_t){.not_found = 1, .no_cacheable = 1};
  }
  return NGX_OK;
}

/* So that a rule may test $escpipe_error before it reads the variables. */
static ngx_int_t try_definitions(ngx_http_request_t* r) {
  const visit_t now = this_visit(r);
  for (const ngx_http_escpipe_conf_t* conf = now.conf; conf != NULL; conf = conf->parent) {
    for (ngx_uint_t i = 0; conf->definitions != NULL && i < conf->definitions->nelts; i++) {
      definition_t* definition = (definition_t*)conf->definitions->elts + i;
      if (find(now.conf, (uintptr_t)definition->variable) != definition) continue;
      ngx_str_t unused;
      if (evaluate_at(r, &now, definition, &unused) != NGX_OK) return NGX_ERROR;
    }
  }
  return NGX_OK;
}

static ngx_int_t get_error(ngx_http_request_t* r, ngx_http_variable_value_t* value,
                           uintptr_t unused) {
  ngx_http_escpipe_state_t* state = ngx_http_escpipe_state(r);
  if (state != NULL && state->error.len == 0 && !state->trying_definitions) {
    state->trying_definitions = 1;
    if (try_definitions(r) != NGX_OK && state->error.len == 0) {
      ngx_http_escpipe_report(r, "escpipe_set", "out of memory");
    }
    state->trying_definitions = 0;
  }
  const ngx_str_t error = state != NULL ? state->error : (ngx_str_t)ngx_string("out of memory");
  *value = (ngx_http_variable_value_t){
      .data = error.len > 0 ? error.data : (u_char*)"", .len = error.len, .valid = 1};
  return NGX_OK;
}

ngx_int_t ngx_http_escpipe_add_error_variable(ngx_conf_t* cf) {
  ngx_str_t name = ngx_string("escpipe_error");
  ngx_http_variable_t* variable = ngx_http_add_variable(cf, &name, NGX_HTTP_VAR_NOCACHEABLE);
  if (variable == NULL) return NGX_ERROR;
  variable->get_handler = get_error;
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

  const ngx_flag_t raw = cf->args->nelts == 5;
  if (raw && !span_is(span_of_string(words[4]), "raw")) return "takes only \"raw\" after its value";
  const escpipe_options options = {
      .keep = line_breakers, .keep_size = raw ? 0 : sizeof line_breakers, .whole_values = 1};
  escpipe_pipeline* pipeline = ngx_http_escpipe_configure(cf, &words[2], options);
  if (pipeline == NULL) return NGX_CONF_ERROR;

  if (conf->definitions == NULL) {
    conf->definitions = ngx_array_create(cf->pool, 1, sizeof(definition_t));
    if (conf->definitions == NULL) return NGX_CONF_ERROR;
  }
  definition_t* definition = ngx_array_push(conf->definitions);
  if (definition == NULL) return NGX_CONF_ERROR;
  *definition = (definition_t){.variable = variable, .pipeline = pipeline, .raw = raw};
  ngx_http_compile_complex_value_t compiler = {
      .cf = cf, .value = &words[3], .complex_value = &definition->value};
  return ngx_http_compile_complex_value(&compiler) == NGX_OK ? NGX_CONF_OK : NGX_CONF_ERROR;
}
