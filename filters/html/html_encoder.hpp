#pragma once

#include <memory>

#include <escpipe/filter.hpp>

#include "filters/html/escaper.hpp"

namespace escpipe::html {

std::unique_ptr<Filter> make_encoder(const EncodeRules& rules);

}  // namespace escpipe::html
