#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace escpipe {

static_assert(std::endian::native == std::endian::little, "words are assembled low byte first");

inline std::uint64_t load_word(const char* from) {
  std::uint64_t word = 0;
  std::memcpy(&word, from, sizeof word);
  return word;
}

/// Up to seven bytes that travel in a register and are written with one store.
class ShortText {
 public:
  static constexpr std::size_t capacity = 7;

  constexpr ShortText() = default;

  static constexpr ShortText of(std::string_view text) {
    std::uint64_t word = 0;
    for (std::size_t i = text.size(); i-- > 0;)
      word = word << 8 | static_cast<std::uint8_t>(text[i]);
    return of_word(word, text.size());
  }

  /// The low `size` bytes of `word`, low byte first.
  static constexpr ShortText of_word(std::uint64_t word, std::uint64_t size) {
    ShortText text;
    text.word_ = word | size << 56;
    return text;
  }

  constexpr std::size_t size() const { return word_ >> 56; }
  constexpr bool empty() const { return size() == 0; }
  /// Zero past the end.
  constexpr std::uint8_t operator[](std::size_t index) const { return word_ >> (8 * index) & 0xFF; }
  std::string_view view() const { return {reinterpret_cast<const char*>(&word_), size()}; }

  /// Needs room for eight bytes. Returns the end of the text.
  char* store(char* out) const {
    const std::uint64_t word = word_;
    std::memcpy(out, &word, sizeof word);
    return out + (word >> 56);
  }

 private:
  std::uint64_t word_ = 0;
};

/// A string of bounded size that never allocates.
template <std::size_t Capacity>
class FixedString {
 public:
  void push(std::uint8_t byte) { bytes_[size_++] = static_cast<char>(byte); }
  void append(std::string_view text) {
    for (const char byte : text) bytes_[size_++] = byte;
  }
  void remove_prefix(std::size_t count) {
    size_ -= count;
    for (std::size_t i = 0; i < size_; ++i) bytes_[i] = bytes_[i + count];
  }
  void clear() { size_ = 0; }

  std::string_view view() const { return {bytes_.data(), size_}; }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  bool full() const { return size_ == Capacity; }

 private:
  std::size_t size_ = 0;
  std::array<char, Capacity> bytes_{};
};

/// Entry n is the two digits of n, the first in the low byte.
template <std::uint32_t Base>
static constexpr auto digit_pairs = [] {
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::array<std::uint16_t, std::size_t{Base} * Base> pairs{};
  for (std::size_t n = 0; n < pairs.size(); ++n)
    pairs[n] = digits[n / Base] | digits[n % Base] << 8;
  return pairs;
}();

/// The digits of `number`, which has at most seven. `base` is 10, or 16 for upper-case hex.
[[gnu::always_inline]] inline ShortText digits_of(std::uint32_t number, std::uint32_t base) {
  std::uint64_t word = 0;
  for (int pair = 0; pair < 4; ++pair, number /= base * base) {
    word =
        word << 16 | (base == 16 ? digit_pairs<16>[number % 256] : digit_pairs<10>[number % 100]);
  }
  // The last digit is never a leading zero.
  const int zeros = std::countr_zero((word ^ 0x3030303030303030) | std::uint64_t{1} << 56) / 8;
  return ShortText::of_word(word >> 8 * zeros, 8 - zeros);
}

}  // namespace escpipe
