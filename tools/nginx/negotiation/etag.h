/* Each offered form of a page has an ETag of its own: the page's, with the offer's mark. */
#pragma once

#include <stdbool.h>

#include "../common/settings.h"

/* nginx and upstreams answer conditional requests before any filter runs. This leaves them only the
 * tags of the form that is asked for, as the page's own. A NULL offer is the HTML. */
ngx_int_t ngx_http_escpipe_show_tags_of(ngx_http_request_t* r,
                                        const ngx_http_escpipe_offer_t* offer);

/* For a response that is in no offered form after all: makes it a 304 if a hidden tag is its own.
 */
void ngx_http_escpipe_honour_hidden_tags(ngx_http_request_t* r);

/* Makes the response's ETag that of the offer's form. */
ngx_int_t ngx_http_escpipe_mark_tag(ngx_http_request_t* r, const ngx_http_escpipe_offer_t* offer);

/* Whether the client holds the response's ETag as a strong one, which no filtered body has. */
bool ngx_http_escpipe_holds_strong_tag(const ngx_http_request_t* r);
