#include <escpipe/escpipe.h>

#include <span>
#include <string_view>

#include "engine/simd/byte_finder.hpp"
#include "tools/bindings/c/handle.hpp"

namespace {

/// Filters the value that `progress` has reached, and lists it if it changes.
escpipe_status filter_value(escpipe_pipeline* pipeline, std::string_view value, std::span<char> out,
                            escpipe_change* changes, escpipe_progress& progress) {
  const std::span<char> room = out.subspan(progress.produced);
  size_t consumed = 0;
  size_t produced = 0;
  escpipe_reset(pipeline);
  const escpipe_status status = escpipe_step(pipeline, value.data(), value.size(), &consumed,
                                             room.data(), room.size(), &produced, 1);
  if (status == ESCPIPE_DONE && std::string_view(room.data(), produced) != value) {
    progress.produced += produced;
    changes[progress.changes++] = {progress.values, progress.produced};
  }
  return status;
}

}  // namespace

escpipe_status escpipe_batch(escpipe_pipeline* pipeline, const char* in, size_t in_size,
                             char terminator, size_t count, char* out, size_t out_size,
                             escpipe_change* changes, escpipe_progress* progress) {
  const std::string_view input(in, in_size);
  // Most values hold nothing that a filter acts on, and one search passes over many of them.
  const escpipe::simd::ByteFinder triggers(pipeline->pipeline.traits().triggers);
  const auto next_trigger = [&](size_t from) { return from + triggers.find(input.substr(from)); };

  for (size_t trigger = next_trigger(progress->consumed); progress->values < count;
       ++progress->values) {
    const size_t start = progress->consumed;
    const size_t end = input.find(terminator, start);
    if (end == std::string_view::npos) return ESCPIPE_NEED_INPUT;
    if (trigger < start) trigger = next_trigger(start);
    if (trigger < end) {
      const escpipe_status status = filter_value(pipeline, input.substr(start, end - start),
                                                 {out, out_size}, changes, *progress);
      if (status != ESCPIPE_DONE) return status;
    }
    progress->consumed = end + 1;
  }
  return ESCPIPE_DONE;
}
