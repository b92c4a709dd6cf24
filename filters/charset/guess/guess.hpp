#pragma once

#include <string_view>

#include "filters/charset/charset.hpp"
#include "filters/charset/coder.hpp"

namespace escpipe::charset {

/// Finds the charset of text as short as a search term.
class Guesser {
 public:
  /// The first of these that the bytes are valid in: `hint`, which may be null; UTF-8; the likelier
  /// of Shift_JIS and EUC-JP. Null if the text is likelier in another language than in Japanese.
  const Charset* guess(std::string_view bytes, const Charset* hint = nullptr);

 private:
  const Charset* guess_japanese(std::string_view bytes);

  Utf8Validator utf8_;
  const Charset& shift_jis_ = charset_for("Shift_JIS");
  const Charset& euc_jp_ = charset_for("EUC-JP");
  Decoder shift_jis_decoder_{shift_jis_};
  Decoder euc_jp_decoder_{euc_jp_};
};

}  // namespace escpipe::charset
