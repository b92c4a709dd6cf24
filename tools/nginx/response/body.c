/* Output goes through a few recycled buffers. When the client holds them all, input is left unread,
 * and that stops nginx from reading the file or the upstream. */
#include "body.h"

#include "../common/pipeline.h"
#include "inflater.h"
#include "sniff.h"

enum { BUFFER_SIZE = 32 * 1024, MAX_BUFFERS = 4 };

/* The bit of `r->buffered` that keeps a request alive while we have work left. All four are taken;
 * this one is image_filter's, which handles no text. */
enum { BUFFERED = 0x08 };

typedef struct {
  /* NULL if the body is only inflated. */
  escpipe_pipeline* pipeline;
  /* While the headers wait for the body's first bytes, what sends them. */
  ngx_http_escpipe_send_headers_pt send_headers;
  void* headers;
  const char* charset;
  /* NULL unless the body is gzip. */
  ngx_http_escpipe_inflater_t* inflater;
  escpipe_status status;
  ngx_chain_t* unread;
  /* Our buffers: those that later filters still hold, and those to use again. */
  ngx_chain_t* busy;
  ngx_chain_t* spare;
  ngx_uint_t buffers;
  /* Flags of the input read so far, owed to the output once it has caught up. */
  unsigned flush : 1;
  unsigned last : 1;
  /* Carry those flags, and no bytes. */
  ngx_buf_t flush_marker;
  ngx_buf_t end_marker;
} body_t;

static ngx_http_output_body_filter_pt next_body_filter;

/* Its address marks our buffers. */
static char buffer_tag;

ngx_int_t ngx_http_escpipe_start_body(ngx_http_request_t* r, escpipe_pipeline* pipeline,
                                      ngx_flag_t is_gzip) {
  body_t* body = ngx_pcalloc(r->pool, sizeof(body_t));
  if (body == NULL) return NGX_ERROR;
  body->pipeline = pipeline;
  if (is_gzip) {
    body->inflater = ngx_http_escpipe_new_inflater(r->pool);
    if (body->inflater == NULL) return NGX_ERROR;
  }
  body->status = ESCPIPE_NEED_INPUT;
  body->flush_marker.flush = 1;
  body->end_marker.last_buf = r == r->main;
  body->end_marker.last_in_chain = 1;
  body->end_marker.sync = 1;
  r->ctx[ngx_http_escpipe_index] = body;
  /* Otherwise sendfile hands us places in a file instead of bytes. */
  r->filter_need_in_memory = 1;
  return NGX_OK;
}

void ngx_http_escpipe_hold_headers(ngx_http_request_t* r, const char* charset,
                                   ngx_http_escpipe_send_headers_pt send, void* headers) {
  body_t* body = r->ctx[ngx_http_escpipe_index];
  body->send_headers = send;
  body->headers = headers;
  body->charset = charset;
  /* To the rest of nginx they have left, so it starts no error page. */
  r->header_sent = 1;
  /* Later filters would ask for this too late. */
  r->filter_need_temporary = 1;
}

static ngx_flag_t has_inflated(const body_t* body) {
  return body->inflater != NULL && ngx_http_escpipe_has_inflated(body->inflater);
}

static ngx_flag_t has_work(const body_t* body) {
  if (body->status != ESCPIPE_NEED_INPUT) return body->status == ESCPIPE_NEED_OUTPUT;
  return body->unread != NULL || body->last || has_inflated(body);
}

static ngx_flag_t has_room(const body_t* body) {
  return body->spare != NULL || body->buffers < MAX_BUFFERS;
}

static ngx_int_t add_spare_buffer(ngx_http_request_t* r, body_t* body) {
  ngx_buf_t* buffer = ngx_create_temp_buf(r->pool, BUFFER_SIZE);
  ngx_chain_t* link = ngx_alloc_chain_link(r->pool);
  if (buffer == NULL || link == NULL) return NGX_ERROR;
  buffer->tag = &buffer_tag;
  /* Tells later filters not to sit on it. */
  buffer->recycled = 1;
  *link = (ngx_chain_t){.buf = buffer, .next = NULL};
  body->spare = link;
  body->buffers++;
  return NGX_OK;
}

/* These three return how many of the bytes they took. */
static size_t copy_bytes(body_t* body, const u_char* bytes, size_t size, ngx_flag_t last,
                         ngx_buf_t* out) {
  const size_t room = out->end - out->last;
  const size_t taken = ngx_min(size, room);
  if (taken > 0) out->last = ngx_cpymem(out->last, bytes, taken);
  body->status = last ? ESCPIPE_DONE : ESCPIPE_NEED_INPUT;
  if (taken < size) body->status = ESCPIPE_NEED_OUTPUT;
  return taken;
}

static size_t filter_text(body_t* body, const u_char* bytes, size_t size, ngx_flag_t last,
                          ngx_buf_t* out) {
  if (body->pipeline == NULL) return copy_bytes(body, bytes, size, last, out);
  size_t consumed = 0;
  size_t produced = 0;
  body->status = escpipe_step(body->pipeline, (const char*)bytes, size, &consumed, (char*)out->last,
                              out->end - out->last, &produced, (int)last);
  out->last += produced;
  return consumed;
}

static size_t filter_gzip(body_t* body, u_char* bytes, size_t size, ngx_buf_t* out) {
  ngx_http_escpipe_inflater_t* inflater = body->inflater;
  const size_t taken = ngx_http_escpipe_inflate(inflater, bytes, size);
  const ngx_flag_t last = body->last && size == 0 && !has_inflated(body);
  if (last) ngx_http_escpipe_end_inflating(inflater);
  if (inflater->fault != NULL) {
    body->status = ESCPIPE_ERROR;
  } else {
    ngx_buf_t* text = inflater->text;
    text->pos += filter_text(body, text->pos, text->last - text->pos, last, out);
  }
  return taken;
}

/* Filters from the first unread buffer, if there is one, into `out`. */
static void step(ngx_http_request_t* r, body_t* body, ngx_buf_t* out) {
  ngx_buf_t nothing = {0};
  ngx_chain_t* link = body->unread;
  ngx_buf_t* in = link != NULL ? link->buf : &nothing;
  const size_t size = ngx_buf_in_memory(in) ? (size_t)(in->last - in->pos) : 0;
  body->last |= in->last_buf || (r != r->main && in->last_in_chain);

  const size_t consumed = body->inflater != NULL
                              ? filter_gzip(body, in->pos, size, out)
                              : filter_text(body, in->pos, size, body->last, out);
  if (consumed > 0) in->pos += consumed;

  /* Its owner refills a buffer as soon as it is empty, so it cannot stay in our list. */
  if (link != NULL && consumed == size) {
    body->flush |= in->flush;
    body->unread = link->next;
    ngx_free_chain(r->pool, link);
  }
}

/* The marker that is due after the output so far, or NULL. */
static ngx_buf_t* take_marker(body_t* body) {
  if (body->status == ESCPIPE_DONE) return &body->end_marker;
  if (body->status == ESCPIPE_ERROR) return &body->flush_marker;
  if (body->status == ESCPIPE_NEED_OUTPUT || has_inflated(body) || !body->flush) return NULL;
  body->flush = 0;
  return &body->flush_marker;
}

/* Filters until the input or the buffers run out, and chains the output at `tail`. */
static ngx_int_t produce(ngx_http_request_t* r, body_t* body, ngx_chain_t** tail) {
  while (has_work(body) && has_room(body)) {
    if (body->spare == NULL && add_spare_buffer(r, body) != NGX_OK) return NGX_ERROR;
    ngx_buf_t* out = body->spare->buf;
    do {
      step(r, body, out);
    } while (body->status == ESCPIPE_NEED_INPUT && has_work(body) && out->last < out->end);

    if (out->last > out->pos) {
      *tail = body->spare;
      body->spare = body->spare->next;
      tail = &(*tail)->next;
      *tail = NULL;
    }
    ngx_buf_t* marker = take_marker(body);
    if (marker != NULL) {
      *tail = ngx_alloc_chain_link(r->pool);
      if (*tail == NULL) return NGX_ERROR;
      **tail = (ngx_chain_t){.buf = marker, .next = NULL};
      tail = &(*tail)->next;
    }
  }
  return NGX_OK;
}

/* The status has been sent, so all that is left is to cut the response short. */
static ngx_int_t abort_response(ngx_http_request_t* r, const body_t* body) {
  const char* fault = body->inflater != NULL ? body->inflater->fault : NULL;
  ngx_http_escpipe_report(r, "escpipe", fault != NULL ? fault : escpipe_error(body->pipeline));
  /* Without chunks, a plain close would pass for the end of the body. */
  if (r->http_version <= NGX_HTTP_VERSION_11 && !r->main->chunked) {
    const struct linger reset = {.l_onoff = 1, .l_linger = 0};
    setsockopt(r->connection->fd, SOL_SOCKET, SO_LINGER, &reset, sizeof reset);
  }
  return NGX_ERROR;
}

static ngx_int_t release_headers(ngx_http_request_t* r, body_t* body, const ngx_chain_t* first) {
  const ngx_http_escpipe_send_headers_pt send = body->send_headers;
  const ngx_flag_t is_binary =
      ngx_http_escpipe_starts_as_binary(r, first, body->inflater, body->charset);
  body->send_headers = NULL;
  if (is_binary) body->pipeline = NULL;
  if (is_binary && body->inflater == NULL) body->status = ESCPIPE_DONE;
  r->header_sent = 0;
  const ngx_int_t result = send(r, body->headers, is_binary);
  return result == NGX_ERROR || result > NGX_OK ? NGX_ERROR : NGX_OK;
}

static ngx_int_t filter_body(ngx_http_request_t* r, ngx_chain_t* in) {
  body_t* body = r->ctx[ngx_http_escpipe_index];
  if (body != NULL && body->send_headers != NULL) {
    if (in == NULL) return NGX_OK;
    if (release_headers(r, body, in) != NGX_OK) return NGX_ERROR;
  }
  if (body == NULL || body->status == ESCPIPE_DONE) return next_body_filter(r, in);
  if (body->status == ESCPIPE_ERROR) return NGX_ERROR;
  if (ngx_chain_add_copy(r->pool, &body->unread, in) != NGX_OK) return NGX_ERROR;

  ngx_int_t result = NGX_OK;
  do {
    ngx_chain_t* out = NULL;
    if (produce(r, body, &out) != NGX_OK) return NGX_ERROR;
    /* Even with nothing new, this sends what it can of the busy buffers. */
    result = next_body_filter(r, out);
    if (body->status == ESCPIPE_ERROR) return abort_response(r, body);
    if (result == NGX_ERROR) return NGX_ERROR;
    ngx_chain_update_chains(r->pool, &body->spare, &body->busy, &out, &buffer_tag);
  } while (has_work(body) && has_room(body));

  if (has_work(body)) {
    r->buffered |= BUFFERED;
    return NGX_AGAIN;
  }
  r->buffered &= ~BUFFERED;
  return result;
}

void ngx_http_escpipe_install_body_filter(void) {
  next_body_filter = ngx_http_top_body_filter;
  ngx_http_top_body_filter = filter_body;
}
