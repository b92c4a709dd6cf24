/* Which types of response are filtered. A type here has no parameters, and is empty if unknown. */
#pragma once

#include "../common/settings.h"
#include "../common/span.h"

span_t ngx_http_escpipe_response_type(const ngx_http_request_t* r);
/* The one that nginx's "types" give the request's path. */
span_t ngx_http_escpipe_likely_type(const ngx_http_request_t* r);

bool ngx_http_escpipe_is_html(span_t type);
/* Whether the location's "escpipe" takes it. */
bool ngx_http_escpipe_is_listed(const ngx_http_request_t* r, span_t type);
/* Whether that or the offer that the client accepts does. */
bool ngx_http_escpipe_is_filtered(ngx_http_request_t* r, span_t type);
