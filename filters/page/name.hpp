#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "engine/core/ascii.hpp"

namespace escpipe::page {

/// The name of an element or attribute, in lower case. Only the start of a long one is kept.
class Name {
 public:
  static constexpr std::size_t capacity = 40;

  constexpr Name() = default;
  constexpr explicit Name(std::string_view name) {
    for (const char byte : name) push_back(static_cast<std::uint8_t>(byte));
  }
  /// From up to 16 bytes of lower-case ASCII, low byte first and padded with zeros.
  constexpr Name(std::uint64_t first, std::uint64_t second, std::size_t size)
      : words_{first, second}, size_(static_cast<std::uint8_t>(size)) {}

  constexpr void push_back(std::uint8_t byte) {
    // The parser respells NUL and invalid UTF-8, so such names can be equal with unequal bytes.
    if (size_ == capacity || byte == 0 || !ascii::is_ascii(byte)) {
      exact_ = false;
      return;
    }
    const auto lower = static_cast<std::uint64_t>(ascii::to_lower(static_cast<char>(byte)));
    words_[size_ / 8] |= lower << (size_ % 8 * 8);
    ++size_;
  }

  constexpr std::size_t size() const { return size_; }
  constexpr char operator[](std::size_t index) const {
    return static_cast<char>(words_[index / 8] >> (index % 8 * 8));
  }

  /// Whether `==` says of this name what the parser would.
  constexpr bool exact() const { return exact_; }

  /// A hash. Names of up to eight bytes never share one, and longer ones do only if made to.
  constexpr std::uint64_t key() const {
    std::uint64_t key = exact_ ? 0 : 1;
    for (std::size_t i = words_.size(); i-- > 0;) key = key * 0x9E3779B97F4A7C15 + words_[i];
    return key;
  }

  friend constexpr bool operator==(const Name&, const Name&) = default;

 private:
  std::array<std::uint64_t, capacity / 8> words_{};
  std::uint8_t size_ = 0;
  bool exact_ = true;
};

}  // namespace escpipe::page
