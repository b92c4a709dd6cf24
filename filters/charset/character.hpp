#pragma once

#include <cstddef>
#include <cstdint>

namespace escpipe::charset {

inline constexpr char32_t replacement_character = 0xFFFD;
inline constexpr char32_t max_code_point = 0x10FFFF;

/// The cause that strict filters give.
inline constexpr const char* invalid_sequence = "an invalid byte sequence for the charset";

constexpr bool is_surrogate(char32_t c) { return c >= 0xD800 && c <= 0xDFFF; }
constexpr bool is_high_surrogate(char32_t c) { return c >= 0xD800 && c <= 0xDBFF; }
constexpr bool is_low_surrogate(char32_t c) { return c >= 0xDC00 && c <= 0xDFFF; }
constexpr char32_t join_surrogates(char32_t high, char32_t low) {
  return 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00);
}

/// What some bytes begin with. Readers are plain functions of those bytes: to resume one after a
/// buffer's end is to ask it again with more.
struct Character {
  enum Kind : std::uint8_t {
    valid,
    invalid,
    /// More bytes are needed. Never the answer when the reader is told that none follow.
    incomplete,
    /// An ISO-2022-JP escape sequence, which stands for no text.
    shift,
  };

  /// The most bytes that a reader needs.
  static constexpr std::size_t max_length = 4;

  Kind kind;
  std::uint8_t length = 0;
  /// Four Big5 sequences stand for a letter and this mark.
  char16_t combining = 0;
  /// For an invalid sequence, what replaces it.
  char32_t code_point = 0;

  static constexpr Character of(char32_t code_point, std::size_t length) {
    return {valid, static_cast<std::uint8_t>(length), 0, code_point};
  }
  static constexpr Character error(std::size_t length) {
    return {invalid, static_cast<std::uint8_t>(length), 0, replacement_character};
  }
  /// For `length` bytes that stop short of a character.
  static constexpr Character cut_off(std::size_t length, bool last) {
    return last ? error(length) : Character{incomplete};
  }
};

}  // namespace escpipe::charset
