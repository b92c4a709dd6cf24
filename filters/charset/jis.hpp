// The indexes behind Shift_JIS and EUC-JP. https://encoding.spec.whatwg.org/#indexes
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace escpipe::charset::jis {

inline constexpr unsigned row_size = 94;

/// By pointer; U+FFFD where there is no character.
extern const std::u16string_view jis0208;
extern const std::u16string_view jis0212;

/// The pointers that Shift_JIS gives to U+E000 onward.
inline constexpr unsigned first_private_pointer = 8836;
inline constexpr unsigned private_pointers = 1880;

inline constexpr char32_t first_half_width = 0xFF61;
constexpr bool is_half_width(char32_t c) { return c >= first_half_width && c <= 0xFF9F; }

/// The first pointer of a character in jis0208.
std::optional<unsigned> pointer_of(char32_t code_point);

/// The same without pointers 8272 to 8835, whose characters Shift_JIS writes from IBM's rows.
std::optional<unsigned> shift_jis_pointer_of(char32_t code_point);

}  // namespace escpipe::charset::jis
