/* A form's body. nginx reads all of it, since its length must be known before it is passed on. Then
 * it is filtered into a new body, which like the first is in memory if small, else in a file. */
#include "form.h"

#include "../common/headers.h"
#include "form_filtering.h"

enum { PIECE_SIZE = 64 * 1024 };

/* After this many pieces, the worker's other connections get a turn. */
enum { PIECES_PER_TURN = 16 };

typedef struct ngx_http_escpipe_form {
  ngx_http_request_t* request;
  form_filter_t* filter;
  /* The first link of the old body that is not wholly read, and how much of it is. */
  ngx_chain_t* link;
  off_t offset;
  u_char* piece;
  /* The new body: what is in the file, if there is one, and then what is in the buffer. */
  ngx_temp_file_t* file;
  ngx_buf_t* out;
} form_t;

/* Leaves the old body as it is, for a mirror or the next location. */
static ngx_int_t read_piece(ngx_http_request_t* r, form_t* form, span_t* piece) {
  ngx_buf_t* from = form->link->buf;
  const off_t size = ngx_buf_size(from);
  piece->size = ngx_min(size - form->offset, PIECE_SIZE);
  if (ngx_buf_in_memory(from)) {
    piece->data = (const char*)from->pos + form->offset;
  } else if (piece->size > 0) {
    if (form->piece == NULL) form->piece = ngx_palloc(r->pool, PIECE_SIZE);
    if (form->piece == NULL ||
        ngx_read_file(from->file, form->piece, piece->size, from->file_pos + form->offset) !=
            (ssize_t)piece->size) {
      return NGX_ERROR;
    }
    piece->data = (const char*)form->piece;
  }
  form->offset += (off_t)piece->size;
  if (form->offset == size) {
    form->link = form->link->next;
    form->offset = 0;
  }
  return NGX_OK;
}

/* With the settings that nginx gives the file of a body. */
static ngx_temp_file_t* new_file(ngx_http_request_t* r) {
  const ngx_http_core_loc_conf_t* core = ngx_http_get_module_loc_conf(r, ngx_http_core_module);
  ngx_temp_file_t* file = ngx_palloc(r->pool, sizeof *file);
  if (file == NULL) return NULL;
  *file = (ngx_temp_file_t){.file = {.fd = NGX_INVALID_FILE, .log = r->connection->log},
                            .path = core->client_body_temp_path,
                            .pool = r->pool,
                            .access = r->request_body_file_group_access ? 0660 : 0,
                            .persistent = r->request_body_in_persistent_file,
                            .clean = r->request_body_in_clean_file};
  return file;
}

static ngx_int_t spill(ngx_http_request_t* r, form_t* form) {
  if (form->file == NULL) form->file = new_file(r);
  if (form->file == NULL) return NGX_ERROR;
  const ssize_t written = ngx_write_chain_to_temp_file(form->file, &(ngx_chain_t){form->out, NULL});
  if (written != form->out->last - form->out->pos) return NGX_ERROR;
  form->file->offset += written;
  form->out->last = form->out->pos;
  return NGX_OK;
}

static bool write_to_body(void* owner, const char* bytes, size_t size) {
  form_t* form = owner;
  ngx_buf_t* out = form->out;
  for (span_t rest = {bytes, size}; rest.size > 0;) {
    if (out->last == out->end && spill(form->request, form) != NGX_OK) return false;
    const size_t room = out->end - out->last;
    const span_t fitting = span_take(&rest, ngx_min(rest.size, room));
    out->last = ngx_cpymem(out->last, fitting.data, fitting.size);
  }
  return true;
}

static ngx_int_t describe_new_body(ngx_http_request_t* r, const form_t* form, off_t size) {
  ngx_http_headers_in_t* headers = &r->headers_in;
  for (const char* const* digest = ngx_http_escpipe_digests; *digest != NULL; digest++) {
    if (ngx_http_escpipe_drop_request_header(r, *digest) != NGX_OK) return NGX_ERROR;
  }
  span_t type = span_of_string(headers->content_type->value);
  if (form->filter->changes_charset) type = ngx_http_escpipe_drop_charset(r->pool, type);
  u_char digits[NGX_OFF_T_LEN];
  const span_t length = {(const char*)digits, ngx_sprintf(digits, "%O", size) - digits};
  headers->content_type = ngx_http_escpipe_set_request_header(r, "Content-Type", type);
  headers->content_length = ngx_http_escpipe_set_request_header(r, "Content-Length", length);
  headers->content_length_n = size;
  return headers->content_type != NULL && headers->content_length != NULL ? NGX_OK : NGX_ERROR;
}

static ngx_int_t replace_body(ngx_http_request_t* r, ngx_http_escpipe_state_t* state) {
  form_t* form = state->form;
  ngx_buf_t* bytes = form->out;
  if (form->file != NULL || r->request_body_in_file_only) {
    if (spill(r, form) != NGX_OK) return NGX_ERROR;
    *bytes = (ngx_buf_t){.in_file = 1, .file = &form->file->file, .file_last = form->file->offset};
  }
  bytes->last_buf = 1;
  const off_t size = ngx_buf_size(bytes);

  ngx_http_request_body_t* body = ngx_palloc(r->pool, sizeof *body);
  ngx_chain_t* link = ngx_alloc_chain_link(r->pool);
  if (body == NULL || link == NULL) return NGX_ERROR;
  *link = (ngx_chain_t){.buf = bytes, .next = NULL};
  *body = *r->request_body;
  body->temp_file = form->file;
  body->bufs = size > 0 ? link : NULL;
  state->original_body = r->request_body;
  /* Of a chunked body, the length is known only now. */
  state->original->content_length_n = r->headers_in.content_length_n;
  r->request_body = body;
  return describe_new_body(r, form, size);
}

static ngx_flag_t has_form(ngx_http_request_t* r) {
  const ngx_http_headers_in_t* headers = &r->headers_in;
  if (headers->content_type == NULL || (headers->content_length_n <= 0 && !headers->chunked)) {
    return 0;
  }
  /* An earlier location has refused the body, or has streamed it to its upstream. */
  if (r->discard_body || r->request_body_no_buffering) return 0;
  if (r->request_body != NULL && r->request_body->rest != 0) return 0;
  return ngx_http_escpipe_is_form((const char*)headers->content_type->value.data) &&
         ngx_http_escpipe_coding(&headers->headers) == CODING_NONE;
}

static void resume_phases(ngx_http_request_t* r) {
  r->write_event_handler = ngx_http_core_run_phases;
  ngx_http_core_run_phases(r);
}

ngx_int_t ngx_http_escpipe_start_form(ngx_http_request_t* r, ngx_http_escpipe_state_t* state) {
  if (!has_form(r)) return NGX_DECLINED;
  state->form = ngx_pcalloc(r->pool, sizeof(form_t));
  if (state->form == NULL) return NGX_HTTP_INTERNAL_SERVER_ERROR;
  const ngx_int_t result = ngx_http_read_client_request_body(r, resume_phases);
  if (result >= NGX_HTTP_SPECIAL_RESPONSE) return result;
  /* Gives back the reference to the request that reading took. */
  ngx_http_finalize_request(r, NGX_DONE);
  return NGX_DONE;
}

static ngx_int_t start_filtering(ngx_http_request_t* r, form_t* form) {
  const ngx_http_core_loc_conf_t* core = ngx_http_get_module_loc_conf(r, ngx_http_core_module);
  const char* type = (const char*)r->headers_in.content_type->value.data;
  form->request = r;
  form->link = r->request_body->bufs;
  form->out = ngx_create_temp_buf(r->pool, ngx_max(core->client_body_buffer_size, PIECE_SIZE));
  form->filter = ngx_http_escpipe_start_fields(r, type, write_to_body, form);
  return form->out != NULL && form->filter != NULL ? NGX_OK : NGX_ERROR;
}

static ngx_int_t filter_piece(ngx_http_request_t* r, form_t* form) {
  span_t piece = {0};
  if (form->link != NULL && read_piece(r, form, &piece) != NGX_OK) return NGX_ERROR;
  ngx_http_escpipe_filter_form(form->filter, piece.data, piece.size, form->link == NULL);
  if (form->filter->status == FORM_STARTS_OVER) {
    form->link = r->request_body->bufs;
    form->offset = 0;
  }
  return NGX_OK;
}

ngx_int_t ngx_http_escpipe_continue_form(ngx_http_request_t* r, ngx_http_escpipe_state_t* state) {
  form_t* form = state->form;
  if (form->filter == NULL && start_filtering(r, form) != NGX_OK) {
    return NGX_HTTP_INTERNAL_SERVER_ERROR;
  }
  for (int pieces = 0; form->filter->status < FORM_DONE; pieces++) {
    if (pieces == PIECES_PER_TURN) {
      ngx_post_event(r->connection->write, &ngx_posted_next_events);
      return NGX_AGAIN;
    }
    if (filter_piece(r, form) != NGX_OK) return NGX_HTTP_INTERNAL_SERVER_ERROR;
  }
  const ngx_int_t outcome =
      ngx_http_escpipe_end_fields(r, form->filter, "escpipe_request: the form");
  if (outcome != NGX_DECLINED) return outcome;
  const ngx_int_t result = replace_body(r, state);
  state->form = NULL;
  return result == NGX_OK ? NGX_DECLINED : NGX_HTTP_INTERNAL_SERVER_ERROR;
}
