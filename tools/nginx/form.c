/* A form's body. nginx reads all of it, since its length must be known before it is passed on. Then
 * it is filtered into a new body, which like the first is in memory if small, else in a file. */
#include "module.h"

enum { PIECE_SIZE = 64 * 1024 };

/* After this many pieces, the worker's other connections get a turn. */
enum { PIECES_PER_TURN = 16 };

typedef struct ngx_http_escpipe_form {
  escpipe_pipeline* pipeline;
  escpipe_status status;
  /* The first link of the old body that is not wholly read, and how much of it is. */
  ngx_chain_t* link;
  off_t offset;
  ngx_str_t unread;
  u_char* piece;
  /* The new body: what is in the file, if there is one, and then what is in the buffer. */
  ngx_temp_file_t* file;
  ngx_buf_t* out;
} form_t;

ngx_flag_t ngx_http_escpipe_has_form(ngx_http_request_t* r) {
  static const char form_type[] = "application/x-www-form-urlencoded";
  const ngx_table_elt_t* header = r->headers_in.content_type;
  if (header == NULL || (r->headers_in.content_length_n <= 0 && !r->headers_in.chunked)) return 0;
  const ngx_str_t type = {.len = strcspn((const char*)header->value.data, "; \t"),
                          .data = header->value.data};
  if (!ngx_http_escpipe_equals(&type, form_type)) return 0;

  ngx_str_t name = ngx_string("http_content_encoding");
  const ngx_http_variable_value_t* coding =
      ngx_http_get_variable(r, &name, ngx_hash_key(name.data, name.len));
  return coding == NULL || coding->not_found ||
         ngx_http_escpipe_equals(&(ngx_str_t){coding->len, coding->data}, "identity");
}

static void resume_phases(ngx_http_request_t* r) {
  r->write_event_handler = ngx_http_core_run_phases;
  ngx_http_core_run_phases(r);
}

ngx_int_t ngx_http_escpipe_start_form(ngx_http_request_t* r, ngx_http_escpipe_state_t* state,
                                      escpipe_pipeline* pipeline) {
  /* An earlier location has refused the body, or has streamed it to its upstream. */
  if (r->discard_body || r->request_body_no_buffering) return NGX_DECLINED;
  if (r->request_body != NULL && r->request_body->rest != 0) return NGX_DECLINED;

  state->form = ngx_pcalloc(r->pool, sizeof(form_t));
  if (state->form == NULL) return NGX_HTTP_INTERNAL_SERVER_ERROR;
  state->form->pipeline = pipeline;
  const ngx_int_t result = ngx_http_read_client_request_body(r, resume_phases);
  if (result >= NGX_HTTP_SPECIAL_RESPONSE) return result;
  /* Gives back the reference to the request that reading took. */
  ngx_http_finalize_request(r, NGX_DONE);
  return NGX_DONE;
}

/* Leaves the old body as it is, for a mirror or the next location. */
static ngx_int_t read_piece(ngx_http_request_t* r, form_t* form) {
  ngx_buf_t* from = form->link->buf;
  const off_t size = ngx_buf_size(from);
  form->unread.len = ngx_min(size - form->offset, PIECE_SIZE);
  if (ngx_buf_in_memory(from)) {
    form->unread.data = from->pos + form->offset;
  } else if (form->unread.len > 0) {
    if (form->piece == NULL) form->piece = ngx_palloc(r->pool, PIECE_SIZE);
    if (form->piece == NULL ||
        ngx_read_file(from->file, form->piece, form->unread.len, from->file_pos + form->offset) !=
            (ssize_t)form->unread.len) {
      return NGX_ERROR;
    }
    form->unread.data = form->piece;
  }
  form->offset += (off_t)form->unread.len;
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

static ngx_int_t filter_piece(ngx_http_request_t* r, form_t* form) {
  if (form->link != NULL && read_piece(r, form) != NGX_OK) return NGX_ERROR;
  ngx_buf_t* out = form->out;
  do {
    if (out->last == out->end && spill(r, form) != NGX_OK) return NGX_ERROR;
    size_t consumed = 0;
    size_t produced = 0;
    form->status =
        escpipe_step(form->pipeline, (const char*)form->unread.data, form->unread.len, &consumed,
                     (char*)out->last, out->end - out->last, &produced, form->link == NULL);
    if (consumed > 0) form->unread.data += consumed;
    form->unread.len -= consumed;
    out->last += produced;
  } while (form->status == ESCPIPE_NEED_OUTPUT);
  return NGX_OK;
}

static ngx_flag_t is_not_ascii(u_char byte) { return byte >= 0x80; }

/* A pipeline does not tell which charset its escapes are in, but a sample shows. */
static ngx_flag_t keeps_charset(ngx_http_request_t* r, escpipe_pipeline* pipeline) {
  static const char sample[] = "%C3%A9%E3%81%82";
  ngx_str_t result;
  return ngx_http_escpipe_filter_value(r->pool, pipeline, (ngx_str_t)ngx_string(sample),
                                       is_not_ascii, &result) == NGX_OK &&
         ngx_http_escpipe_equals(&result, sample);
}

static ngx_flag_t describes_body(const ngx_str_t* name) {
  return ngx_http_escpipe_equals(name, "Content-Length") ||
         ngx_http_escpipe_equals(name, "Content-Type") || ngx_http_escpipe_is_digest(name);
}

static ngx_int_t describe_new_body(ngx_http_request_t* r, const form_t* form, off_t size) {
  ngx_http_headers_in_t* headers = &r->headers_in;
  ngx_str_t type = headers->content_type->value;
  if (ngx_http_escpipe_charset_of(type).len > 0 && !keeps_charset(r, form->pipeline) &&
      ngx_http_escpipe_drop_charset(r->pool, &type) != NGX_OK) {
    return NGX_ERROR;
  }
  if (ngx_http_escpipe_drop_headers(r, describes_body) != NGX_OK) return NGX_ERROR;
  u_char digits[NGX_OFF_T_LEN];
  const ngx_str_t length = {.len = ngx_sprintf(digits, "%O", size) - digits, .data = digits};
  headers->content_type = ngx_http_escpipe_add_header(r, "Content-Type", type);
  headers->content_length = ngx_http_escpipe_add_header(r, "Content-Length", length);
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

static ngx_int_t start_filtering(ngx_http_request_t* r, form_t* form) {
  const ngx_http_core_loc_conf_t* core = ngx_http_get_module_loc_conf(r, ngx_http_core_module);
  form->link = r->request_body->bufs;
  form->out = ngx_create_temp_buf(r->pool, ngx_max(core->client_body_buffer_size, PIECE_SIZE));
  return form->out != NULL ? NGX_OK : NGX_ERROR;
}

ngx_int_t ngx_http_escpipe_continue_form(ngx_http_request_t* r, ngx_http_escpipe_state_t* state) {
  form_t* form = state->form;
  if (form->out == NULL && start_filtering(r, form) != NGX_OK) {
    return NGX_HTTP_INTERNAL_SERVER_ERROR;
  }
  for (int pieces = 0; form->status == ESCPIPE_NEED_INPUT; pieces++) {
    if (pieces == PIECES_PER_TURN) {
      ngx_post_event(r->connection->write, &ngx_posted_next_events);
      return NGX_AGAIN;
    }
    if (filter_piece(r, form) != NGX_OK) return NGX_HTTP_INTERNAL_SERVER_ERROR;
  }
  if (form->status == ESCPIPE_ERROR) {
    ngx_http_escpipe_report(r, "escpipe_request: the form", escpipe_error(form->pipeline));
    return NGX_HTTP_BAD_REQUEST;
  }
  const ngx_int_t result = replace_body(r, state);
  state->form = NULL;
  return result == NGX_OK ? NGX_DECLINED : NGX_HTTP_INTERNAL_SERVER_ERROR;
}
