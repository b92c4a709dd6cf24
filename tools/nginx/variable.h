/* escpipe_set $variable "PIPELINE" VALUE [raw]; and $escpipe_error. */
#pragma once

#include "common/settings.h"

ngx_int_t ngx_http_escpipe_add_error_variable(ngx_conf_t* cf);
char* ngx_http_escpipe_set(ngx_conf_t* cf, ngx_command_t* command, void* block);
/* Keeps the variables of the request's location defined after it has left. */
ngx_int_t ngx_http_escpipe_note_visit(ngx_http_request_t* r);
