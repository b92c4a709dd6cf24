#include "filters/html/escaper.hpp"

#include <algorithm>
#include <string_view>

#include "engine/core/ascii.hpp"
#include "filters/html/reference_rules.hpp"

namespace escpipe::html {
namespace {

using NonAscii = EncodeRules::NonAscii;

constexpr std::string_view reference_for(std::uint8_t markup) {
  switch (markup) {
    case '&': return "&amp;";
    case '<': return "&lt;";
    case '>': return "&gt;";
    case '"': return "&quot;";
    default: return "&#39;";
  }
}

/// The first bytes of the non-ASCII characters that may be escaped.
ByteSet leads_for(const EncodeRules& rules) {
  switch (rules.non_ascii) {
    case NonAscii::literal: return ByteSet(rules.no_break_space ? "\xC2" : "");
    case NonAscii::dotnet: return ByteSet("\xC2\xC3\xF0\xF1\xF2\xF3\xF4");
    default: return ascii::non_ascii;
  }
}

char* write(std::string_view text, char* out) { return std::ranges::copy(text, out).out; }

char* write_number(char32_t number, std::uint32_t base, char* out) {
  return write(";", digits_of(number, base).store(write(base == 16 ? "&#x" : "&#", out)));
}

}  // namespace

Escaper::Escaper(const EncodeRules& rules)
    : rules_(rules), triggers_(rules.markup | leads_for(rules)), ascii_triggers_(rules.markup) {
  for (unsigned byte = 0; byte < replacements_.size(); ++byte) {
    if (rules.markup.contains(byte)) replacements_[byte] = ShortText::of(reference_for(byte));
    if (!triggers_.contains(byte)) replacements_[byte] = ShortText::of_word(byte, 1);
  }
}

char* Escaper::write_reference(char32_t c, char* out) const {
  if (c == 0xA0 && rules_.no_break_space) return write("&nbsp;", out);
  if (rules_.non_ascii == NonAscii::literal) return out;
  if (rules_.non_ascii == NonAscii::dotnet) {
    return (c >= 0xA0 && c <= 0xFF) || c > 0xFFFF ? write_number(c, 10, out) : out;
  }
  // A reference to most C1 controls reads as a character of windows-1252.
  if (character_for(c) != c) return out;
  if (const Entity* entity = rules_.non_ascii == NonAscii::named ? entity_for(c) : nullptr) {
    return write(entity->name(), write("&", out));
  }
  return write_number(c, rules_.non_ascii == NonAscii::decimal ? 10 : 16, out);
}

}  // namespace escpipe::html
