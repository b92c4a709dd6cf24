#include "form_filtering.h"

#include "../common/pipeline.h"

static void free_filter(void* filter) { ngx_http_escpipe_free_form_filter(filter); }

form_filter_t* ngx_http_escpipe_start_fields(ngx_http_request_t* r, const char* content_type,
                                             form_writer_t write, void* owner) {
  ngx_pool_cleanup_t* cleanup = ngx_pool_cleanup_add(r->pool, 0);
  if (cleanup == NULL) return NULL;
  const char* pipeline = (const char*)ngx_http_escpipe_conf(r)->request_pipeline.data;
  cleanup->data = ngx_http_escpipe_new_form_filter(pipeline, content_type, write, owner);
  cleanup->handler = free_filter;
  return cleanup->data;
}

ngx_int_t ngx_http_escpipe_end_fields(ngx_http_request_t* r, const form_filter_t* filter,
                                      const char* place) {
  const span_t label = span_of(filter->unknown_label);
  if (label.size > 0) ngx_http_escpipe_warn_of_label(r, place, label);
  if (filter->status == FORM_DONE) return NGX_DECLINED;
  ngx_http_escpipe_report(r, place, filter->fault);
  return filter->status == FORM_REJECTED ? NGX_HTTP_BAD_REQUEST : NGX_HTTP_INTERNAL_SERVER_ERROR;
}
