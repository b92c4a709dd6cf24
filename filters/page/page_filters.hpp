// The page filters that other code makes without a pipeline string.
#pragma once

#include <memory>

#include "filters/html/reference_rules.hpp"
#include "filters/page/page_filter.hpp"

namespace escpipe::page {

std::unique_ptr<Filter> make_to_utf8(const Source& source);

/// Decodes the references to non-ASCII characters in a page, where that leaves its DOM as it was.
std::unique_ptr<Filter> make_markup_decoder(const Source& source,
                                            const html::ReferenceRules& rules);

}  // namespace escpipe::page
