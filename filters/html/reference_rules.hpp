// What the machine and the kernels agree on about character references.
#pragma once

#include <cstdint>
#include <string_view>

#include <escpipe/byte_set.hpp>

#include "engine/core/ascii.hpp"
#include "filters/charset/utf8.hpp"

namespace escpipe::html {

struct ReferenceRules {
  /// The rule for attribute values, not for text.
  bool attribute = false;
  /// A name counts only with its ';'.
  bool semicolon = false;
  /// Parse errors are errors.
  bool strict = false;
  /// Only for kernels: leave all but the classic names to the machine.
  bool classic_names = false;
  /// References to these ASCII characters stay as they are.
  ByteSet keep;
  /// So does one to U+FEFF, which at the start of a page would be taken for a byte order mark.
  bool keep_bom = false;
  /// So do those to U+FFFE and U+FFFF.
  bool keep_noncharacters = false;
  /// The reference of a high surrogate and that of a low one right after it are one character.
  bool surrogates = false;

  bool keeps(ShortText text) const {
    if (keep_bom && text.view() == "\xEF\xBB\xBF") return true;
    if (keep_noncharacters && text[0] == 0xEF && text[1] == 0xBF && text[2] >= 0xBE) return true;
    // Only "&fjlig;" has an ASCII character after its first.
    return keep.contains(text[0]) || (text[1] == 'j' && keep.contains('j'));
  }

  /// Whether a name without ';' is no reference at all, given the byte after it.
  bool shields_bare_name(std::uint8_t next) const {
    return attribute && (next == '=' || ascii::is_alphanumeric(next));
  }
};

/// https://html.spec.whatwg.org/multipage/parsing.html#numeric-character-reference-end-state
constexpr char32_t character_for(std::uint32_t number) {
  constexpr std::u16string_view windows_1252 = u"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ";
  static_assert(windows_1252.size() == 32);
  if (number >= 0x80 && number <= 0x9F) return windows_1252[number - 0x80];
  const bool usable =
      number != 0 && number <= charset::max_code_point && !charset::is_surrogate(number);
  return usable ? number : charset::replacement_character;
}

/// The parse error that the same state finds in a number, or null.
constexpr const char* fault_in(std::uint32_t number) {
  if (number == 0) return "a reference to the null character";
  if (number > charset::max_code_point) return "a reference to a number above 10FFFF";
  if (charset::is_surrogate(number)) return "a reference to a surrogate";
  if ((number >= 0xFDD0 && number <= 0xFDEF) || (number & 0xFFFE) == 0xFFFE) {
    return "a reference to a noncharacter";
  }
  const bool control = number < 0x20 || (number >= 0x7F && number <= 0x9F);
  if (control && number != '\t' && number != '\n' && number != '\f') {
    return "a reference to a control character";
  }
  return nullptr;
}

/// Appends a digit. Saturates, so any number of digits takes no memory.
constexpr std::uint32_t with_digit(std::uint32_t number, std::uint32_t base, std::uint8_t digit) {
  return std::min<std::uint32_t>(number * base + ascii::digit_value(digit),
                                 charset::max_code_point + 1);
}

constexpr bool is_digit_in(std::uint32_t base, std::uint8_t byte) {
  return base == 16 ? ascii::is_hex_digit(byte) : ascii::is_digit(byte);
}

}  // namespace escpipe::html
