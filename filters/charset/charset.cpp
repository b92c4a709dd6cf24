#include "filters/charset/charset.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include <escpipe/pipeline.hpp>

#include "engine/core/ascii.hpp"
#include "engine/core/wording.hpp"

namespace escpipe::charset {
namespace {

using Kind = Charset::Kind;

// https://encoding.spec.whatwg.org/#names-and-labels
constexpr std::array<Charset, 39> table{{
    {"UTF-8", Kind::utf8, "unicode-1-1-utf-8 unicode11utf8 unicode20utf8 utf8 x-unicode20utf8"},
    {"IBM866", Kind::single_byte, "866 cp866 csibm866"},
    {"ISO-8859-2", Kind::single_byte,
     "csisolatin2 iso-ir-101 iso8859-2 iso88592 iso_8859-2 iso_8859-2:1987 l2 latin2"},
    {"ISO-8859-3", Kind::single_byte,
     "csisolatin3 iso-ir-109 iso8859-3 iso88593 iso_8859-3 iso_8859-3:1988 l3 latin3"},
    {"ISO-8859-4", Kind::single_byte,
     "csisolatin4 iso-ir-110 iso8859-4 iso88594 iso_8859-4 iso_8859-4:1988 l4 latin4"},
    {"ISO-8859-5", Kind::single_byte,
     "csisolatincyrillic cyrillic iso-ir-144 iso8859-5 iso88595 iso_8859-5 iso_8859-5:1988"},
    {"ISO-8859-6", Kind::single_byte,
     "arabic asmo-708 csiso88596e csiso88596i csisolatinarabic ecma-114 iso-8859-6-e iso-8859-6-i "
     "iso-ir-127 iso8859-6 iso88596 iso_8859-6 iso_8859-6:1987"},
    {"ISO-8859-7", Kind::single_byte,
     "csisolatingreek ecma-118 elot_928 greek greek8 iso-ir-126 iso8859-7 iso88597 iso_8859-7 "
     "iso_8859-7:1987 sun_eu_greek"},
    {"ISO-8859-8", Kind::single_byte,
     "csiso88598e csisolatinhebrew hebrew iso-8859-8-e iso-ir-138 iso8859-8 iso88598 iso_8859-8 "
     "iso_8859-8:1988 visual"},
    {"ISO-8859-8-I", Kind::single_byte, "csiso88598i logical"},
    {"ISO-8859-10", Kind::single_byte, "csisolatin6 iso-ir-157 iso8859-10 iso885910 l6 latin6"},
    {"ISO-8859-13", Kind::single_byte, "iso8859-13 iso885913"},
    {"ISO-8859-14", Kind::single_byte, "iso8859-14 iso885914"},
    {"ISO-8859-15", Kind::single_byte, "csisolatin9 iso8859-15 iso885915 iso_8859-15 l9"},
    {"ISO-8859-16", Kind::single_byte, ""},
    {"KOI8-R", Kind::single_byte, "cskoi8r koi koi8 koi8_r"},
    {"KOI8-U", Kind::single_byte, "koi8-ru"},
    {"macintosh", Kind::single_byte, "csmacintosh mac x-mac-roman"},
    {"windows-874", Kind::single_byte, "dos-874 iso-8859-11 iso8859-11 iso885911 tis-620"},
    {"windows-1250", Kind::single_byte, "cp1250 x-cp1250"},
    {"windows-1251", Kind::single_byte, "cp1251 x-cp1251"},
    {"windows-1252", Kind::single_byte,
     "ansi_x3.4-1968 ascii cp1252 cp819 csisolatin1 ibm819 iso-8859-1 iso-ir-100 iso8859-1 "
     "iso88591 iso_8859-1 iso_8859-1:1987 l1 latin1 us-ascii x-cp1252"},
    {"windows-1253", Kind::single_byte, "cp1253 x-cp1253"},
    {"windows-1254", Kind::single_byte,
     "cp1254 csisolatin5 iso-8859-9 iso-ir-148 iso8859-9 iso88599 iso_8859-9 iso_8859-9:1989 l5 "
     "latin5 x-cp1254"},
    {"windows-1255", Kind::single_byte, "cp1255 x-cp1255"},
    {"windows-1256", Kind::single_byte, "cp1256 x-cp1256"},
    {"windows-1257", Kind::single_byte, "cp1257 x-cp1257"},
    {"windows-1258", Kind::single_byte, "cp1258 x-cp1258"},
    {"x-mac-cyrillic", Kind::single_byte, "x-mac-ukrainian"},
    {"GBK", Kind::gbk,
     "chinese csgb2312 csiso58gb231280 gb2312 gb_2312 gb_2312-80 iso-ir-58 x-gbk"},
    {"gb18030", Kind::gb18030, ""},
    {"Big5", Kind::big5, "big5-hkscs cn-big5 csbig5 x-x-big5"},
    {"EUC-JP", Kind::euc_jp, "cseucpkdfmtjapanese x-euc-jp"},
    {"ISO-2022-JP", Kind::iso_2022_jp, "csiso2022jp"},
    {"Shift_JIS", Kind::shift_jis, "csshiftjis ms932 ms_kanji shift-jis sjis windows-31j x-sjis"},
    {"EUC-KR", Kind::euc_kr,
     "cseuckr csksc56011987 iso-ir-149 korean ks_c_5601-1987 ks_c_5601-1989 ksc5601 ksc_5601 "
     "windows-949"},
    {"UTF-16BE", Kind::utf16be, "unicodefffe"},
    {"UTF-16LE", Kind::utf16le, "csunicode iso-10646-ucs-2 ucs-2 unicode unicodefeff utf-16"},
    {"x-user-defined", Kind::user_defined, ""},
}};

/// The standard decodes these to a single U+FFFD, which would lose the text.
constexpr std::string_view forbidden_labels =
    "csiso2022kr hz-gb-2312 iso-2022-cn iso-2022-cn-ext iso-2022-kr replacement";

/// Windows' code pages, but for those whose number follows "windows-" in a label.
constexpr std::array<std::pair<std::string_view, std::string_view>, 27> code_pages{{
    {"65001", "UTF-8"},
    {"1200", "UTF-16LE"},
    {"1201", "UTF-16BE"},
    {"932", "Shift_JIS"},
    {"20932 51932", "EUC-JP"},
    {"50220 50221 50222", "ISO-2022-JP"},
    {"936 20936 51936", "GBK"},
    {"54936", "gb18030"},
    {"950", "Big5"},
    {"51949", "EUC-KR"},
    {"866", "IBM866"},
    {"20866", "KOI8-R"},
    {"21866", "KOI8-U"},
    {"10000", "macintosh"},
    {"10007", "x-mac-cyrillic"},
    {"20127 28591", "windows-1252"},
    {"28592", "ISO-8859-2"},
    {"28593", "ISO-8859-3"},
    {"28594", "ISO-8859-4"},
    {"28595", "ISO-8859-5"},
    {"708 28596", "ISO-8859-6"},
    {"28597", "ISO-8859-7"},
    {"28598", "ISO-8859-8"},
    {"38598", "ISO-8859-8-I"},
    {"28599", "windows-1254"},
    {"28603", "ISO-8859-13"},
    {"28605", "ISO-8859-15"},
}};

constexpr std::string_view take_word(std::string_view& words) {
  const std::string_view word = words.substr(0, words.find(' '));
  words.remove_prefix(std::min(word.size() + 1, words.size()));
  return word;
}

struct Label {
  std::string_view text;
  const Charset* charset = nullptr;
};

constexpr bool precedes(std::string_view first, std::string_view second) {
  if (first.size() != second.size()) return first.size() < second.size();
  const auto lower = [](char byte) { return ascii::to_lower(byte); };
  return std::ranges::lexicographical_compare(first, second, {}, lower, lower);
}

/// A page may name any number of charsets, so they are found by halving.
constexpr auto sorted_labels = [] {
  std::array<Label, 222> all{};
  std::size_t size = 0;
  for (const Charset& charset : table) {
    all.at(size++) = {charset.name, &charset};
    for (std::string_view rest = charset.labels; !rest.empty();) {
      all.at(size++) = {take_word(rest), &charset};
    }
  }
  std::ranges::sort(all, precedes, &Label::text);
  return all;
}();
static_assert(sorted_labels.front().charset, "the array has room to spare");

bool has_label(std::string_view labels, std::string_view label) {
  while (!labels.empty()) {
    if (ascii::equal_ignoring_case(take_word(labels), label)) return true;
  }
  return false;
}

std::string without_dashes(std::string_view text) {
  std::string squeezed = ascii::to_lower(text);
  std::erase_if(squeezed, [](char byte) { return byte == '-' || byte == '_'; });
  return squeezed;
}

const Charset* find_code_page(std::string_view number) {
  for (const std::string_view prefix : {"cp", "ms", "windows"}) {
    if (number.starts_with(prefix)) number.remove_prefix(prefix.size());
  }
  for (const auto& [numbers, name] : code_pages) {
    if (has_label(numbers, number)) return find_charset(name);
  }
  return find_charset(std::string("windows-").append(number));
}

}  // namespace

const Charset* find_charset(std::string_view label) {
  label = ascii::trim(label);
  const auto found = std::ranges::lower_bound(sorted_labels, label, precedes, &Label::text);
  return found == sorted_labels.end() || precedes(label, found->text) ? nullptr : found->charset;
}

const Charset& charset_for(std::string_view label) {
  if (const Charset* charset = find_charset(label)) return *charset;
  const std::string squeezed = without_dashes(ascii::trim(label));
  for (const Charset& charset : table) {
    if (squeezed == without_dashes(charset.name) ||
        has_label(without_dashes(charset.labels), squeezed)) {
      return charset;
    }
  }
  if (const Charset* charset = find_code_page(squeezed)) return *charset;
  if (has_label(without_dashes(forbidden_labels), squeezed)) {
    throw UsageError("the Encoding Standard has no decoder for the charset " + quote(label) +
                     "; convert the text with iconv first");
  }
  std::vector<std::string> known;
  for (const Charset& charset : table) {
    known.push_back(ascii::to_lower(charset.name));
    for (std::string_view labels = charset.labels; !labels.empty();) {
      known.emplace_back(take_word(labels));
    }
  }
  throw UsageError(unknown_word("charset", label, known));
}

const Charset& utf8() { return table.front(); }

std::span<const Charset> all_charsets() { return table; }

}  // namespace escpipe::charset
