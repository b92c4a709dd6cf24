#include "charset_settings.h"

#include <nginx.h>

#if (nginx_version < 1018000 || nginx_version >= 1030000) && !defined(ESCPIPE_NGINX_IS_CHECKED)
#error \
    "Compare the structures below with this nginx's, then compile with -DESCPIPE_NGINX_IS_CHECKED"
#endif

/* The first members of structures that are private to ngx_http_charset_filter_module.c. There a
 * charset is an index into the main settings' array, a variable's index plus CHARSET_VARIABLE, or
 * negative for none. */
typedef struct {
  ngx_int_t charset;
  ngx_int_t source_charset;
} charset_settings_t;

typedef struct {
  u_char** tables;
  ngx_str_t name;
} charset_entry_t;

enum { CHARSET_VARIABLE = 0x10000 };

/* NULL in an nginx that was built without it. */
static const ngx_module_t* charset_module(void) {
  static const ngx_module_t* found;
  for (ngx_module_t** module = ngx_cycle->modules; found == NULL && *module != NULL; module++) {
    if (ngx_strcmp((*module)->name, "ngx_http_charset_filter_module") == 0) found = *module;
  }
  return found;
}

static ngx_str_t name_of(ngx_http_request_t* r, const ngx_module_t* module, ngx_int_t charset) {
  if (charset < 0) return (ngx_str_t)ngx_null_string;
  if (charset < CHARSET_VARIABLE) {
    const ngx_array_t* all = r->main_conf[module->ctx_index];
    return ((const charset_entry_t*)((const u_char*)all->elts + (charset * all->size)))->name;
  }
  const ngx_http_variable_value_t* value =
      ngx_http_get_indexed_variable(r, charset - CHARSET_VARIABLE);
  if (value == NULL || value->not_found) return (ngx_str_t)ngx_null_string;
  return (ngx_str_t){.len = value->len, .data = value->data};
}

ngx_http_escpipe_charset_settings_t ngx_http_escpipe_charset_settings(ngx_http_request_t* r) {
  const ngx_module_t* module = charset_module();
  if (module == NULL) return (ngx_http_escpipe_charset_settings_t){0};
  const charset_settings_t* settings = r->loc_conf[module->ctx_index];
  return (ngx_http_escpipe_charset_settings_t){
      .charset = name_of(r, module, settings->charset),
      .source_charset = name_of(r, module, settings->source_charset)};
}
