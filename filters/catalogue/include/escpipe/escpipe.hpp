#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <escpipe/catalogue.hpp>
#include <escpipe/filter.hpp>
#include <escpipe/pipeline.hpp>

namespace escpipe::inline ESCPIPE_ABI {

/// escpipe's own filters. Copy it to add yours.
ESCPIPE_EXPORT const Catalogue& builtin_catalogue();

/// Builds a pipeline of the built-in filters. Throws `UsageError`.
inline Pipeline make_pipeline(std::string_view pipeline, const Constraints& constraints = {},
                              std::size_t link_size = Pipeline::default_link_size) {
  return builtin_catalogue().build(pipeline, constraints, link_size);
}

}  // namespace escpipe::inline ESCPIPE_ABI
