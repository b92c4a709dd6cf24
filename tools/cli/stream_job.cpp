#include "tools/cli/stream_job.hpp"

#include "engine/parallel/stream.hpp"

namespace escpipe::cli {

Job make_stream_job(const PipelineFactory& make_pipeline) {
  return [make_pipeline](const Task& task) {
    const auto make = [&] { return make_pipeline(task.constraints); };
    // Where one pipeline must do it all, reading ahead for it is worth more.
    const auto file = make().traits().resets_at_line_feed ? task.as_shared_file() : std::nullopt;
    return Counts{file ? parallel::filter_file(*file, task.sink, task.plan, make)
                       : parallel::filter_stream(task.source, task.sink, task.plan, make)};
  };
}

}  // namespace escpipe::cli
