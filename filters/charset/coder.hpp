// Reading and writing characters in any charset.
#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include "engine/core/codec.hpp"
#include "filters/charset/character.hpp"
#include "filters/charset/charset.hpp"
#include "filters/charset/short_text.hpp"

namespace escpipe::charset {

class Decoder {
 public:
  /// `convert` writes at most this many bytes for one, and may scribble on 32 more.
  static constexpr std::size_t growth = 3;

  virtual ~Decoder() = default;

  /// The character that `bytes` begins with. `last` says that no bytes follow them.
  virtual Character read(std::string_view bytes, bool last) = 0;

  /// Writes as UTF-8 the longest prefix of `bytes` that is whole, valid characters.
  virtual Progress convert(std::string_view bytes, char* out) = 0;

  virtual void reset() {}
};

class Encoder {
 public:
  virtual ~Encoder() = default;

  /// Empty if the charset lacks the character.
  virtual ShortText write(char32_t code_point) = 0;

  /// What returns ISO-2022-JP to ASCII.
  virtual ShortText unshift() { return {}; }
};

/// Both throw `UsageError` if the C library lacks the charset.
std::unique_ptr<Decoder> make_decoder(const Charset& charset, Dialect dialect = Dialect::whatwg);
std::unique_ptr<Encoder> make_encoder(const Charset& charset, Dialect dialect = Dialect::whatwg);

}  // namespace escpipe::charset
