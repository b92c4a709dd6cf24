#include "sniff.h"

#include <escpipe/escpipe.h>

typedef struct {
  char bytes[ESCPIPE_SNIFFED_SIZE];
  size_t size;
} sample_t;

static void add_to(sample_t* sample, const ngx_buf_t* buffer) {
  const size_t offered = ngx_buf_in_memory(buffer) ? (size_t)(buffer->last - buffer->pos) : 0;
  const size_t size = ngx_min(offered, sizeof sample->bytes - sample->size);
  if (size > 0) ngx_memcpy(sample->bytes + sample->size, buffer->pos, size);
  sample->size += size;
}

ngx_flag_t ngx_http_escpipe_starts_as_binary(const ngx_http_request_t* r, const ngx_chain_t* first,
                                             ngx_http_escpipe_inflater_t* inflater,
                                             const char* charset) {
  sample_t sample = {.size = 0};
  ngx_flag_t is_whole = 0;
  if (inflater == NULL) {
    for (; first != NULL; first = first->next) {
      add_to(&sample, first->buf);
      is_whole = first->buf->last_buf || (off_t)sample.size == r->headers_out.content_length_n;
    }
  } else if (ngx_buf_in_memory(first->buf)) {
    ngx_buf_t* in = first->buf;
    in->pos += ngx_http_escpipe_inflate(inflater, in->pos, in->last - in->pos);
    add_to(&sample, inflater->text);
    is_whole = !inflater->inside_member;
  }
  if (is_whole) return escpipe_is_binary(sample.bytes, sample.size, charset);
  /* What has not arrived may be text. */
  ngx_memset(sample.bytes + sample.size, ' ', sizeof sample.bytes - sample.size);
  return escpipe_is_binary(sample.bytes, sizeof sample.bytes, charset);
}
