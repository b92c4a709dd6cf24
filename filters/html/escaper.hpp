#pragma once

#include <array>
#include <cstddef>

#include <escpipe/byte_set.hpp>

#include "engine/simd/ascii_table.hpp"
#include "filters/charset/short_text.hpp"
#include "filters/html/entities.hpp"

namespace escpipe::html {

struct EncodeRules {
  /// Which of & < > " ' are escaped.
  ByteSet markup;
  /// U+00A0 is "&nbsp;".
  bool no_break_space = false;
  /// `dotnet` is decimal, for U+00A0 to U+00FF and above U+FFFF alone.
  enum class NonAscii { literal, decimal, hex, named, dotnet } non_ascii = NonAscii::literal;
};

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

  /// The bytes that may not be their own replacement.
  const ByteSet& triggers() const { return triggers_; }
  const simd::AsciiTable& ascii_triggers() const { return ascii_triggers_; }

 private:
  EncodeRules rules_;
  ByteSet triggers_;
  simd::AsciiTable ascii_triggers_;
  std::array<ShortText, 256> replacements_;
};

}  // namespace escpipe::html
