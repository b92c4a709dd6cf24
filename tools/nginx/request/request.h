/* The request as an upstream gets it: with its query and form filtered, and asking for a response
 * that can be filtered. */
#pragma once

#include "../common/settings.h"

/* The last handler before the content. */
ngx_int_t ngx_http_escpipe_rewrite_request(ngx_http_request_t* r);
