#include "content_type.h"

#include "../common/headers.h"
#include "../common/pipeline.h"
#include "../negotiation/types.h"
#include "charset_settings.h"

/* By how a type ends, since most have several names, such as application/x-javascript. */
static const struct {
  const char* ending;
  escpipe_served_as served_as;
} kinds_of_text[] = {
    {"text/html", ESCPIPE_SERVED_AS_HTML},
    {"/xml", ESCPIPE_SERVED_AS_XML},
    {"+xml", ESCPIPE_SERVED_AS_XML},
    {"text/css", ESCPIPE_SERVED_AS_CSS},
    {"text/plain", ESCPIPE_SERVED_AS_PLAIN_TEXT},
    {"script", ESCPIPE_SERVED_AS_PLAIN_TEXT},
    {"json", ESCPIPE_SERVED_AS_PLAIN_TEXT},
    {"csv", ESCPIPE_SERVED_AS_PLAIN_TEXT},
    {"-separated-values", ESCPIPE_SERVED_AS_PLAIN_TEXT},
    {"markdown", ESCPIPE_SERVED_AS_PLAIN_TEXT},
};

static escpipe_served_as served_as(span_t type) {
  for (size_t i = 0; i < sizeof kinds_of_text / sizeof kinds_of_text[0]; i++) {
    if (span_ends_with(type, kinds_of_text[i].ending)) return kinds_of_text[i].served_as;
  }
  return ESCPIPE_SERVED_AS_UNKNOWN;
}

/* NULL for an empty or unknown label. */
static const char* charset_named(ngx_http_request_t* r, span_t label) {
  if (label.size == 0) return NULL;
  const char* name = escpipe_find_charset(label.data, label.size);
  if (name == NULL) ngx_http_escpipe_warn_of_label(r, "escpipe", label);
  return name;
}

static bool is_same_charset(const char* charset, const char* other) {
  return charset != NULL && other != NULL && strcmp(charset, other) == 0;
}

static escpipe_pipeline* build_for(ngx_http_request_t* r, const ngx_str_t* text,
                                   const char* charset) {
  const escpipe_served_as kind = served_as(ngx_http_escpipe_response_type(r));
  return ngx_http_escpipe_build(r, text, (escpipe_options){.served_as = kind, .charset = charset});
}

/* "charset" names what the client is to get. Where the pipeline does not convert to that, it must
 * be what the body is in already. UTF-8 is often set for a whole server, so it proves nothing. */
static escpipe_pipeline* build_unlabelled(ngx_http_request_t* r, const ngx_str_t* text,
                                          const char* wanted) {
  escpipe_pipeline* pipeline = build_for(r, text, NULL);
  if (pipeline == NULL || wanted == NULL || is_same_charset(wanted, "UTF-8") ||
      is_same_charset(wanted, escpipe_output_charset(pipeline))) {
    return pipeline;
  }
  return build_for(r, text, wanted);
}

ngx_http_escpipe_conversion_t ngx_http_escpipe_build_for_response(ngx_http_request_t* r,
                                                                  const ngx_str_t* text) {
  const ngx_http_escpipe_charset_settings_t settings = ngx_http_escpipe_charset_settings(r);
  span_t label = charset_of(span_of_string(r->headers_out.content_type));
  if (label.size == 0) label = span_of_string(r->headers_out.charset);
  const char* given = charset_named(r, label);
  const bool is_labelled = given != NULL || (label.size == 0 && settings.charset.len > 0);
  if (given == NULL) given = charset_named(r, span_of_string(settings.source_charset));
  escpipe_pipeline* pipeline =
      given != NULL ? build_for(r, text, given)
                    : build_unlabelled(r, text, charset_named(r, span_of_string(settings.charset)));
  return (ngx_http_escpipe_conversion_t){pipeline, given, is_labelled};
}

static ngx_int_t set_charset(ngx_http_request_t* r, const char* name) {
  ngx_http_headers_out_t* headers = &r->headers_out;
  const span_t type = ngx_http_escpipe_drop_charset(r->pool, span_of_string(headers->content_type));
  const size_t size = strlen(name);
  u_char* whole = ngx_pnalloc(r->pool, type.size + sizeof "; charset=" + size);
  if (type.data == NULL || whole == NULL) return NGX_ERROR;
  u_char* label = ngx_sprintf(whole, "%*s; charset=", type.size, type.data);
  ngx_strlow(label, (u_char*)name, size);
  label[size] = '\0';
  headers->content_type = (ngx_str_t){.len = label + size - whole, .data = whole};
  headers->content_type_len = ngx_min(headers->content_type_len, type.size);
  /* This also keeps nginx's "charset" from labelling or recoding the body as something else. */
  headers->charset = (ngx_str_t){.len = size, .data = label};
  return NGX_OK;
}

static ngx_int_t set_type(ngx_http_request_t* r, const char* type) {
  ngx_http_headers_out_t* headers = &r->headers_out;
  headers->content_type = string_of_span(span_of(type));
  headers->content_type_len = headers->content_type.len;
  headers->content_type_lowcase = NULL;
  headers->charset.len = 0;
  /* A page's text may look like HTML, and must not be taken for it. */
  return ngx_http_escpipe_set_response_header(r, "X-Content-Type-Options", span_of("nosniff"));
}

ngx_int_t ngx_http_escpipe_relabel(ngx_http_request_t* r,
                                   const ngx_http_escpipe_conversion_t* conversion,
                                   const char* type) {
  if (type != NULL && set_type(r, type) != NGX_OK) return NGX_ERROR;
  const char* written = escpipe_output_charset(conversion->pipeline);
  if (written == NULL || r->headers_out.content_type.len == 0) return NGX_OK;
  /* A label that is still true stays as it is spelled, and nginx may go on to recode from it. */
  if (type == NULL && conversion->is_labelled &&
      is_same_charset(conversion->input_charset, written)) {
    return NGX_OK;
  }
  return set_charset(r, written);
}
