#pragma once

#include <memory>

#include <escpipe/filter.hpp>

#include "filters/url/decode_rules.hpp"

namespace escpipe::url {

/// url-decode:charset=auto. It holds each value, which is a line unless `whole_values`, to choose
/// its charset. `rules.charset` is not used.
std::unique_ptr<Filter> make_auto_decoder(const DecodeRules& rules, bool whole_values);

}  // namespace escpipe::url
