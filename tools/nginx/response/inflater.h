/* Inflates a gzip body as it streams, through one buffer. */
#pragma once

#include <ngx_config.h>
#include <ngx_core.h>

#include <zlib.h>

typedef struct {
  /* What is inflated and not yet read. */
  ngx_buf_t* text;
  /* Why the body cannot be read, or NULL. */
  const char* fault;

  z_stream stream;
  off_t bytes_in;
  off_t bytes_out;
  unsigned inside_member : 1;
  unsigned past_last_block : 1;
  unsigned past_last_member : 1;
} ngx_http_escpipe_inflater_t;

/* It is freed with the pool. NULL if memory is short. */
ngx_http_escpipe_inflater_t* ngx_http_escpipe_new_inflater(ngx_pool_t* pool);

/* Takes what it can of `size` bytes, and returns how many. Takes none while `text` has bytes. */
size_t ngx_http_escpipe_inflate(ngx_http_escpipe_inflater_t* inflater, u_char* bytes, size_t size);

/* Whether there is text to be had without more input. */
ngx_flag_t ngx_http_escpipe_has_inflated(const ngx_http_escpipe_inflater_t* inflater);

/* Sets `fault` if the body should not have ended here. */
void ngx_http_escpipe_end_inflating(ngx_http_escpipe_inflater_t* inflater);
