/* Which responses are filtered, and what that means for their headers. */
#pragma once

void ngx_http_escpipe_install_header_filter(void);
