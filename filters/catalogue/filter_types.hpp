// Each built-in filter: its options, their help, and the rules that they stand for.
#pragma once

#include <escpipe/catalogue.hpp>

namespace escpipe {

FilterType url_decode_type();
FilterType url_encode_type();
FilterType html_decode_type();
FilterType html_encode_type();
FilterType transcode_type();

/// What `make` returns for a filter of one pass.
inline FilterType::Passes one_pass(std::unique_ptr<Filter> filter) {
  FilterType::Passes passes;
  passes.push_back(std::move(filter));
  return passes;
}

}  // namespace escpipe
