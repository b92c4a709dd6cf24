#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include <escpipe/catalogue.hpp>

#include "filters/charset/coder.hpp"

namespace escpipe {

/// How a later stage will cut a decoder's bytes into characters. In Shift_JIS, Big5 and GBK a
/// character may end in a byte such as '\' or '[', which then does a record no harm.
class LaterReader {
 public:
  /// None unless some byte of `constraints.keep` may end a character there.
  static std::optional<LaterReader> of(const Constraints& constraints);

  /// Null if the stage guesses. It then decodes percent escapes, and judges each one itself.
  const charset::Charset* charset() const { return charset_; }

  /// The length of the character that the non-ASCII `bytes` begin with; 0 if more are needed.
  std::size_t length_of(std::string_view bytes, bool last) const;

 private:
  explicit LaterReader(const charset::Charset* charset) : charset_(charset) {
    if (charset) decoder_.emplace(*charset);
  }

  const charset::Charset* charset_;
  /// Those that are compatible with ASCII have no state.
  mutable std::optional<charset::Decoder> decoder_;
};

}  // namespace escpipe
