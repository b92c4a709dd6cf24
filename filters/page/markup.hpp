#pragma once

#include "filters/page/page_filters.hpp"

namespace escpipe::html {

inline std::unique_ptr<Filter> make_markup_decoder(const ReferenceRules& rules) {
  return page::make_markup_decoder({.transport = &charset::utf8()}, rules);
}

}  // namespace escpipe::html
