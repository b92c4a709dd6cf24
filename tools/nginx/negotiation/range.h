/* A part of a body cannot be filtered, but a range is asked for before the type is known. */
#pragma once

#include <stdbool.h>

#include "../common/settings.h"

/* Hides the client's Range from the upstream, unless the body is likely to pass unfiltered. */
ngx_int_t ngx_http_escpipe_screen_range(ngx_http_request_t* r);

/* For a response of a filtered type. If it answers the client's Range, this drops it, asks the
 * upstream again without, and is true. The header filter must then return NGX_ERROR. */
bool ngx_http_escpipe_ask_again_for_whole(ngx_http_request_t* r);

/* For any other response: nginx cuts the range that the upstream never saw. */
void ngx_http_escpipe_allow_range(ngx_http_request_t* r);
