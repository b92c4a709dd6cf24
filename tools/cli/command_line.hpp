#pragma once

#include <string>
#include <vector>

#include "tools/cli/invocation.hpp"

namespace escpipe::cli {

/// Reads the arguments that follow the command's name. Throws `UsageError`.
Invocation parse_command_line(const std::vector<std::string>& arguments);

}  // namespace escpipe::cli
