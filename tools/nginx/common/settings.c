#include "settings.h"

ngx_uint_t ngx_http_escpipe_index;
