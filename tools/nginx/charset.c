/* Which charset a response comes in, and saying which it leaves in. */
#include "module.h"

/* nginx has no interface to "charset" and "source_charset". These are the first members of the
 * settings in its ngx_http_charset_filter_module.c, where a charset is an index into the main
 * settings' array, a variable's index plus CHARSET_VARIABLE, or negative for none. */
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

/* What is said of a response's charset. Each may be empty. */
typedef struct {
  ngx_str_t content_type;
  ngx_str_t source_charset;
  ngx_str_t charset;
} labels_t;

static labels_t labels_of(ngx_http_request_t* r) {
  labels_t labels = {.content_type = ngx_http_escpipe_charset_of(r->headers_out.content_type)};
  if (labels.content_type.len == 0) labels.content_type = r->headers_out.charset;
  const ngx_module_t* module = charset_module();
  if (module == NULL) return labels;
  const charset_settings_t* settings = r->loc_conf[module->ctx_index];
  labels.source_charset = name_of(r, module, settings->source_charset);
  labels.charset = name_of(r, module, settings->charset);
  return labels;
}

static escpipe_served_as served_as(const ngx_http_headers_out_t* headers) {
  const ngx_str_t type = {.len = ngx_min(headers->content_type_len, headers->content_type.len),
                          .data = headers->content_type.data};
  if (ngx_http_escpipe_equals(&type, "text/html")) return ESCPIPE_SERVED_AS_HTML;
  if (ngx_http_escpipe_equals(&type, "text/plain")) return ESCPIPE_SERVED_AS_PLAIN_TEXT;
  if (type.len < 4) return ESCPIPE_SERVED_AS_UNKNOWN;
  const ngx_str_t ending = {.len = 4, .data = type.data + type.len - 4};
  return ngx_http_escpipe_equals(&ending, "/xml") || ngx_http_escpipe_equals(&ending, "+xml")
             ? ESCPIPE_SERVED_AS_XML
             : ESCPIPE_SERVED_AS_UNKNOWN;
}

static escpipe_pipeline* build_for(ngx_http_request_t* r, const ngx_str_t* text, ngx_str_t label) {
  /* Longer than any label, so that one which is cut stays unknown. */
  u_char charset[64] = "";
  ngx_snprintf(charset, sizeof charset - 1, "%V", &label);
  return ngx_http_escpipe_build(
      r, text,
      (escpipe_options){.served_as = served_as(&r->headers_out), .charset = (const char*)charset});
}

/* Whether `label` stands for the charset that the Encoding Standard calls `name`. */
static ngx_flag_t means(ngx_http_request_t* r, ngx_str_t label, const char* name) {
  if (label.len == 0 || name == NULL) return 0;
  if (ngx_http_escpipe_equals(&label, name)) return 1;
  /* This filter converts nothing, so it writes the charset that it is given. */
  static const ngx_str_t same_charset = ngx_string("html-encode");
  const escpipe_pipeline* probe = build_for(r, &same_charset, label);
  const char* meant = probe != NULL ? escpipe_output_charset(probe) : NULL;
  return meant != NULL && ngx_strcmp(meant, name) == 0;
}

static ngx_int_t relabel(ngx_http_request_t* r, const char* name) {
  ngx_http_headers_out_t* headers = &r->headers_out;
  if (headers->content_type.len == 0) return NGX_OK;
  ngx_str_t type = headers->content_type;
  if (ngx_http_escpipe_drop_charset(r->pool, &type) != NGX_OK) return NGX_ERROR;
  const size_t size = ngx_strlen(name);
  u_char* whole = ngx_pnalloc(r->pool, type.len + sizeof "; charset=" + size);
  if (whole == NULL) return NGX_ERROR;
  u_char* label = ngx_sprintf(whole, "%V; charset=", &type);
  ngx_strlow(label, (u_char*)name, size);
  label[size] = '\0';
  headers->content_type = (ngx_str_t){.len = label + size - whole, .data = whole};
  headers->content_type_len = ngx_min(headers->content_type_len, type.len);
  /* This also keeps nginx's "charset" from labelling or recoding the body as something else. */
  headers->charset = (ngx_str_t){.len = size, .data = label};
  return NGX_OK;
}

/* "charset" names what the client is to get. Where the pipeline does not convert to that, it must
 * be what the body is in already. UTF-8 is often set for a whole server, so it proves nothing. */
static escpipe_pipeline* build_unlabelled(ngx_http_request_t* r, const ngx_str_t* text,
                                          ngx_str_t charset) {
  escpipe_pipeline* pipeline = build_for(r, text, (ngx_str_t)ngx_null_string);
  if (pipeline == NULL || charset.len == 0 || means(r, charset, "UTF-8") ||
      means(r, charset, escpipe_output_charset(pipeline))) {
    return pipeline;
  }
  return build_for(r, text, charset);
}

escpipe_pipeline* ngx_http_escpipe_build_and_relabel(ngx_http_request_t* r, const ngx_str_t* text) {
  const labels_t labels = labels_of(r);
  const ngx_str_t given = labels.content_type.len > 0 ? labels.content_type : labels.source_charset;
  escpipe_pipeline* pipeline =
      given.len > 0 ? build_for(r, text, given) : build_unlabelled(r, text, labels.charset);
  if (pipeline == NULL) return NULL;

  const char* written = escpipe_output_charset(pipeline);
  if (written == NULL) return pipeline;
  /* A label that is still true stays as it is spelled, and nginx may go on to recode from it. */
  const ngx_flag_t has_label = labels.content_type.len > 0 || labels.charset.len > 0;
  if (has_label && means(r, given, written)) return pipeline;
  return relabel(r, written) == NGX_OK ? pipeline : NULL;
}
