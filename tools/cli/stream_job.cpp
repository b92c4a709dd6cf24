#include "tools/cli/stream_job.hpp"

#include "engine/parallel/stream.hpp"

namespace escpipe::cli {

Job make_stream_job(const PipelineFactory& make_pipeline) {
  return [make_pipeline](const Task& task) {
    return Counts{parallel::filter_stream(task.source, task.sink, task.plan,
                                          [&] { return make_pipeline(task.constraints); })};
  };
}

}  // namespace escpipe::cli
