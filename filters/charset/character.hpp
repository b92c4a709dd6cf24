#pragma once

#include "engine/core/utf8.hpp"

namespace escpipe::charset {

using escpipe::Character;
using escpipe::replacement_character;

inline constexpr char32_t max_code_point = 0x10FFFF;

/// The cause that strict filters give.
inline constexpr const char* invalid_sequence = "an invalid byte sequence for the charset";

constexpr bool is_surrogate(char32_t c) { return c >= 0xD800 && c <= 0xDFFF; }
constexpr bool is_high_surrogate(char32_t c) { return c >= 0xD800 && c <= 0xDBFF; }
constexpr bool is_low_surrogate(char32_t c) { return c >= 0xDC00 && c <= 0xDFFF; }
constexpr char32_t join_surrogates(char32_t high, char32_t low) {
  return 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00);
}

}  // namespace escpipe::charset
