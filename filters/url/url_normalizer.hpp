#pragma once

#include <memory>

#include <escpipe/filter.hpp>

#include "filters/charset/charset.hpp"

namespace escpipe::url {

struct NormalizeRules {
  /// These stay encoded.
  ByteSet keep;
  /// %uXXXX is an escape too.
  bool unicode = false;
  /// Invalid text is an error.
  bool strict = false;
  /// Literal non-ASCII bytes are UTF-8, whatever the charset of the escapes.
  bool literals_are_utf8 = false;

  const charset::Charset* from = &charset::utf8();
  const charset::Charset* to = &charset::utf8();
  charset::Dialect dialect = charset::Dialect::whatwg;
  /// The text is in `to` already. It is not converted, since two codes may mean one character.
  bool keeps_bytes = false;

  /// These rules, for such text.
  NormalizeRules already_converted() const {
    NormalizeRules rules = *this;
    rules.from = to;
    rules.keeps_bytes = true;
    return rules;
  }
};

/// Takes all of its input to be in `rules.from`.
std::unique_ptr<Filter> make_normalizer(const NormalizeRules& rules);

}  // namespace escpipe::url
