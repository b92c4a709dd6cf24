#include "filters/html/escaper.hpp"

#include "engine/core/ascii.hpp"

namespace escpipe::html {
namespace {

using NonAscii = EncodeRules::NonAscii;

/// The first bytes of the non-ASCII characters that may be escaped.
ByteSet leads_for(const EncodeRules& rules) {
  switch (rules.non_ascii) {
    case NonAscii::literal: return ByteSet(rules.no_break_space ? "\xC2" : "");
    case NonAscii::dotnet: return ByteSet("\xC2\xC3\xF0\xF1\xF2\xF3\xF4");
    default: return ascii::non_ascii;
  }
}

}  // namespace

Escaper::Escaper(const EncodeRules& rules)
    : rules_(rules), triggers_(rules.markup | leads_for(rules)), ascii_triggers_(rules.markup) {
  for (unsigned byte = 0; byte < replacements_.size(); ++byte) {
    if (rules.markup.contains(byte)) replacements_[byte] = ShortText::of(reference_for(byte));
    if (!triggers_.contains(byte)) replacements_[byte] = ShortText::of_word(byte, 1);
  }
}

}  // namespace escpipe::html
