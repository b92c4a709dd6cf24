// For filters that read or write UTF-8, when they are given text in another charset.
#pragma once

#include <memory>
#include <utility>

#include <escpipe/catalogue.hpp>

#include "filters/charset/charset.hpp"

namespace escpipe {

/// The charset that the input is labelled with. Null if that is UTF-8, unknown or missing.
const charset::Charset* legacy_charset(const Constraints& constraints);

/// The pass that converts such input to UTF-8, for a filter to put before its own. Else none.
FilterType::Passes conversion_to_utf8(const Constraints& constraints);

/// That pass, if any, and then `filter`.
inline FilterType::Passes in_utf8(const Constraints& constraints, std::unique_ptr<Filter> filter) {
  FilterType::Passes passes = conversion_to_utf8(constraints);
  passes.push_back(std::move(filter));
  return passes;
}

}  // namespace escpipe
