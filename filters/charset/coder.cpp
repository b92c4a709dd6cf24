#include "filters/charset/coder.hpp"

#include "filters/charset/iconv.hpp"
#include "filters/charset/japanese.hpp"
#include "filters/charset/reading_decoder.hpp"
#include "filters/charset/utf16.hpp"
#include "filters/charset/utf8.hpp"

namespace escpipe::charset {
namespace {

class Utf8Decoder final : public Decoder {
 public:
  Character read(std::string_view bytes, bool last) override { return read_utf8(bytes, last); }

  Progress convert(std::string_view bytes, char* out) override {
    const std::size_t size = bytes.copy(out, validator_.valid_prefix(bytes));
    return {size, size};
  }

 private:
  Utf8Validator validator_;
};

/// https://encoding.spec.whatwg.org/#x-user-defined
constexpr char32_t user_defined_base = 0xF700;

constexpr auto read_user_defined = [](std::string_view bytes, bool /*last*/) {
  const auto byte = static_cast<std::uint8_t>(bytes.front());
  return Character::of(ascii::is_ascii(byte) ? byte : user_defined_base + byte, 1);
};

ShortText to_user_defined(char32_t c) {
  const bool mappable =
      c < 0x80 || (c >= user_defined_base + 0x80 && c <= user_defined_base + 0xFF);
  return mappable ? ShortText::of_word(c & 0xFF, 1) : ShortText{};
}

template <ShortText (*Write)(char32_t)>
class WritingEncoder final : public Encoder {
 public:
  ShortText write(char32_t code_point) override { return Write(code_point); }
};

}  // namespace

std::unique_ptr<Decoder> make_decoder(const Charset& charset, Dialect dialect) {
  using enum Charset::Kind;
  switch (charset.kind) {
    case utf8: return std::make_unique<Utf8Decoder>();
    case utf16le: return std::make_unique<ReadingDecoder<Utf16<std::endian::little>, false>>();
    case utf16be: return std::make_unique<ReadingDecoder<Utf16<std::endian::big>, false>>();
    case shift_jis: return make_shift_jis_decoder(dialect);
    case euc_jp: return make_euc_jp_decoder(dialect);
    case user_defined: return std::make_unique<ReadingDecoder<decltype(read_user_defined)>>();
    default: return make_iconv_decoder(charset);
  }
}

std::unique_ptr<Encoder> make_encoder(const Charset& charset, Dialect dialect) {
  using enum Charset::Kind;
  switch (charset.kind) {
    case utf8: return std::make_unique<WritingEncoder<to_utf8>>();
    case utf16le: return std::make_unique<WritingEncoder<Utf16<std::endian::little>::write>>();
    case utf16be: return std::make_unique<WritingEncoder<Utf16<std::endian::big>::write>>();
    case shift_jis: return make_shift_jis_encoder(dialect);
    case euc_jp: return make_euc_jp_encoder(dialect);
    case user_defined: return std::make_unique<WritingEncoder<to_user_defined>>();
    default: return make_iconv_encoder(charset);
  }
}

}  // namespace escpipe::charset
