#pragma once

#include "tools/cli/settings.hpp"

namespace escpipe::cli {

/// Runs `escpipe serve` until a signal stops it. Throws `UsageError` for a bad pipeline or address.
void serve(const Settings& settings);

}  // namespace escpipe::cli
