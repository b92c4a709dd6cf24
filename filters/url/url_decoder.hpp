#pragma once

#include <memory>

#include <escpipe/filter.hpp>

#include "filters/url/decode_rules.hpp"

namespace escpipe::url {

/// One pass of url-decode.
std::unique_ptr<Filter> make_decoder(const DecodeRules& rules);

}  // namespace escpipe::url
