#include "inflater.h"

enum { TEXT_SIZE = 32 * 1024 };

/* Pages shrink some 5 to 20 times, and a compression bomb 1,000 times. */
enum { FREE_EXPANSION = 32 << 20, MAX_RATIO = 100 };

enum { GZIP_FRAMING = 16, GZIP_FIRST_BYTE = 0x1F };

/* Bits of z_stream's data_type. */
enum { IN_LAST_BLOCK = 64, BETWEEN_BLOCKS = 128 };

static void free_stream(void* stream) { inflateEnd(stream); }

ngx_http_escpipe_inflater_t* ngx_http_escpipe_new_inflater(ngx_pool_t* pool) {
  ngx_http_escpipe_inflater_t* inflater = ngx_pcalloc(pool, sizeof *inflater);
  ngx_pool_cleanup_t* cleanup = ngx_pool_cleanup_add(pool, 0);
  if (inflater == NULL || cleanup == NULL) return NULL;
  inflater->text = ngx_create_temp_buf(pool, TEXT_SIZE);
  if (inflater->text == NULL || inflateInit2(&inflater->stream, MAX_WBITS + GZIP_FRAMING) != Z_OK) {
    return NULL;
  }
  cleanup->handler = free_stream;
  cleanup->data = &inflater->stream;
  return inflater;
}

/* Stopping after each block is the only way to learn where the text ends and the trailer starts. */
static int inflate_blocks(ngx_http_escpipe_inflater_t* inflater) {
  z_stream* stream = &inflater->stream;
  for (;;) {
    const int result = inflate(stream, Z_BLOCK);
    if (result != Z_OK || (stream->data_type & BETWEEN_BLOCKS) == 0) return result;
    if ((stream->data_type & IN_LAST_BLOCK) != 0) inflater->past_last_block = 1;
  }
}

size_t ngx_http_escpipe_inflate(ngx_http_escpipe_inflater_t* inflater, u_char* bytes, size_t size) {
  ngx_buf_t* text = inflater->text;
  if (text->pos < text->last) return 0;
  text->pos = text->last = text->start;
  if (!inflater->inside_member) {
    /* As browsers do, ignore what follows the members, such as a script's last line feed. */
    if (size > 0 && inflater->bytes_in > 0 && bytes[0] != GZIP_FIRST_BYTE) {
      inflater->past_last_member = 1;
    }
    if (size == 0 || inflater->past_last_member) return size;
    inflateReset(&inflater->stream);
    inflater->past_last_block = 0;
  }

  z_stream* stream = &inflater->stream;
  stream->next_in = bytes;
  stream->avail_in = ngx_min(size, UINT_MAX);
  stream->next_out = text->start;
  stream->avail_out = TEXT_SIZE;
  const int result = inflate_blocks(inflater);
  const size_t taken = size > 0 ? (size_t)(stream->next_in - bytes) : 0;
  text->last = stream->next_out;
  inflater->inside_member = result != Z_STREAM_END;
  inflater->bytes_in += (off_t)taken;
  inflater->bytes_out += text->last - text->pos;

  if (result != Z_OK && result != Z_STREAM_END && result != Z_BUF_ERROR) {
    inflater->fault = result == Z_MEM_ERROR ? "out of memory" : "the gzip body is damaged";
  } else if (inflater->bytes_out > FREE_EXPANSION + (inflater->bytes_in * MAX_RATIO)) {
    inflater->fault = "the gzip body is over the limit of 32 MiB plus 100 times its own size";
  }
  return taken;
}

ngx_flag_t ngx_http_escpipe_has_inflated(const ngx_http_escpipe_inflater_t* inflater) {
  /* zlib may hold more if it has filled the buffer. */
  return inflater->text->pos < inflater->text->last || inflater->text->last == inflater->text->end;
}

void ngx_http_escpipe_end_inflating(ngx_http_escpipe_inflater_t* inflater) {
  /* Browsers show a body that lacks only its trailer. */
  if (inflater->inside_member && !inflater->past_last_block && inflater->fault == NULL) {
    inflater->fault = "the gzip body is cut short";
  }
}
