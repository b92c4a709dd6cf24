// The charsets of https://encoding.spec.whatwg.org/, by label.
#pragma once

#include <span>
#include <string_view>

namespace escpipe::charset {

struct Charset {
  /// How it is read and written.
  enum class Kind {
    utf8,
    utf16le,
    utf16be,
    shift_jis,
    euc_jp,
    iso_2022_jp,
    gbk,
    gb18030,
    big5,
    euc_kr,
    single_byte,
    user_defined,
  };

  std::string_view name;
  Kind kind;
  /// Besides its name. Separated by spaces.
  std::string_view labels;

  bool is_utf8() const { return kind == Kind::utf8; }
  bool is_utf16() const { return kind == Kind::utf16le || kind == Kind::utf16be; }
  bool is_single_byte() const { return kind == Kind::single_byte || kind == Kind::user_defined; }
  /// What a byte means depends on the escape sequences before it.
  bool has_state() const { return kind == Kind::iso_2022_jp; }

  /// Between characters an ASCII byte is itself, and no byte below '0' is part of anything else.
  bool is_ascii_compatible() const { return !is_utf16() && !has_state(); }
};

/// Null for an unknown label, and for those that the standard forbids to decode, such as
/// ISO-2022-KR. Letter case and surrounding spaces do not matter.
const Charset* find_charset(std::string_view label);

/// For a label that a user gives, which may also be a Windows code page ("932", "cp932"), and have
/// '_' or nothing for '-'. Throws `UsageError` with a suggestion.
const Charset& charset_for(std::string_view label);

const Charset& utf8();

std::span<const Charset> all_charsets();

/// Whose rules the Japanese charsets follow.
enum class Dialect {
  whatwg,
  /// The standard's, but the wave dash and five more characters are written as their twins are.
  jis_variants,
  /// Those of .NET's code pages 932 and 51932, for Shift_JIS and EUC-JP.
  dotnet,
};

/// For the filters that offer that dialect as an option.
inline constexpr std::string_view jis_variants_help =
    "in a Japanese charset, write U+301C (wave dash) and five more as their Windows twins";

}  // namespace escpipe::charset
