// The charsets of https://encoding.spec.whatwg.org/, by label.
#pragma once

#include <string_view>

namespace escpipe::charset {

struct Charset {
  /// How it is read and written. The last three go through iconv.
  enum class Kind {
    utf8,
    utf16le,
    utf16be,
    shift_jis,
    euc_jp,
    user_defined,
    single_byte,
    multi_byte,
    iso_2022_jp,
  };

  std::string_view name;
  Kind kind;
  const char* iconv_name;
  /// Besides its name. Separated by spaces.
  std::string_view labels;

  bool is_utf8() const { return kind == Kind::utf8; }
  bool is_utf16() const { return kind == Kind::utf16le || kind == Kind::utf16be; }

  /// Between characters an ASCII byte is itself, and no byte below '0' is part of anything else.
  bool is_ascii_compatible() const { return !is_utf16() && kind != Kind::iso_2022_jp; }
};

/// Null for an unknown label, and for those that the standard forbids to decode, such as
/// ISO-2022-KR. Letter case and surrounding spaces do not matter.
const Charset* find_charset(std::string_view label);

/// The same, but throws `UsageError` with a suggestion.
const Charset& charset_for(std::string_view label);

const Charset& utf8();

/// Whose rules Shift_JIS and EUC-JP follow: the standard's, or those of code pages 932 and 51932.
enum class Dialect { whatwg, dotnet };

}  // namespace escpipe::charset
