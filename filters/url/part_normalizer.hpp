#pragma once

#include <memory>

#include "filters/url/url_normalizer.hpp"

namespace escpipe::url {

/// From UTF-8 to another charset, for URLs of which some parts are in that charset already. With
/// `said_to_be_utf8`, a part that is valid in both is never doubted.
std::unique_ptr<Filter> make_part_normalizer(const NormalizeRules& rules, bool said_to_be_utf8);

}  // namespace escpipe::url
