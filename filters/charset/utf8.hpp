#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "filters/charset/character.hpp"
#include "filters/charset/short_text.hpp"

namespace escpipe::charset {

constexpr ShortText to_utf8(char32_t c) {
  const auto six = [c](int from, int to) { return std::uint64_t{(c >> from) & 0x3F} << to; };
  if (c < 0x80) return ShortText::of_word(c, 1);
  if (c < 0x800) return ShortText::of_word(0x80C0 | c >> 6 | six(0, 8), 2);
  if (c < 0x10000) return ShortText::of_word(0x8080E0 | c >> 12 | six(6, 8) | six(0, 16), 3);
  return ShortText::of_word(0x808080F0 | c >> 18 | six(12, 8) | six(6, 16) | six(0, 24), 4);
}

/// https://encoding.spec.whatwg.org/#utf-8-decoder. `bytes` is not empty.
constexpr Character read_utf8(std::string_view bytes, bool last) {
  const auto lead = static_cast<std::uint8_t>(bytes[0]);
  if (lead < 0x80) return Character::of(lead, 1);
  if (lead < 0xC2 || lead > 0xF4) return Character::error(1);

  const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  // The second byte's range rules out overlong forms, surrogates and values past 10FFFF.
  unsigned lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  unsigned highest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
  char32_t code_point = lead & (0x7F >> length);
  for (std::size_t i = 1; i < length; ++i, lowest = 0x80, highest = 0xBF) {
    if (i == bytes.size()) return Character::cut_off(i, last);
    const auto byte = static_cast<std::uint8_t>(bytes[i]);
    if (byte < lowest || byte > highest) return Character::error(i);
    code_point = code_point << 6 | (byte & 0x3F);
  }
  return Character::of(code_point, length);
}

/// Validates UTF-8 a vector at a time.
class Utf8Validator {
 public:
  Utf8Validator();

  /// The size of the longest prefix made of whole, valid characters.
  std::size_t valid_prefix(std::string_view bytes) const;
  bool is_valid(std::string_view bytes) const { return valid_prefix(bytes) == bytes.size(); }

 private:
  using Kernel = std::size_t (*)(std::string_view);
  Kernel kernel_;
};

}  // namespace escpipe::charset
