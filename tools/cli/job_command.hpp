#pragma once

#include "tools/cli/console.hpp"
#include "tools/cli/invocation.hpp"

namespace escpipe::cli {

/// Filters or extracts, and shows the notices, progress and statistics. False if any input failed.
/// Throws what `jobs::run` does.
bool run_job(const Invocation& invocation, Console& console);

}  // namespace escpipe::cli
