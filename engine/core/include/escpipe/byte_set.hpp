#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include <escpipe/export.h>

namespace escpipe::inline ESCPIPE_ABI {

/// A set of byte values.
class ByteSet {
 public:
  constexpr ByteSet() = default;
  constexpr explicit ByteSet(std::string_view bytes) {
    for (const char byte : bytes) insert(static_cast<std::uint8_t>(byte));
  }

  /// The bytes from `first` to `last`, both included.
  static constexpr ByteSet range(std::uint8_t first, std::uint8_t last) {
    ByteSet set;
    for (unsigned byte = first; byte <= last; ++byte) set.insert(static_cast<std::uint8_t>(byte));
    return set;
  }

  constexpr void insert(std::uint8_t byte) { words_[byte / 64] |= std::uint64_t{1} << (byte % 64); }
  constexpr bool contains(std::uint8_t byte) const {
    return (words_[byte / 64] >> (byte % 64)) & 1;
  }
  constexpr bool empty() const { return (words_[0] | words_[1] | words_[2] | words_[3]) == 0; }

  friend constexpr ByteSet operator|(ByteSet a, const ByteSet& b) {
    for (unsigned i = 0; i < 4; ++i) a.words_[i] |= b.words_[i];
    return a;
  }
  friend constexpr ByteSet operator-(ByteSet a, const ByteSet& b) {
    for (unsigned i = 0; i < 4; ++i) a.words_[i] &= ~b.words_[i];
    return a;
  }
  friend constexpr bool operator==(const ByteSet&, const ByteSet&) = default;

 private:
  std::array<std::uint64_t, 4> words_{};
};

}  // namespace escpipe::inline ESCPIPE_ABI
