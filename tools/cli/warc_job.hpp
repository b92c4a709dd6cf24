#pragma once

#include <escpipe/catalogue.hpp>

#include "tools/cli/job.hpp"
#include "tools/cli/settings.hpp"

namespace escpipe::cli {

/// Filters the payloads or the chosen headers of a WARC file. Throws `UsageError`.
Job make_warc_job(const Settings& settings, const PipelineFactory& make_pipeline);

}  // namespace escpipe::cli
