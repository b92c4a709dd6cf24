#pragma once

#include <string>

#include <escpipe/catalogue.hpp>

#include "tools/cli/invocation.hpp"

namespace escpipe::cli {

/// The usage, options and examples of one command, or for `filter` of all.
std::string help_text(Command command, const Catalogue& catalogue);

/// The filters and their options.
std::string list_text(const Catalogue& catalogue);

std::string version_text();

}  // namespace escpipe::cli
