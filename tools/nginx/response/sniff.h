/* Telling binary data from text by the first bytes of a body. */
#pragma once

#include "../common/settings.h"
#include "inflater.h"

/* Whether the first buffers prove it. An inflater, if given, takes some of their bytes. */
ngx_flag_t ngx_http_escpipe_starts_as_binary(const ngx_http_request_t* r, const ngx_chain_t* first,
                                             ngx_http_escpipe_inflater_t* inflater,
                                             const char* charset);
