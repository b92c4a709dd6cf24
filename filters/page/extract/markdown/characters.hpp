// What a character is to CommonMark's rules for emphasis (section 6.2).
#pragma once

#include <cstdint>
#include <string_view>

#include <escpipe/byte_set.hpp>

#include "engine/core/ascii.hpp"

namespace escpipe::page::markdown {

inline constexpr ByteSet ascii_punctuation = ByteSet::range('!', '~') - ascii::alphanumerics;

/// The classes that some renderer may put a character in. They differ: a symbol is punctuation
/// only since CommonMark 0.31.
using Classes = std::uint8_t;
namespace may_be {
enum : Classes { space = 1, punctuation = 2, letter = 4, anything = 7 };
}

/// No text at all counts as space.
Classes classes_of_first(std::string_view text);
Classes classes_of_last(std::string_view text);

/// Without the white space at its ends, U+00A0 and the like included.
std::string_view trim_unicode_space(std::string_view text);

}  // namespace escpipe::page::markdown
