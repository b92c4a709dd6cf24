// The bytes and characters of a URL, each with the stretch of input that spells it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "engine/core/ascii.hpp"
#include "engine/core/hex.hpp"
#include "filters/charset/coder.hpp"
#include "filters/url/escape_scanner.hpp"

namespace escpipe::url {

inline constexpr std::size_t escape_length = 3;

/// Written literally, these end a part of a URL, which may have a charset of its own. None of them
/// is the second byte of a character in any charset that is compatible with ASCII.
inline constexpr ByteSet part_delimiters("/?#&=;\r\n");

/// The byte that the three at `escape` stand for, or more than FF if they are no escape.
inline unsigned escaped_byte(const char* escape) {
  return static_cast<std::uint8_t>(escape[0] ^ '%') << 8 | hex_pair(escape[1], escape[2]);
}

struct SpelledByte {
  std::uint8_t value;
  std::size_t length;

  bool escaped() const { return length > 1; }
};

/// None if `text` is empty, or may go on to be an escape.
inline std::optional<SpelledByte> read_byte(std::string_view text, bool last) {
  if (text.empty()) return std::nullopt;
  if (text.size() >= escape_length) {
    const unsigned value = escaped_byte(text.data());
    if (value <= 0xFF) return SpelledByte{static_cast<std::uint8_t>(value), escape_length};
  } else if (!last && text[0] == '%' && (text.size() == 1 || ascii::is_hex_digit(text[1]))) {
    return std::nullopt;
  }
  return SpelledByte{static_cast<std::uint8_t>(text[0]), 1};
}

struct SpelledCharacter {
  enum class Form : std::uint8_t {
    /// Bytes of the reader's charset, escaped or not.
    bytes,
    /// Literal bytes that are known to be UTF-8.
    utf8,
    /// %uXXXX, or two for a surrogate pair.
    unicode_escape,
  };

  Character character{Character::incomplete};
  std::size_t length = 0;
  Form form = Form::bytes;
};

class CharacterReader {
 public:
  /// So many bytes of input always decide.
  static constexpr std::size_t longest = Character::max_length * escape_length;

  CharacterReader(const charset::Charset& charset, bool unicode, bool literals_are_utf8)
      : decoder_(charset),
        is_utf8_(charset.is_utf8()),
        unicode_(unicode),
        literals_are_utf8_(literals_are_utf8) {}

  /// The character that `text`, which is not empty, begins with.
  [[gnu::always_inline]] SpelledCharacter read(std::string_view text, bool last) {
    // Short cuts for the escapes of ASCII, and of Chinese, Japanese and Korean.
    if (is_utf8_ && text.size() >= 3 * escape_length) {
      const unsigned first = escaped_byte(text.data());
      if (first < 0x80) return {Character::of(first, 1), escape_length};
      const unsigned lead = first ^ 0xE0;
      const unsigned second = escaped_byte(&text[escape_length]) ^ 0x80;
      const unsigned third = escaped_byte(&text[2 * escape_length]) ^ 0x80;
      const char32_t c = lead << 12 | second << 6 | third;
      if ((lead << 2 | second | third) < 0x40 && c >= 0x800 && !charset::is_surrogate(c))
        return {Character::of(c, 3), 3 * escape_length};
    }
    if (unicode_ && text.starts_with("%u")) return read_unicode_escape(text, last);
    if (!passes_by_charset(text[0])) return read_bytes(text, last);
    const Character character = read_utf8(text, last);
    return {character, character.length, SpelledCharacter::Form::utf8};
  }

  void reset() { decoder_.reset(); }

 private:
  bool passes_by_charset(std::uint8_t literal) const {
    return literals_are_utf8_ && !ascii::is_ascii(literal);
  }

  /// The bytes are taken one at a time, so that none is waited for in vain.
  SpelledCharacter read_bytes(std::string_view text, bool last) {
    FixedString<Character::max_length> bytes;
    std::array<std::size_t, Character::max_length + 1> ends{};
    Character character{Character::incomplete};
    while (character.kind == Character::incomplete) {
      const std::string_view rest = text.substr(ends[bytes.size()]);
      const bool cut_off = rest.empty() ? last : passes_by_charset(rest[0]);
      if (!cut_off) {
        const std::optional<SpelledByte> byte = read_byte(rest, last);
        if (!byte) return {};
        bytes.push(byte->value);
        ends[bytes.size()] = ends[bytes.size() - 1] + byte->length;
      }
      character =
          is_utf8_ ? read_utf8(bytes.view(), cut_off) : decoder_.read(bytes.view(), cut_off);
    }
    return {character, ends[character.length]};
  }

  [[gnu::noinline]] SpelledCharacter read_unicode_escape(std::string_view text, bool last) {
    std::optional<Token> first;
    const auto take = [&](const Token& token) { first = first.value_or(token); };
    EscapeScanner scanner(/*plus=*/false, /*unicode=*/true);
    for (std::size_t at = 0; at < text.size() && !first; ++at) scanner.feed(text[at], at, take);
    if (!first && last) scanner.flush(take);
    if (!first) return {};
    if (first->kind == Token::stray) return read_bytes(text, last);
    return {first->kind == Token::character ? Character::of(first->value, 0) : Character::error(0),
            first->escape.size(), SpelledCharacter::Form::unicode_escape};
  }

  charset::Decoder decoder_;
  bool is_utf8_;
  bool unicode_;
  bool literals_are_utf8_;
};

}  // namespace escpipe::url
