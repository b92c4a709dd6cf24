#pragma once

#include <string>

#include <escpipe/catalogue.hpp>

namespace escpipe::cli {

std::string help_text(const Catalogue& catalogue);

/// The filters and their options.
std::string list_text(const Catalogue& catalogue);

std::string version_text();

}  // namespace escpipe::cli
