#include "filters/page/extract/markdown/characters.hpp"

#include <algorithm>
#include <cstddef>

#include "engine/core/utf8.hpp"

namespace escpipe::page::markdown {
namespace {

// The first and last character of each range. Only the spaces are complete: a character that is
// not listed may be a letter or punctuation, which at worst costs an HTML tag or a backslash.
constexpr std::u32string_view space_ranges =
    U"\xA0\xA0\x1680\x1680\x2000\x200A\x202F\x202F\x205F\x205F\x3000\x3000";
constexpr std::u32string_view punctuation_ranges =
    U"¡¡««··»»¿¿\x60C\x60D\x61F\x61F\x964\x965\x2010\x2027\x2030\x2043\x3001\x3003\x3008\x3011"
    U"\x3014\x301F\x30FB\x30FB\xFF01\xFF03\xFF05\xFF0A\xFF0C\xFF0F\xFF1A\xFF1B\xFF1F\xFF20"
    U"\xFF3B\xFF3D\xFF61\xFF65";
constexpr std::u32string_view letter_ranges =
    U"ÀÖØöø\x2C1\x300\x373\x388\x3F5\x400\x481\x48A\x556\x560\x588\x5D0\x5F2\x620\x669\x66E\x6D3"
    U"\x900\x963\xE01\xE3A\xE40\xE4E\x1E00\x1FBC\x3005\x3007\x3041\x309A\x30A1\x30FA\x30FC\x30FF"
    U"\x3400\x4DBF\x4E00\x9FFF\xAC00\xD7A3\xFF10\xFF19\xFF21\xFF3A\xFF41\xFF5A\xFF66\xFFDC";

bool is_in_ranges(std::u32string_view ranges, char32_t code_point) {
  const auto found = std::ranges::lower_bound(ranges, code_point);
  return found != ranges.end() && (*found == code_point || (found - ranges.begin()) % 2 == 1);
}

Classes classes_of(const Character& character) {
  const char32_t code_point = character.code_point;
  if (character.kind != Character::valid || code_point == '\v') return may_be::anything;
  if (code_point < 0x80) {
    if (code_point == ' ' || code_point == '\n') return may_be::space;
    const bool is_punctuation = ascii_punctuation.contains(static_cast<std::uint8_t>(code_point));
    return is_punctuation ? may_be::punctuation : may_be::letter;
  }
  if (is_in_ranges(letter_ranges, code_point)) return may_be::letter;
  if (is_in_ranges(punctuation_ranges, code_point)) return may_be::punctuation;
  if (is_in_ranges(space_ranges, code_point)) return may_be::space;
  return may_be::letter | may_be::punctuation;
}

Character last_character(std::string_view text) {
  const std::size_t most = std::min(text.size(), Character::max_length);
  std::size_t length = 1;
  while (length < most && (text[text.size() - length] & 0xC0) == 0x80) ++length;
  const Character last = read_utf8(text.substr(text.size() - length), true);
  return last.length == length ? last : Character::error(1);
}

bool is_graphic_ascii(std::uint8_t byte) { return byte > ' ' && ascii::is_ascii(byte); }

}  // namespace

Classes classes_of_first(std::string_view text) {
  return text.empty() ? Classes{may_be::space} : classes_of(read_utf8(text, true));
}

Classes classes_of_last(std::string_view text) {
  return text.empty() ? Classes{may_be::space} : classes_of(last_character(text));
}

std::string_view trim_unicode_space(std::string_view text) {
  while (!text.empty() && !is_graphic_ascii(text.front())) {
    const Character first = read_utf8(text, true);
    if (classes_of(first) != may_be::space) break;
    text.remove_prefix(first.length);
  }
  while (!text.empty() && !is_graphic_ascii(text.back())) {
    const Character last = last_character(text);
    if (classes_of(last) != may_be::space) break;
    text.remove_suffix(last.length);
  }
  return text;
}

}  // namespace escpipe::page::markdown
