// The Encoding Standard's indexes, as tools/dev/generators/charsets.py lays them out.
// A "code" is one byte, or a lead byte times 256 plus a trail byte. No table holds ASCII.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "filters/charset/paged_table.hpp"
#include "filters/charset/short_text.hpp"

namespace escpipe::charset {

using CodeTable = PagedTable<char16_t>;

struct CodeTables {
  /// From a code to its character. A charset that has pairs lists only those.
  CodeTable characters;
  /// From a character to the code that the standard's encoder writes.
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

extern const CodeTables shift_jis;
extern const CodeTables euc_jp;
/// By the two bytes that follow 8F in EUC-JP.
extern const CodeTable jis0212;
/// What ISO-2022-JP writes for each half-width katakana, from `first_half_width` on.
extern const std::u16string_view full_width_katakana;

/// The two-byte part of gb18030. `codes` lacks the euro sign, which GBK writes otherwise.
extern const CodeTables gbk;

/// The start of a run of four-byte sequences that stand for consecutive characters.
struct Gb18030Range {
  std::uint32_t pointer;
  char32_t code_point;
};
extern const std::array<Gb18030Range, 207> gb18030_ranges;

extern const CodeTables big5;
/// The pairs whose characters are too large for `big5.characters`, less U+20000.
extern const CodeTable big5_plane_2;

extern const CodeTables euc_kr;

struct SingleByte {
  std::string_view name;
  CodeTables tables;
};
extern const std::array<SingleByte, 29> single_byte;

}  // namespace tables
}  // namespace escpipe::charset
