// The Encoding Standard's indexes, as tools/dev/generators/charsets.py lays them out.
// A "code" is one byte, or a lead byte times 256 plus a trail byte.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "filters/charset/paged_table.hpp"
#include "filters/charset/short_text.hpp"
#include "filters/charset/utf8.hpp"

namespace escpipe::charset {

using CodeTable = PagedTable<char16_t>;

/// The character of each pair whose lead is not ASCII, or zero. It is not paged, so that vectors
/// can work out where a pair is.
struct PairTable {
  /// A row has a cell for each trail byte above this, and first a blank one for all the others.
  static constexpr std::uint32_t no_trail = 0x3F;
  static constexpr std::uint32_t row_size = 0x100 - no_trail;

  const char16_t* cells;

  constexpr char16_t operator[](std::uint32_t pair) const {
    return cells[(pair >> 8 & 0x7F) * row_size + std::max(pair & 0xFF, no_trail) - no_trail];
  }
};

/// The character of each byte of a single-byte charset.
struct ByteTable {
  /// In `utf8`, for a byte that has none.
  static constexpr std::uint32_t invalid = 0x80000000;

  /// From byte 80 on; zero for none.
  std::array<char16_t, 0x80> upper_half{};
  /// The character's UTF-8, and in the top byte its size.
  std::array<std::uint32_t, 0x100> utf8{};

  constexpr explicit ByteTable(const char16_t* characters) {
    std::copy_n(characters, upper_half.size(), upper_half.begin());
    for (std::uint32_t byte = 0; byte < utf8.size(); ++byte) {
      const ShortText text = to_utf8(byte < 0x80 ? byte : upper_half[byte - 0x80]);
      utf8[byte] = text[0] | text[1] << 8 | text[2] << 16 | text.size() << 24;
      if (byte != 0 && text[0] == 0) utf8[byte] = invalid;
    }
  }
};

struct DoubleByteTables {
  PairTable characters;
  /// From a character to the code that the standard's encoder writes.
  CodeTable codes;
};

struct SingleByteTables {
  std::string_view name;
  /// Apart from these pointers, so that loading the library need not touch it.
  const ByteTable& characters;
  CodeTable codes;
};

/// The code of the two bytes at `bytes`.
inline std::uint32_t pair_at(const char* bytes) {
  return static_cast<std::uint8_t>(bytes[0]) << 8 | static_cast<std::uint8_t>(bytes[1]);
}

/// Empty for zero, which stands for no code.
constexpr ShortText bytes_of(std::uint32_t code) {
  if (code > 0xFF) return ShortText::of_word(code >> 8 | (code & 0xFF) << 8, 2);
  return ShortText::of_word(code, code != 0 ? 1 : 0);
}

inline constexpr char32_t first_half_width = 0xFF61;
constexpr bool is_half_width(char32_t c) { return c >= first_half_width && c <= 0xFF9F; }

namespace tables {

extern const DoubleByteTables shift_jis;
extern const DoubleByteTables euc_jp;
/// By the two bytes that follow 8F in EUC-JP.
extern const CodeTable jis0212;
/// What ISO-2022-JP writes for each half-width katakana, from `first_half_width` on.
extern const std::u16string_view full_width_katakana;

/// The two-byte part of gb18030. `codes` lacks the euro sign, which GBK writes otherwise.
extern const DoubleByteTables gbk;

/// The start of a run of four-byte sequences that stand for consecutive characters.
struct Gb18030Range {
  std::uint32_t pointer;
  char32_t code_point;
};
extern const std::array<Gb18030Range, 207> gb18030_ranges;

extern const DoubleByteTables big5;
/// The pairs whose characters are too large for `big5.characters`, less U+20000.
extern const CodeTable big5_plane_2;

extern const DoubleByteTables euc_kr;

extern const std::array<SingleByteTables, 29> single_byte;

}  // namespace tables
}  // namespace escpipe::charset
