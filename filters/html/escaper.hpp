#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include <escpipe/byte_set.hpp>

#include "engine/core/ascii.hpp"
#include "engine/simd/ascii_table.hpp"
#include "filters/charset/short_text.hpp"
#include "filters/html/entities.hpp"
#include "filters/html/reference_rules.hpp"

namespace escpipe::html {

struct EncodeRules {
  /// Which of & < > " ' are escaped.
  ByteSet markup;
  /// U+00A0 is "&nbsp;".
  bool no_break_space = false;
  /// `dotnet` is decimal, for U+00A0 to U+00FF and above U+FFFF alone.
  enum class NonAscii { literal, decimal, hex, named, dotnet } non_ascii = NonAscii::literal;
};

constexpr std::string_view reference_for(std::uint8_t markup) {
  switch (markup) {
    case '&': return "&amp;";
    case '<': return "&lt;";
    case '>': return "&gt;";
    case '"': return "&quot;";
    default: return "&#39;";
  }
}

/// How html-encode spells each character, for its machine and its kernel alike.
class Escaper {
 public:
  static constexpr std::size_t longest_reference = longest_name + 1;

  explicit Escaper(const EncodeRules& rules);

  /// What a byte becomes. Empty if that depends on the character that it begins.
  ShortText replacement(std::uint8_t byte) const { return replacements_[byte]; }

  /// Writes the reference for a non-ASCII character and returns its end; `out` if it stays literal.
  /// Needs room for `longest_reference` bytes.
  char* write_reference(char32_t code_point, char* out) const;

  /// Whether that is written for nearly every non-ASCII character, and not just for a few.
  bool escapes_all_scripts() const { return (ascii::non_ascii - triggers_).empty(); }

  /// The bytes that may not be their own replacement.
  const ByteSet& triggers() const { return triggers_; }
  const simd::AsciiTable& ascii_triggers() const { return ascii_triggers_; }

 private:
  static char* write(std::string_view text, char* out) { return out + text.copy(out, text.size()); }

  template <std::uint32_t Base>
  [[gnu::always_inline]] static char* write_number(char32_t number, char* out) {
    constexpr std::uint32_t square = Base * Base;
    if (number < (Base == 16 ? 0x1000 : 10000) || number > 0xFFFF) {
      return write(";", digits_of(number, Base).store(write(Base == 16 ? "&#x" : "&#", out)));
    }
    // Every character of Chinese, Japanese and Korean takes eight bytes, which are one store.
    const std::uint64_t third = Base == 16 ? 'x' : '0' + number / (square * square);
    const std::uint64_t upper = digit_pairs<Base>[number / square % square];
    const std::uint64_t lower = digit_pairs<Base>[number % square];
    const std::uint64_t word = load_word("&#\0\0\0\0\0;") | third << 16 | upper << 24 | lower << 40;
    std::memcpy(out, &word, sizeof word);
    return out + sizeof word;
  }

  EncodeRules rules_;
  ByteSet triggers_;
  simd::AsciiTable ascii_triggers_;
  std::array<ShortText, 256> replacements_;
};

[[gnu::always_inline]] inline char* Escaper::write_reference(char32_t c, char* out) const {
  using enum EncodeRules::NonAscii;
  if (c <= 0xA0) {
    if (c == 0xA0 && rules_.no_break_space) return write("&nbsp;", out);
    // A reference to most C1 controls reads as a character of windows-1252.
    if (character_for(c) != c) return out;
  }
  if (rules_.non_ascii == hex) return write_number<16>(c, out);
  if (rules_.non_ascii == named) {
    const Entity* const entity = entity_for(c);
    return entity ? write(entity->name(), write("&", out)) : write_number<16>(c, out);
  }
  const bool by_dotnet = rules_.non_ascii == dotnet && ((c >= 0xA0 && c <= 0xFF) || c > 0xFFFF);
  return by_dotnet || rules_.non_ascii == decimal ? write_number<10>(c, out) : out;
}

}  // namespace escpipe::html
