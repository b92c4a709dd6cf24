#pragma once

#include <memory>

#include <escpipe/filter.hpp>

#include "filters/charset/charset.hpp"

namespace escpipe::charset {

/// Invalid input becomes U+FFFD and an unmappable character "&#N;"; if `strict`, both are errors.
/// A byte order mark is a character like any other.
std::unique_ptr<Filter> make_transcoder(const Charset& from, const Charset& to, bool strict,
                                        Dialect dialect = Dialect::whatwg);

}  // namespace escpipe::charset
