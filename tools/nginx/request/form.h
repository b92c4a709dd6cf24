/* escpipe_request on a request's body. */
#pragma once

#include "../common/state.h"

/* Each returns what a phase handler does. The phase calls again, and that goes to `continue_form`
 * for as long as the state has a form. */
ngx_int_t ngx_http_escpipe_start_form(ngx_http_request_t* r, ngx_http_escpipe_state_t* state);
ngx_int_t ngx_http_escpipe_continue_form(ngx_http_request_t* r, ngx_http_escpipe_state_t* state);
