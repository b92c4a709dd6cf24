/* The C interface of escpipe. One thread at a time may use a pipeline.
 * A program built against it runs with every later libescpipe.so.0. */
#ifndef ESCPIPE_ESCPIPE_H
#define ESCPIPE_ESCPIPE_H

#include <stddef.h>
#include <stdint.h>

#include <escpipe/export.h>

#define ESCPIPE_VERSION_MAJOR 0
#define ESCPIPE_VERSION_MINOR 3
#define ESCPIPE_VERSION_PATCH 0

#ifdef __cplusplus
extern "C" {
#endif

typedef struct escpipe_pipeline escpipe_pipeline;

typedef enum {
  /* All input is consumed and all that it decides is written. An unfinished escape is held. */
  ESCPIPE_NEED_INPUT = 0,
  /* Call again with the rest of the input. One byte of room is enough to make progress. */
  ESCPIPE_NEED_OUTPUT = 1,
  /* The stream has ended and all of it is written. */
  ESCPIPE_DONE = 2,
  /* The output before the fault is written. Stays until escpipe_reset. */
  ESCPIPE_ERROR = 3
} escpipe_status;

/* What a transport, such as HTTP's Content-Type, says that a text is. */
typedef enum {
  ESCPIPE_SERVED_AS_UNKNOWN = 0,
  ESCPIPE_SERVED_AS_HTML = 1,
  ESCPIPE_SERVED_AS_XML = 2,
  /* Scripts, JSON and CSV too. */
  ESCPIPE_SERVED_AS_PLAIN_TEXT = 3,
  ESCPIPE_SERVED_AS_CSS = 4
} escpipe_served_as;

/* Zero is the default of every member but `size`, and later versions add members at the end:
 *
 *     escpipe_options options = {.size = sizeof options, .charset = "shift_jis"};
 *
 * What its pointers lead to is not used after escpipe_new_with returns. */
typedef struct {
  /* sizeof(escpipe_options) */
  size_t size;
  /* The decoders leave these `keep_size` ASCII characters encoded. */
  const char* keep;
  size_t keep_size;
  /* Each stream is one value, whatever line ends it has. */
  int whole_values;
  /* The input is known to be UTF-8, so it is not converted, and `charset` is not used. */
  int input_is_utf8;
  /* Escapes that would make invalid UTF-8 stay as they are written. */
  int output_must_be_utf8;
  escpipe_served_as served_as;
  /* The label of the charset that the transport says the input is in. An unknown one is ignored. */
  const char* charset;
  /* The bytes of the buffer between two stages. The default is 16 KiB. */
  size_t link_size;
} escpipe_options;

/* Why a filter rejected its input. Later versions may add kinds. */
typedef enum {
  ESCPIPE_FAULT_NONE = 0,
  ESCPIPE_FAULT_MALFORMED_ESCAPE = 1,
  ESCPIPE_FAULT_MISSING_SEMICOLON = 2,
  ESCPIPE_FAULT_UNKNOWN_NAME = 3,
  ESCPIPE_FAULT_FORBIDDEN_CODE_POINT = 4,
  ESCPIPE_FAULT_INVALID_TEXT = 5,
  ESCPIPE_FAULT_UNMAPPABLE_CHARACTER = 6,
  ESCPIPE_FAULT_LIMIT_EXCEEDED = 7,
  ESCPIPE_FAULT_OTHER = 8
} escpipe_fault;

/* The version of the library that is loaded, as "MAJOR.MINOR.PATCH". */
ESCPIPE_EXPORT const char* escpipe_version(void);

/* Builds a pipeline such as "html-decode | url-decode". On failure returns NULL and writes the
 * reason to `error`, cut to `error_size` bytes with its NUL. `error` may be NULL. */
ESCPIPE_EXPORT escpipe_pipeline* escpipe_new(const char* pipeline, char* error, size_t error_size);

/* The same for single values, such as a header's: each stream is one value, and the decoders leave
 * the `keep_size` ASCII characters at `keep` encoded. */
ESCPIPE_EXPORT escpipe_pipeline* escpipe_new_for_values(const char* pipeline, const char* keep,
                                                        size_t keep_size, char* error,
                                                        size_t error_size);

/* The same for a language's strings, which are UTF-8 going in and must be so coming out. A charset
 * applies to escapes and ASCII alone, and `url-decode` without one acts as `keep-invalid`. */
ESCPIPE_EXPORT escpipe_pipeline* escpipe_new_for_text(const char* pipeline, char* error,
                                                      size_t error_size);

/* The same with any options, or with NULL for the defaults. Fails if a member is set that this
 * version of the library does not know. */
ESCPIPE_EXPORT escpipe_pipeline* escpipe_new_with(const char* pipeline,
                                                  const escpipe_options* options, char* error,
                                                  size_t error_size);

/* Filters as much of `in` as fits in `out`. `last` says that no input follows `in`; repeat it until
 * ESCPIPE_DONE. The buffers must not overlap and need no padding. Nothing outside them is touched,
 * but `out` may be scribbled on past `*produced`. */
ESCPIPE_EXPORT escpipe_status escpipe_step(escpipe_pipeline* pipeline, const char* in,
                                           size_t in_size, size_t* consumed, char* out,
                                           size_t out_size, size_t* produced, int last);

/* A value that a batch changed. Its result ends at `end` in the output, and starts where the
 * change before it ends. */
typedef struct {
  size_t index;
  size_t end;
} escpipe_change;

/* How far a batch has got, in values, entries of `changes`, and bytes of input and output. */
typedef struct {
  size_t values;
  size_t changes;
  size_t consumed;
  size_t produced;
} escpipe_progress;

/* Filters the first `count` values of `in`, each ended by `terminator` and each a stream of its
 * own. Only those that change are written to `out` and listed in `changes`, which has room for
 * `count`.
 * `*progress` starts as zeros. Short of ESCPIPE_DONE, it stops before the value that
 *   - failed: ESCPIPE_ERROR;
 *   - did not fit: ESCPIPE_NEED_OUTPUT, so enlarge `out` and call again with the same progress;
 *   - has no terminator: ESCPIPE_NEED_INPUT. */
ESCPIPE_EXPORT escpipe_status escpipe_batch(escpipe_pipeline* pipeline, const char* in,
                                            size_t in_size, char terminator, size_t count,
                                            char* out, size_t out_size, escpipe_change* changes,
                                            escpipe_progress* progress);

/* After ESCPIPE_ERROR, its stage, offset and cause; else "". Valid until the next reset or free. */
ESCPIPE_EXPORT const char* escpipe_error(const escpipe_pipeline* pipeline);

ESCPIPE_EXPORT escpipe_fault escpipe_error_kind(const escpipe_pipeline* pipeline);

/* The stage that failed, from 0, and the offset of the fault in that stage's input. */
ESCPIPE_EXPORT size_t escpipe_error_stage(const escpipe_pipeline* pipeline);
ESCPIPE_EXPORT uint64_t escpipe_error_offset(const escpipe_pipeline* pipeline);

/* Each pass of a `repeat` or a group is a stage, and so is a conversion that `charset` calls for.
 */
ESCPIPE_EXPORT size_t escpipe_stage_count(const escpipe_pipeline* pipeline);

/* A stage's filter, valid until the pipeline is freed, and what it has done in this stream: bytes
 * read, bytes written, and escapes decoded or written. NULL or 0 if there is no such stage. */
ESCPIPE_EXPORT const char* escpipe_stage_name(const escpipe_pipeline* pipeline, size_t stage);
ESCPIPE_EXPORT uint64_t escpipe_stage_bytes_in(const escpipe_pipeline* pipeline, size_t stage);
ESCPIPE_EXPORT uint64_t escpipe_stage_bytes_out(const escpipe_pipeline* pipeline, size_t stage);
ESCPIPE_EXPORT uint64_t escpipe_stage_escapes(const escpipe_pipeline* pipeline, size_t stage);

/* The charset of the output by the Encoding Standard's name, such as "UTF-8" or "Shift_JIS": the
 * one that the pipeline converts to, or else the input's. NULL if that is not known. It is settled
 * before the first step, and valid until the pipeline is freed. */
ESCPIPE_EXPORT const char* escpipe_output_charset(const escpipe_pipeline* pipeline);

/* The charset that the pipeline converts text to, be it written as escapes: "Shift_JIS" for
 * "url-normalize:to=sjis", whose output is ASCII. NULL if it converts nothing. Valid until the
 * pipeline is freed. */
ESCPIPE_EXPORT const char* escpipe_converts_to(const escpipe_pipeline* pipeline);

/* The media type of the output, such as "text/plain". NULL if that is the input's. Valid until the
 * pipeline is freed. */
ESCPIPE_EXPORT const char* escpipe_output_type(const escpipe_pipeline* pipeline);

/* Lists the filters that a pipeline can name, from 0. NULL after the last. */
ESCPIPE_EXPORT const char* escpipe_filter_name(size_t index);

/* Lists the charsets that the library knows, from 0, by the Encoding Standard's names. NULL after
 * the last. */
ESCPIPE_EXPORT const char* escpipe_charset_name(size_t index);

/* That name for a label of `size` bytes, such as "x-sjis". NULL for an unknown one. */
ESCPIPE_EXPORT const char* escpipe_find_charset(const char* label, size_t size);

#define ESCPIPE_SNIFFED_SIZE 1445

/* Whether a body that starts with these bytes is binary data, such as an image or PDF, which a
 * conversion would destroy. Only the first ESCPIPE_SNIFFED_SIZE count. `charset` is its label, or
 * NULL. */
ESCPIPE_EXPORT int escpipe_is_binary(const char* start, size_t size, const char* charset);

/* Starts a new stream. */
ESCPIPE_EXPORT void escpipe_reset(escpipe_pipeline* pipeline);

/* Accepts NULL. */
ESCPIPE_EXPORT void escpipe_free(escpipe_pipeline* pipeline);

#ifdef __cplusplus
}
#endif

#endif
