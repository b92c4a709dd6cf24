#pragma once

#include <cstddef>
#include <string_view>

namespace escpipe::url {

/// The non-ASCII controls, spaces and bidirectional marks, which `readable` leaves encoded.
/// The joiners U+200C and U+200D are not among them: Persian and emoji are spelled with those.
constexpr bool is_invisible(char32_t c) {
  return (c >= 0x80 && c <= 0xA0) || c == 0x061C || c == 0x1680 || c == 0x180E ||
         (c >= 0x2000 && c <= 0x200B) || c == 0x200E || c == 0x200F ||
         (c >= 0x2028 && c <= 0x202F) || c == 0x205F || (c >= 0x2066 && c <= 0x2069) ||
         c == 0x3000 || c == 0xFEFF;
}

/// Where the first of them is in valid UTF-8, or else its size. Reads up to 34 bytes past the end.
using InvisibleFinder = std::size_t (*)(std::string_view);

/// Null where there are no kernels.
InvisibleFinder choose_invisible_finder();

}  // namespace escpipe::url
