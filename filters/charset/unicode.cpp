// UTF-8 and UTF-16.
#include <array>
#include <cstring>

#include "filters/charset/families.hpp"
#include "filters/charset/utf8.hpp"

namespace escpipe::charset {
namespace {

/// Between UTF-8 and itself, to convert is to copy what is valid.
Progress copy_valid(const Utf8Validator& validator, std::string_view bytes, char* out) {
  const std::size_t size = bytes.copy(out, validator.valid_prefix(bytes));
  return {size, size};
}

class Utf8Encoder final : public Encoder {
 public:
  ShortText write(char32_t code_point) override { return to_utf8(code_point); }
  Progress convert(std::string_view utf8, char* out) override {
    return copy_valid(validator_, utf8, out);
  }

 private:
  Utf8Validator validator_;
};

/// Turns a unit's value into its two bytes, low byte first, and back.
template <std::endian Order>
constexpr std::uint32_t in_order(std::uint32_t unit) {
  return Order == std::endian::little ? unit : (unit & 0xFF) << 8 | unit >> 8;
}

/// https://encoding.spec.whatwg.org/#shared-utf-16-decoder
template <std::endian Order>
Character read_utf16(Decoder::Context& /*context*/, std::string_view bytes, bool last) {
  const auto unit_at = [bytes](std::size_t at) -> char32_t {
    return in_order<Order>(byte_at(bytes, at) | byte_at(bytes, at + 1) << 8);
  };
  if (bytes.size() < 2) return Character::cut_off(1, last);
  const char32_t unit = unit_at(0);
  if (!is_surrogate(unit)) return Character::of(unit, 2);
  if (is_low_surrogate(unit)) return Character::error(2);
  if (bytes.size() < 4) return Character::cut_off(bytes.size(), last);
  const char32_t low = unit_at(2);
  return is_low_surrogate(low) ? Character::of(join_surrogates(unit, low), 4) : Character::error(2);
}

/// How far up in its unit an ASCII character is.
template <std::endian Order>
constexpr int ascii_shift = Order == std::endian::little ? 0 : 8;

/// Writes four bytes. Without branches, since sizes alternate in real text.
char* write_unit_as_utf8(std::uint32_t c, char* out) {
  const std::array<std::uint32_t, 3> spellings{
      c, 0x80C0 | c >> 6 | (c & 0x3F) << 8,
      0x8080E0 | c >> 12 | (c >> 6 & 0x3F) << 8 | (c & 0x3F) << 16};
  const std::size_t continuations = (c >= 0x80) + (c >= 0x800);
  std::memcpy(out, &spellings[continuations], 4);
  return out + 1 + continuations;
}

/// Four units at a time, up to a surrogate.
template <std::endian Order>
Progress take_utf16_units(Decoder::Context& /*context*/, std::string_view bytes, char* out) {
  char* to = out;
  std::size_t size = 0;
  for (; size + 8 <= bytes.size(); size += 8) {
    std::uint64_t word = load_word(&bytes[size]);
    if ((word & ~(std::uint64_t{0x007F007F007F007F} << ascii_shift<Order>)) == 0) {
      word >>= ascii_shift<Order>;
      word = (word | word >> 8) & 0x0000FFFF0000FFFF;
      word |= word >> 16;
      std::memcpy(to, &word, 4);
      to += 4;
      continue;
    }
    for (std::size_t at = 0; at < 8; at += 2) {
      const std::uint32_t unit = in_order<Order>(word >> 8 * at & 0xFFFF);
      if (is_surrogate(unit)) return {size + at, static_cast<std::size_t>(to - out)};
      to = write_unit_as_utf8(unit, to);
    }
  }
  return {size, static_cast<std::size_t>(to - out)};
}

template <std::endian Order>
class Utf16Encoder final : public Encoder {
 public:
  ShortText write(char32_t c) override {
    if (c < 0x10000) return ShortText::of_word(in_order<Order>(c), 2);
    const std::uint32_t high = in_order<Order>(0xD7C0 + (c >> 10));
    return ShortText::of_word(high | in_order<Order>(0xDC00 + (c & 0x3FF)) << 16, 4);
  }
  Progress convert(std::string_view utf8, char* out) override {
    return encode_each(*this, utf8, out);
  }

  static Progress take_ascii(std::string_view utf8, char* out) {
    if (utf8.size() < 8 || (load_word(utf8.data()) & each_byte(0x80)) != 0) return {};
    for (const std::size_t half : {0, 1}) {
      std::uint64_t word = load_word(utf8.data()) >> 32 * half & 0xFFFFFFFF;
      word = (word | word << 16) & 0x0000FFFF0000FFFF;
      word = ((word | word << 8) & 0x00FF00FF00FF00FF) << ascii_shift<Order>;
      std::memcpy(out + 8 * half, &word, sizeof word);
    }
    return {8, 16};
  }
};

}  // namespace

Decoder utf8_decoder() {
  const auto read = [](Decoder::Context& /*context*/, std::string_view bytes, bool last) {
    return read_utf8(bytes, last);
  };
  const auto convert = [](Decoder::Context& context, std::string_view bytes, char* out) {
    return copy_valid(context.validator, bytes, out);
  };
  return {read, convert, {}};
}

Decoder utf16_decoder(std::endian order) {
  using enum std::endian;
  return order == little ? plain_decoder<read_utf16<little>, take_utf16_units<little>>()
                         : plain_decoder<read_utf16<big>, take_utf16_units<big>>();
}

std::unique_ptr<Encoder> make_utf8_encoder() { return std::make_unique<Utf8Encoder>(); }

std::unique_ptr<Encoder> make_utf16_encoder(std::endian order) {
  if (order == std::endian::big) return std::make_unique<Utf16Encoder<std::endian::big>>();
  return std::make_unique<Utf16Encoder<std::endian::little>>();
}

}  // namespace escpipe::charset
