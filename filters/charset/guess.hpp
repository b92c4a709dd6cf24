#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "filters/charset/charset.hpp"
#include "filters/charset/coder.hpp"
#include "filters/charset/utf8.hpp"

namespace escpipe::charset {

enum class Guess { utf8, shift_jis, euc_jp, none };

/// Not for `none`.
const Charset& charset_of(Guess guess);

/// Tells UTF-8, Shift_JIS and EUC-JP apart in text as short as a search term.
class Guesser {
 public:
  Guesser();

  /// UTF-8 if that is valid, else the likelier Japanese reading, or `none` if neither is likely.
  Guess guess(std::string_view bytes);

  bool is_valid(Guess guess, std::string_view bytes);

 private:
  /// How surprising the text is as Japanese; nothing if the bytes are invalid.
  std::optional<double> surprise(Guess guess, std::string_view bytes);

  Utf8Validator utf8_;
  Decoder shift_jis_;
  Decoder euc_jp_;
};

}  // namespace escpipe::charset
