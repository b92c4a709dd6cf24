#pragma once

#include <array>
#include <cstdint>

#include <escpipe/byte_set.hpp>

namespace escpipe::simd {

/// The ASCII part of a set as one shuffle table: bit h of entry l stands for the byte 16h + l.
struct AsciiTable {
  constexpr AsciiTable() = default;
  constexpr explicit AsciiTable(const ByteSet& set) {
    for (std::uint8_t byte = 0; byte < 0x80; ++byte) {
      if (set.contains(byte)) entries[byte % 16] |= 1U << (byte / 16);
    }
  }

  alignas(16) std::array<std::uint8_t, 16> entries{};
};

}  // namespace escpipe::simd
