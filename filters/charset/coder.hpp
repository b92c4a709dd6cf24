// Reading and writing characters in any charset.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include <escpipe/codec.hpp>

#include "filters/charset/character.hpp"
#include "filters/charset/charset.hpp"
#include "filters/charset/short_text.hpp"
#include "filters/charset/table_kernel.hpp"
#include "filters/charset/utf8.hpp"

namespace escpipe::charset {

/// A small value, which never allocates: a filter may choose its charset in the middle of a step.
class Decoder {
 public:
  /// `convert` writes at most this many bytes for one, and may scribble on 32 more.
  static constexpr std::size_t growth = 3;

  /// What ISO-2022-JP remembers between characters.
  struct Shifts {
    enum class Set : std::uint8_t { ascii, roman, katakana, jis0208 } set = Set::ascii;
    bool just_shifted = false;
  };

  /// All that the functions of any charset need besides the bytes.
  struct Context {
    TableKernel<PairTable> pairs;
    TableKernel<ByteTable> bytes;
    Utf8Validator validator;
    Shifts shifts;
  };
  using Read = Character (*)(Context&, std::string_view, bool);
  using Convert = Progress (*)(Context&, std::string_view, char*);

  explicit Decoder(const Charset& charset, Dialect dialect = Dialect::whatwg);
  Decoder(Read read, Convert convert, const Context& context)
      : read_(read), convert_(convert), context_(context) {}

  /// The character that `bytes` begins with. `last` says that no bytes follow them.
  Character read(std::string_view bytes, bool last) { return read_(context_, bytes, last); }

  /// Writes as UTF-8 the longest prefix of `bytes` that is whole, valid characters and shifts.
  Progress convert(std::string_view bytes, char* out) { return convert_(context_, bytes, out); }

  void reset() { context_.shifts = {}; }

 private:
  Read read_;
  Convert convert_;
  Context context_;
};

class Encoder {
 public:
  /// `convert` writes at most this many bytes for one, and may scribble on 32 more.
  static constexpr std::size_t growth = 3;

  /// How to stand in for a character that the charset lacks.
  struct Refusal {
    /// What must be written before any ASCII.
    ShortText shift;
    /// The character to name in a reference.
    char32_t code_point;
  };

  virtual ~Encoder() = default;

  /// Empty if the charset lacks the character.
  virtual ShortText write(char32_t code_point) = 0;

  /// Writes the longest prefix of `utf8` that is whole, valid and mappable characters.
  virtual Progress convert(std::string_view utf8, char* out) = 0;

  /// For a character for which `write` gave nothing.
  virtual Refusal refuse(char32_t code_point) { return {{}, code_point}; }

  /// What returns ISO-2022-JP to ASCII.
  virtual ShortText unshift() { return {}; }
};

std::unique_ptr<Encoder> make_encoder(const Charset& charset, Dialect dialect = Dialect::whatwg);

}  // namespace escpipe::charset
