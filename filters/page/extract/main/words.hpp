// Cuts text and class names into the words that the model knows, 64 bytes at a time.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace escpipe::page {

/// The first eight bytes of one, low byte first, which also does for a stem. Never zero.
using Word = std::uint64_t;

/// The top bits are the best.
constexpr std::uint64_t scrambled(std::uint64_t bits) { return bits * 0x9E3779B97F4A7C15; }

/// Eight bytes may be read at `at`.
inline Word word_at(const char* at, std::size_t size) {
  Word bytes = 0;
  std::memcpy(&bytes, at, sizeof bytes);
  const Word lower_case = bytes | (~bytes >> 2 & 0x2020202020202020);
  return lower_case & ~Word{0} >> (64 - 8 * std::min(size, sizeof bytes));
}

/// Tells most texts apart by their size, start, middle and end. `text` is not empty.
inline std::uint64_t fingerprint(std::string_view text) {
  const std::size_t last = text.size() - std::min(text.size(), sizeof(Word));
  std::uint64_t print = text.size();
  for (const std::size_t at : {std::size_t{0}, last / 2, last}) {
    print = scrambled(std::rotl(print, 29)) + word_at(text.data() + at, text.size());
  }
  return print;
}

/// The start of a text, after which 16 bytes may be read. Every processor that we know has vectors
/// of that size, so the compiler's own will do.
class Window {
 public:
  static constexpr std::size_t capacity = 64;
  using Bytes = std::uint8_t __attribute__((vector_size(16)));

  explicit Window(std::string_view text) : text_(text.substr(0, capacity)) {}

  /// Bit i is whether byte i passes.
  template <class Test>
  std::uint64_t bits_where(const Test& test) const {
    using Halves = std::uint64_t __attribute__((vector_size(16)));
    std::uint64_t bits = 0;
    for (std::size_t at = 0; at < text_.size(); at += sizeof(Bytes)) {
      Bytes bytes;
      std::memcpy(&bytes, text_.data() + at, sizeof bytes);
      const Halves passed = std::bit_cast<Halves>(test(bytes)) & 0x8040201008040201;
      constexpr std::uint64_t sum_of_bytes = 0x0101010101010101;
      bits |= (passed[0] * sum_of_bytes >> 56 | passed[1] * sum_of_bytes >> 56 << 8) << at;
    }
    return bits & all();
  }

  std::uint64_t between(std::uint8_t first, std::uint8_t last) const {
    const auto span = static_cast<std::uint8_t>(last - first);
    return bits_where([=](Bytes bytes) { return bytes - first <= span; });
  }

  std::uint64_t all() const {
    return text_.empty() ? 0 : ~std::uint64_t{0} >> (capacity - text_.size());
  }

  /// From `start` up to the next of `ends`.
  Word word(std::size_t start, std::uint64_t ends) const {
    return word_at(text_.data() + start,
                   1 + std::countr_zero((ends | ~all()) >> start >> 1 | 0x80));
  }

 private:
  std::string_view text_;
};

/// The runs of letters in a value such as `postBody col-8`: post, body, col.
template <class Take>
void for_each_name(std::string_view value, const Take& take) {
  const Window window(value);
  const std::uint64_t lower = window.between('a', 'z');
  const std::uint64_t upper = window.between('A', 'Z');
  const std::uint64_t letters = lower | upper;
  const std::uint64_t starts = (letters & ~(letters << 1)) | (upper & lower << 1);
  for (std::uint64_t rest = starts; rest != 0; rest &= rest - 1) {
    take(window.word(std::countr_zero(rest), starts | ~letters));
  }
}

/// A window of text. Its words are the runs of letters, the runs of digits (all read as zeros),
/// each mark, and each pair of characters of the scripts that have no spaces.
class TextWindow : public Window {
 public:
  explicit TextWindow(std::string_view text) : Window(text) {
    const std::uint64_t wide = between(0xE2, 0xFF);
    const std::uint64_t in_wide = wide << 1 | wide << 2;
    const std::uint64_t letters = ~wide & ~in_wide & bits_where([](Bytes bytes) {
      return (bytes >= 0x80) | ((bytes | 0x20) - 'a' <= 'z' - 'a');
    });
    spaces = between(0, ' ');
    digits = between('0', '9');
    marks = all() & ~(spaces | letters | digits | wide | in_wide);
    starts_ = wide | marks | (letters & ~(letters << 1)) | (digits & ~(digits << 1));
    pairs_ = wide & wide >> 3;
  }

  template <class Take>
  void for_each_word(const Take& take) const {
    for (std::uint64_t rest = starts_; rest != 0; rest &= rest - 1) {
      const int start = std::countr_zero(rest);
      const std::uint64_t second_of_pair = (pairs_ & rest & -rest) << 3;
      const Word values = (digits >> start & 1) * 0x0F0F0F0F0F0F0F0F;
      take(word(start, (starts_ | spaces) & ~second_of_pair) & ~values);
    }
  }

  std::uint64_t spaces;
  std::uint64_t digits;
  std::uint64_t marks;

 private:
  std::uint64_t starts_;
  std::uint64_t pairs_;
};

}  // namespace escpipe::page
