#pragma once

#include "tools/cli/invocation.hpp"

namespace escpipe::cli {

/// Runs `escpipe serve` until a signal stops it. Throws `UsageError` for a bad pipeline or address.
void serve(const Invocation& invocation);

}  // namespace escpipe::cli
