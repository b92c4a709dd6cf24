#pragma once

#include <string>

#include <escpipe/catalogue.hpp>

namespace escpipe::cli {

/// escpipe(1), in roff.
std::string manual_page(const Catalogue& catalogue);

std::string bash_completion(const Catalogue& catalogue);
std::string zsh_completion(const Catalogue& catalogue);
std::string fish_completion(const Catalogue& catalogue);

}  // namespace escpipe::cli
