/* What both kinds of form share: the pipeline, the charsets, the output and the outcome. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include <escpipe/escpipe.h>

typedef enum {
  FORM_NEEDS_INPUT,
  /* The form was only searched for `_charset_`. Give it again, from its first byte. */
  FORM_STARTS_OVER,
  FORM_DONE,
  /* It is malformed, or the pipeline rejects it. */
  FORM_REJECTED,
  /* The fault is not the form's. */
  FORM_FAILED,
} form_status_t;

/* False if it fails. */
typedef bool (*form_writer_t)(void* owner, const char* bytes, size_t size);

/* A longer label is unknown. */
enum { MAX_LABEL = 63 };

typedef struct {
  form_status_t status;
  char fault[512];
  /* The first label that it has had to ignore, or empty. */
  char unknown_label[MAX_LABEL + 1];
  /* The charset parameter of the form's type would be false of the output. */
  bool changes_charset;

  form_writer_t write;
  void* owner;
  const char* pipeline_text;
  bool whole_values;
  /* The pipeline, and the charset that it is built for. Charsets are named as the standard does. */
  escpipe_pipeline* pipeline;
  const char* pipeline_charset;
  /* The one that the form declares, or NULL. */
  const char* declared;
  /* It is being searched for `_charset_`, and so much of that field's value is read. */
  bool is_searching;
  size_t label_size;
  char label[MAX_LABEL];
} form_filter_t;

/* The name of the field in which a browser tells its charset. */
#define CHARSET_FIELD "_charset_"

/* These do nothing once the status is other than FORM_NEEDS_INPUT. */
void ngx_http_escpipe_stop_form(form_filter_t* filter, form_status_t status, const char* fault);
void ngx_http_escpipe_write_form(form_filter_t* filter, const char* bytes, size_t size);
/* Adds to the value of `_charset_`. With `last`, the search is over. */
void ngx_http_escpipe_note_label(form_filter_t* filter, const char* bytes, size_t size, bool last);

/* The charset of a label, or else the form's. */
const char* ngx_http_escpipe_field_charset(form_filter_t* filter, const char* label, size_t size);

/* Readies `filter->pipeline` for a stream in that charset. False if that fails. */
bool ngx_http_escpipe_start_field(form_filter_t* filter, const char* charset);

typedef void (*form_stage_t)(form_filter_t* filter, const char* bytes, size_t size, bool last);

/* Runs bytes through a pipeline, and its output through `next`. */
void ngx_http_escpipe_pump(form_filter_t* filter, escpipe_pipeline* pipeline, const char* bytes,
                           size_t size, bool last, form_stage_t next);
