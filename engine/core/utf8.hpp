// Reading one character of UTF-8, for messages and for the charset filters alike.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace escpipe {

inline constexpr char32_t replacement_character = 0xFFFD;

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

}  // namespace escpipe
