#pragma once

#include <escpipe/byte_set.hpp>

#include "filters/charset/charset.hpp"

namespace escpipe::url {

/// What one pass of url-decode does.
struct DecodeRules {
  /// A literal '+' is a space.
  bool plus = false;
  /// %uXXXX is an escape too.
  bool unicode = false;
  /// A malformed escape is an error.
  bool strict = false;
  /// These stay encoded. Either all non-ASCII bytes are in it, or none.
  ByteSet keep;
  /// Nothing is decoded that a reader could not see, or that would make a new escape.
  bool readable = false;
  /// U+FFFE and U+FFFF stay encoded.
  bool keep_noncharacters = false;

  /// If any, the bytes are read as text and written as UTF-8. The rest applies only then.
  const charset::Charset* charset = nullptr;
  charset::Dialect dialect = charset::Dialect::whatwg;
  enum class OnInvalid { replace, keep, fail } on_invalid = OnInvalid::replace;
  /// Literal non-ASCII bytes are UTF-8 already, and pass by the charset.
  bool literals_are_utf8 = false;
  /// The charset only tells which bytes are characters, for `keep`. A later stage converts them.
  bool writes_bytes = false;

  bool keeps(char32_t code_point) const {
    if (keep_noncharacters && (code_point == 0xFFFE || code_point == 0xFFFF)) return true;
    return keep.contains(code_point < 0x80 ? code_point : 0x80);
  }
};

}  // namespace escpipe::url
