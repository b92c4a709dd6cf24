/* The C interface of escpipe. One thread at a time may use a pipeline. */
#ifndef ESCPIPE_ESCPIPE_H
#define ESCPIPE_ESCPIPE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct escpipe_pipeline escpipe_pipeline;

typedef enum {
  /* All input is consumed and every byte that it decides is written. An unfinished escape is held.
   */
  ESCPIPE_NEED_INPUT = 0,
  /* Call again with the rest of the input. One byte of room is enough to make progress. */
  ESCPIPE_NEED_OUTPUT = 1,
  /* The stream has ended and all of it is written. */
  ESCPIPE_DONE = 2,
  /* The output before the fault is written. Stays until escpipe_reset. */
  ESCPIPE_ERROR = 3
} escpipe_status;

/* Builds a pipeline such as "html-decode | url-decode". On failure returns NULL and writes the
 * reason to `error`, cut to `error_size` bytes with its NUL. `error` may be NULL. */
escpipe_pipeline* escpipe_new(const char* pipeline, char* error, size_t error_size);

/* The same for single values, such as a header's: each stream is one value, and the decoders leave
 * the `keep_size` ASCII characters at `keep` encoded. */
escpipe_pipeline* escpipe_new_for_values(const char* pipeline, const char* keep, size_t keep_size,
                                         char* error, size_t error_size);

/* The same for a language's strings, which are UTF-8 going in and must be so coming out. A charset
 * applies to escapes and ASCII alone, and `url-decode` without one acts as `keep-invalid`. */
escpipe_pipeline* escpipe_new_for_text(const char* pipeline, char* error, size_t error_size);

/* Filters as much of `in` as fits in `out`. `last` says that no input follows `in`; repeat it until
 * ESCPIPE_DONE. The buffers must not overlap and need no padding. Nothing outside them is touched,
 * but `out` may be scribbled on past `*produced`. */
escpipe_status escpipe_step(escpipe_pipeline* pipeline, const char* in, size_t in_size,
                            size_t* consumed, char* out, size_t out_size, size_t* produced,
                            int last);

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
escpipe_status escpipe_batch(escpipe_pipeline* pipeline, const char* in, size_t in_size,
                             char terminator, size_t count, char* out, size_t out_size,
                             escpipe_change* changes, escpipe_progress* progress);

/* After ESCPIPE_ERROR, its stage, offset and cause; else "". Valid until the next reset or free. */
const char* escpipe_error(const escpipe_pipeline* pipeline);

/* The stage that failed, from 0, and the offset of the fault in that stage's input. */
size_t escpipe_error_stage(const escpipe_pipeline* pipeline);
uint64_t escpipe_error_offset(const escpipe_pipeline* pipeline);

/* Starts a new stream. */
void escpipe_reset(escpipe_pipeline* pipeline);

/* Accepts NULL. */
void escpipe_free(escpipe_pipeline* pipeline);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
