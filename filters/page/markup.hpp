#pragma once

#include <memory>

#include <escpipe/filter.hpp>

#include "filters/html/reference_rules.hpp"

namespace escpipe::html {

/// Decodes the references to non-ASCII characters in a whole UTF-8 page, where that leaves its DOM
/// as it was. Of `rules`, only `semicolon` and `strict` count.
std::unique_ptr<Filter> make_markup_decoder(const ReferenceRules& rules);

}  // namespace escpipe::html
