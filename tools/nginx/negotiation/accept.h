/* escpipe_accept TYPE "PIPELINE"; and the client's choice among such offers. */
#pragma once

#include "../common/settings.h"

char* ngx_http_escpipe_add_offer(ngx_conf_t* cf, ngx_command_t* command, void* block);

/* The offer that the client ranks highest, unless it ranks HTML higher still. Else NULL. */
const ngx_http_escpipe_offer_t* ngx_http_escpipe_accepted_offer(ngx_http_request_t* r);

/* Keeps an upstream from refusing a client that names the offered type alone. */
ngx_int_t ngx_http_escpipe_ask_for_html(ngx_http_request_t* r);

/* Adds Accept to the response's Vary. */
ngx_int_t ngx_http_escpipe_vary(ngx_http_request_t* r);
