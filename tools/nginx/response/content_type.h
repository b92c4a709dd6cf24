/* Which type and charset a response comes in, and saying which it leaves in. */
#pragma once

#include <escpipe/escpipe.h>

#include "../common/settings.h"
#include "../common/span.h"

/* A pipeline that is built for one response. */
typedef struct {
  /* NULL if it could not be built. */
  escpipe_pipeline* pipeline;
  /* The charset that the response is said to come in, by its name in the standard, or NULL. */
  const char* input_charset;
  /* Without our help, the client would be told of a charset. */
  bool is_labelled;
} ngx_http_escpipe_conversion_t;

ngx_http_escpipe_conversion_t ngx_http_escpipe_build_for_response(ngx_http_request_t* r,
                                                                  const ngx_str_t* text);

/* Makes Content-Type true of the output. `type` is NULL if the response keeps its own. */
ngx_int_t ngx_http_escpipe_relabel(ngx_http_request_t* r,
                                   const ngx_http_escpipe_conversion_t* conversion,
                                   const char* type);
