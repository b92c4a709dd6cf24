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

  /// Gives an empty name up to 16 bytes of lower-case ASCII, low byte first and padded with zeros.
  constexpr void fill(std::uint64_t first, std::uint64_t second, std::size_t size) {
    words_[0] = first;
    words_[1] = second;
    size_ = static_cast<std::uint8_t>(size);
    key_ = first + second * weights[1];
  }

  constexpr void push_back(std::uint8_t byte) {
    // The parser respells NUL and invalid UTF-8, so such names can be equal with unequal bytes.
    if (size_ == capacity || byte == 0 || !ascii::is_ascii(byte)) {
      exact_ = false;
      key_ |= std::uint64_t{1} << 63;
      return;
    }
    const std::uint64_t lower = static_cast<std::uint8_t>(ascii::to_lower(static_cast<char>(byte)));
    const std::uint64_t in_word = lower << (size_ % 8 * 8);
    words_[size_ / 8] |= in_word;
    key_ += in_word * weights[size_ / 8];
    ++size_;
  }

  constexpr std::size_t size() const { return size_; }
  constexpr char operator[](std::size_t index) const {
    return static_cast<char>(words_[index / 8] >> (index % 8 * 8));
  }

  /// Whether `==` says of this name what the parser would.
  constexpr bool exact() const { return exact_; }

  /// A hash. Names of up to eight bytes never share one, and longer ones do only if made to.
  constexpr std::uint64_t key() const { return key_; }

  friend constexpr bool operator==(const Name&, const Name&) = default;

 private:
  /// Of each word in the key. Any large odd numbers would do.
  static constexpr std::array<std::uint64_t, capacity / 8> weights{
      1, 0x9E3779B97F4A7C15, 0xD1342543DE82EF95, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB};

  /// First, so that most comparisons end with it.
  std::uint64_t key_ = 0;
  std::array<std::uint64_t, capacity / 8> words_{};
  std::uint8_t size_ = 0;
  bool exact_ = true;
};

consteval Name operator""_name(const char* name, std::size_t size) {
  return Name(std::string_view(name, size));
}

}  // namespace escpipe::page
