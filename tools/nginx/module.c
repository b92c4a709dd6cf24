/* The module as nginx sees it: its directives, and how blocks inherit them. */
#include "module.h"

static void free_pipeline(void* pipeline) { escpipe_free(pipeline); }

ngx_int_t ngx_http_escpipe_free_with_pool(escpipe_pipeline* pipeline, ngx_pool_t* pool) {
  ngx_pool_cleanup_t* cleanup = ngx_pool_cleanup_add(pool, 0);
  if (cleanup == NULL) {
    escpipe_free(pipeline);
    return NGX_ERROR;
  }
  cleanup->handler = free_pipeline;
  cleanup->data = pipeline;
  return NGX_OK;
}

/* escpipe "PIPELINE" | off; */
static char* set_pipeline(ngx_conf_t* cf, ngx_command_t* command, void* block) {
  ngx_http_escpipe_conf_t* conf = block;
  const ngx_str_t* words = cf->args->elts;
  if (conf->pipeline.data != NULL) return "is duplicate";
  if (ngx_strcasecmp(words[1].data, (u_char*)"off") == 0) {
    ngx_str_set(&conf->pipeline, "");
    return NGX_CONF_OK;
  }

  char error[NGX_HTTP_ESCPIPE_ERROR_SIZE];
  escpipe_pipeline* trial = escpipe_new((const char*)words[1].data, error, sizeof error);
  if (trial == NULL) {
    ngx_conf_log_error(NGX_LOG_EMERG, cf, 0, "escpipe: %s", error);
    return NGX_CONF_ERROR;
  }
  escpipe_free(trial);
  conf->pipeline = words[1];
  return NGX_CONF_OK;
}

static void* create_conf(ngx_conf_t* cf) {
  return ngx_pcalloc(cf->pool, sizeof(ngx_http_escpipe_conf_t));
}

static char* merge_conf(ngx_conf_t* cf, void* outer_block, void* block) {
  ngx_http_escpipe_conf_t* outer = outer_block;
  ngx_http_escpipe_conf_t* conf = block;
  conf->parent = outer;
  ngx_conf_merge_str_value(conf->pipeline, outer->pipeline, "");
  return ngx_http_merge_types(cf, &conf->type_names, &conf->types, &outer->type_names,
                              &outer->types, ngx_http_html_default_types);
}

static ngx_int_t install(ngx_conf_t* cf) {
  ngx_http_escpipe_install_body_filter();
  return ngx_http_escpipe_install_response_hooks(cf);
}

#define ANY_BLOCK (NGX_HTTP_MAIN_CONF | NGX_HTTP_SRV_CONF | NGX_HTTP_LOC_CONF | NGX_HTTP_LIF_CONF)

static ngx_command_t directives[] = {
    {.name = ngx_string("escpipe"),
     .type = ANY_BLOCK | NGX_CONF_TAKE1,
     .set = set_pipeline,
     .conf = NGX_HTTP_LOC_CONF_OFFSET},
    {.name = ngx_string("escpipe_types"),
     .type = ANY_BLOCK | NGX_CONF_1MORE,
     .set = ngx_http_types_slot,
     .conf = NGX_HTTP_LOC_CONF_OFFSET,
     .offset = offsetof(ngx_http_escpipe_conf_t, type_names)},
    {.name = ngx_string("escpipe_set"),
     .type = ANY_BLOCK | NGX_CONF_TAKE3,
     .set = ngx_http_escpipe_set,
     .conf = NGX_HTTP_LOC_CONF_OFFSET},
    ngx_null_command,
};

static ngx_http_module_t hooks = {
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
