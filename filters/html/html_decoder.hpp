#pragma once

#include <memory>

#include <escpipe/byte_set.hpp>
#include <escpipe/filter.hpp>

#include "filters/html/reference_rules.hpp"

namespace escpipe::html {

/// Decodes every reference, whatever the markup around it.
std::unique_ptr<Filter> make_decoder(const ReferenceRules& rules);

/// HttpUtility.HtmlDecode.
std::unique_ptr<Filter> make_dotnet_decoder(const ByteSet& keep);

}  // namespace escpipe::html
