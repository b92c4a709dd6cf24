#pragma once

#include <memory>

#include <escpipe/byte_set.hpp>
#include <escpipe/filter.hpp>

#include "filters/charset/charset.hpp"

namespace escpipe::url {

struct EncodeRules {
  /// The ASCII characters that are not escaped. Has '.'.
  ByteSet literal;
  /// Unless a space is literal.
  bool space_as_plus = false;
  bool lower = false;
  /// If any, the input is UTF-8 and is converted to this first.
  const charset::Charset* charset = nullptr;
  charset::Dialect dialect = charset::Dialect::whatwg;
};

std::unique_ptr<Filter> make_encoder(const EncodeRules& rules);

}  // namespace escpipe::url
