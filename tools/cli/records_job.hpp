#pragma once

#include <escpipe/catalogue.hpp>

#include "tools/cli/job.hpp"
#include "tools/cli/settings.hpp"

namespace escpipe::cli {

/// Filters the chosen fields of each record. Throws `UsageError`.
Job make_records_job(const Settings& settings, const PipelineFactory& make_pipeline);

}  // namespace escpipe::cli
