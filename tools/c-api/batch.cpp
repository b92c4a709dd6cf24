#include <escpipe/escpipe.h>

#include <string_view>

escpipe_status escpipe_batch(escpipe_pipeline* pipeline, const char* in, size_t in_size,
                             char terminator, size_t count, char* out, size_t out_size,
                             escpipe_change* changes, escpipe_progress* progress) {
  const std::string_view input(in, in_size);
  for (; progress->values < count; ++progress->values) {
    const size_t end = input.find(terminator, progress->consumed);
    if (end == std::string_view::npos) return ESCPIPE_NEED_INPUT;
    const std::string_view value(in + progress->consumed, end - progress->consumed);

    char* const result = out + progress->produced;
    size_t consumed = 0;
    size_t produced = 0;
    escpipe_reset(pipeline);
    const escpipe_status status = escpipe_step(pipeline, value.data(), value.size(), &consumed,
                                               result, out_size - progress->produced, &produced, 1);
    if (status != ESCPIPE_DONE) return status;

    progress->consumed = end + 1;
    if (std::string_view(result, produced) != value) {
      progress->produced += produced;
      changes[progress->changes++] = {progress->values, progress->produced};
    }
  }
  return ESCPIPE_DONE;
}
