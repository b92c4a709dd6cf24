/* The module as nginx sees it: its directives and its hooks. */
#include "common/headers.h"
#include "common/pipeline.h"
#include "common/state.h"
#include "negotiation/accept.h"
#include "request/request.h"
#include "response/body.h"
#include "response/response.h"
#include "variable.h"

extern ngx_module_t ngx_http_escpipe_module;

/* escpipe "PIPELINE" | off; and the same for escpipe_request. */
static char* set_pipeline(ngx_conf_t* cf, ngx_command_t* command, void* block) {
  ngx_str_t* pipeline = (ngx_str_t*)((char*)block + command->offset);
  const ngx_str_t* words = cf->args->elts;
  if (pipeline->data != NULL) return "is duplicate";
  if (span_is(span_of_string(words[1]), "off")) {
    ngx_str_set(pipeline, "");
    return NGX_CONF_OK;
  }
  *pipeline = words[1];
  return ngx_http_escpipe_configure(cf, pipeline, (escpipe_options){0}) != NULL ? NGX_CONF_OK
                                                                                : NGX_CONF_ERROR;
}

static void* create_conf(ngx_conf_t* cf) {
  ngx_http_escpipe_conf_t* conf = ngx_pcalloc(cf->pool, sizeof *conf);
  if (conf != NULL) conf->force = NGX_CONF_UNSET;
  return conf;
}

static char* merge_conf(ngx_conf_t* cf, void* outer_block, void* block) {
  ngx_http_escpipe_conf_t* outer = outer_block;
  ngx_http_escpipe_conf_t* conf = block;
  conf->parent = outer;
  ngx_conf_merge_str_value(conf->response_pipeline, outer->response_pipeline, "");
  ngx_conf_merge_str_value(conf->request_pipeline, outer->request_pipeline, "");
  ngx_conf_merge_value(conf->force, outer->force, 0);
  if (conf->offers == NULL) {
    conf->offers = outer->offers;
    conf->offer_count = outer->offer_count;
  }
  return ngx_http_merge_types(cf, &conf->type_names, &conf->types, &outer->type_names,
                              &outer->types, ngx_http_html_default_types);
}

/* Runs as the request enters a server or a location, and again once the rewrites are done. */
static ngx_int_t enter_block(ngx_http_request_t* r) {
  if (r != r->main) return NGX_DECLINED;
  ngx_http_escpipe_restore_original(r);
  return ngx_http_escpipe_note_visit(r) == NGX_OK ? NGX_DECLINED : NGX_HTTP_INTERNAL_SERVER_ERROR;
}

typedef enum { RUNS_FIRST, RUNS_LAST } turn_t;

static ngx_int_t add_handler(ngx_conf_t* cf, ngx_http_phases phase, ngx_http_handler_pt handler,
                             turn_t turn) {
  ngx_http_core_main_conf_t* core = ngx_http_conf_get_module_main_conf(cf, ngx_http_core_module);
  ngx_array_t* list = &core->phases[phase].handlers;
  if (ngx_array_push(list) == NULL) return NGX_ERROR;
  /* nginx runs a phase's handlers from the end of the list. */
  ngx_http_handler_pt* handlers = (ngx_http_handler_pt*)list->elts;
  ngx_uint_t place = list->nelts - 1;
  for (; turn == RUNS_LAST && place > 0; place--) handlers[place] = handlers[place - 1];
  handlers[place] = handler;
  return NGX_OK;
}

static ngx_int_t prepare(ngx_conf_t* cf) {
  ngx_http_escpipe_index = ngx_http_escpipe_module.ctx_index;
  return ngx_http_escpipe_add_error_variable(cf);
}

static ngx_int_t install(ngx_conf_t* cf) {
  ngx_http_escpipe_install_header_filter();
  ngx_http_escpipe_install_body_filter();
  if (add_handler(cf, NGX_HTTP_SERVER_REWRITE_PHASE, enter_block, RUNS_FIRST) != NGX_OK ||
      add_handler(cf, NGX_HTTP_REWRITE_PHASE, enter_block, RUNS_FIRST) != NGX_OK ||
      add_handler(cf, NGX_HTTP_PREACCESS_PHASE, enter_block, RUNS_FIRST) != NGX_OK) {
    return NGX_ERROR;
  }
  /* After try_files, which may yet send the request elsewhere. */
  return add_handler(cf, NGX_HTTP_PRECONTENT_PHASE, ngx_http_escpipe_rewrite_request, RUNS_LAST);
}

#define ANY_BLOCK (NGX_HTTP_MAIN_CONF | NGX_HTTP_SRV_CONF | NGX_HTTP_LOC_CONF | NGX_HTTP_LIF_CONF)

static ngx_command_t directives[] = {
    {.name = ngx_string("escpipe"),
     .type = ANY_BLOCK | NGX_CONF_TAKE1,
     .set = set_pipeline,
     .conf = NGX_HTTP_LOC_CONF_OFFSET,
     .offset = offsetof(ngx_http_escpipe_conf_t, response_pipeline)},
    {.name = ngx_string("escpipe_request"),
     .type = ANY_BLOCK | NGX_CONF_TAKE1,
     .set = set_pipeline,
     .conf = NGX_HTTP_LOC_CONF_OFFSET,
     .offset = offsetof(ngx_http_escpipe_conf_t, request_pipeline)},
    {.name = ngx_string("escpipe_types"),
     .type = ANY_BLOCK | NGX_CONF_1MORE,
     .set = ngx_http_types_slot,
     .conf = NGX_HTTP_LOC_CONF_OFFSET,
     .offset = offsetof(ngx_http_escpipe_conf_t, type_names)},
    {.name = ngx_string("escpipe_accept"),
     .type = ANY_BLOCK | NGX_CONF_TAKE12,
     .set = ngx_http_escpipe_add_offer,
     .conf = NGX_HTTP_LOC_CONF_OFFSET},
    {.name = ngx_string("escpipe_force"),
     .type = ANY_BLOCK | NGX_CONF_FLAG,
     .set = ngx_conf_set_flag_slot,
     .conf = NGX_HTTP_LOC_CONF_OFFSET,
     .offset = offsetof(ngx_http_escpipe_conf_t, force)},
    {.name = ngx_string("escpipe_set"),
     .type = ANY_BLOCK | NGX_CONF_TAKE3 | NGX_CONF_TAKE4,
     .set = ngx_http_escpipe_set,
     .conf = NGX_HTTP_LOC_CONF_OFFSET},
    ngx_null_command,
};

static ngx_http_module_t hooks = {
    .preconfiguration = prepare,
    .postconfiguration = install,
    .create_loc_conf = create_conf,
    .merge_loc_conf = merge_conf,
};

ngx_module_t ngx_http_escpipe_module = {
    NGX_MODULE_V1,
    .ctx = &hooks,
    .commands = directives,
    .type = NGX_HTTP_MODULE,
};
