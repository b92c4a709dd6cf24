// Hex digits by table, since a branch on digit or letter cannot be predicted.
#pragma once

#include <array>
#include <cstdint>

#include "engine/core/ascii.hpp"

namespace escpipe {

/// The value of a hex digit, or more than FF for any other byte.
inline unsigned hex_value(std::uint8_t digit) {
  static constexpr auto values = [] {
    std::array<std::uint16_t, 256> table{};
    for (unsigned byte = 0; byte < table.size(); ++byte)
      table[byte] = ascii::is_hex_digit(byte) ? ascii::digit_value(byte) : 0x100;
    return table;
  }();
  return values[digit];
}

/// The byte that two hex digits spell, or more than FF if either is none.
inline unsigned hex_pair(std::uint8_t high, std::uint8_t low) {
  return hex_value(high) << 4 | hex_value(low);
}

}  // namespace escpipe
