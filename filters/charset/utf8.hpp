#pragma once

#include <cstdint>

#include "engine/simd/utf8_validator.hpp"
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

using escpipe::read_utf8;
using simd::Utf8Validator;

}  // namespace escpipe::charset
