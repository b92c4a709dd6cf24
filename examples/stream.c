/* Filters standard input to standard output through the C interface, in constant memory:
 *
 *     example_stream 'html-decode | url-decode' < examples/sample.html
 */
#include <escpipe/escpipe.h>
#include <stdio.h>

int main(int argc, char** argv) {
  char message[256] = "usage: example_stream PIPELINE";
  escpipe_pipeline* pipeline = argc == 2 ? escpipe_new(argv[1], message, sizeof message) : NULL;
  if (!pipeline) {
    fprintf(stderr, "%s\n", message);
    return 2;
  }

  char in[4096];
  char out[4096];
  escpipe_status status = ESCPIPE_NEED_INPUT;
  for (int last = 0; !last && status == ESCPIPE_NEED_INPUT;) {
    size_t size = fread(in, 1, sizeof in, stdin);
    last = feof(stdin) || ferror(stdin);
    const char* next = in;
    do {
      size_t consumed = 0;
      size_t produced = 0;
      status = escpipe_step(pipeline, next, size, &consumed, out, sizeof out, &produced, last);
      fwrite(out, 1, produced, stdout);
      next += consumed;
      size -= consumed;
    } while (status == ESCPIPE_NEED_OUTPUT);
  }

  if (status == ESCPIPE_ERROR) fprintf(stderr, "%s\n", escpipe_error(pipeline));
  escpipe_free(pipeline);
  const int io_failed = ferror(stdin) || fflush(stdout) != 0 || ferror(stdout);
  if (io_failed) perror("example_stream");
  return status != ESCPIPE_DONE || io_failed;
}
