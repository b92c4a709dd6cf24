// ASCII classes and case, which unlike <cctype> do not depend on the locale.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include <escpipe/byte_set.hpp>

namespace escpipe::ascii {

inline constexpr ByteSet all = ByteSet::range(0x00, 0x7F);
inline constexpr ByteSet non_ascii = ByteSet::range(0x80, 0xFF);
inline constexpr ByteSet alphanumerics =
    ByteSet::range('0', '9') | ByteSet::range('A', 'Z') | ByteSet::range('a', 'z');

constexpr bool is_ascii(std::uint8_t byte) { return byte < 0x80; }
constexpr bool is_digit(std::uint8_t byte) { return byte >= '0' && byte <= '9'; }
constexpr bool is_letter(std::uint8_t byte) { return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z'; }
constexpr bool is_alphanumeric(std::uint8_t byte) { return alphanumerics.contains(byte); }
constexpr bool is_hex_digit(std::uint8_t byte) {
  return is_digit(byte) || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'f');
}

/// The value of a decimal or hex digit.
constexpr unsigned digit_value(std::uint8_t digit) { return (digit & 0xF) + 9 * (digit >> 6); }

constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c | 0x20) : c; }

inline std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = to_lower(c);
  return lower;
}

constexpr bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, [](char x, char y) { return to_lower(x) == to_lower(y); });
}

constexpr std::string_view trim(std::string_view text) {
  constexpr std::string_view spaces = " \t\n\f\r";
  const std::size_t first = text.find_first_not_of(spaces);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(spaces) + 1 - first);
}

}  // namespace escpipe::ascii
