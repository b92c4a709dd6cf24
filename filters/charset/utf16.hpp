#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "filters/charset/character.hpp"
#include "filters/charset/short_text.hpp"

namespace escpipe::charset {

/// https://encoding.spec.whatwg.org/#shared-utf-16-decoder
template <std::endian Order>
struct Utf16 {
  Character operator()(std::string_view bytes, bool last) const {
    if (bytes.size() < 2) return Character::cut_off(1, last);
    const char32_t unit = unit_at(bytes, 0);
    if (!is_surrogate(unit)) return Character::of(unit, 2);
    if (is_low_surrogate(unit)) return Character::error(2);
    if (bytes.size() < 4) return Character::cut_off(bytes.size(), last);
    const char32_t low = unit_at(bytes, 2);
    return is_low_surrogate(low) ? Character::of(join_surrogates(unit, low), 4)
                                 : Character::error(2);
  }

  static ShortText write(char32_t c) {
    if (c < 0x10000) return ShortText::of_word(in_order(c), 2);
    return ShortText::of_word(in_order(0xD7C0 + (c >> 10)) | in_order(0xDC00 + (c & 0x3FF)) << 16,
                              4);
  }

 private:
  static std::uint32_t in_order(std::uint32_t unit) {
    return Order == std::endian::little ? unit : (unit & 0xFF) << 8 | unit >> 8;
  }
  static char32_t unit_at(std::string_view bytes, std::size_t at) {
    return in_order(static_cast<std::uint8_t>(bytes[at]) | static_cast<std::uint8_t>(bytes[at + 1])
                                                               << 8);
  }
};

}  // namespace escpipe::charset
