#pragma once

#include "tools/cli/console.hpp"
#include "tools/cli/settings.hpp"

namespace escpipe::cli {

/// Filters every input. Says why one fails and goes on; false if any did. Throws `UsageError`
/// before it writes anything, and `io::WriteError` for an output that all inputs share.
bool run_filter(const Settings& settings, Console& console);

}  // namespace escpipe::cli
