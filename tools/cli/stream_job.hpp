#pragma once

#include <escpipe/catalogue.hpp>

#include "tools/cli/job.hpp"

namespace escpipe::cli {

/// Filters each input as one stream of bytes.
Job make_stream_job(const PipelineFactory& make_pipeline);

}  // namespace escpipe::cli
