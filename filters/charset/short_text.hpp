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

/// The digits of `number`; hex ones in upper case.
inline ShortText digits_of(std::uint32_t number, std::uint32_t base) {
  std::uint64_t word = 0;
  std::uint64_t size = 0;
  do {
    word = word << 8 | static_cast<std::uint8_t>("0123456789ABCDEF"[number % base]);
    ++size;
  } while ((number /= base) != 0);
  return ShortText::of_word(word, size);
}

}  // namespace escpipe
