// Cuts text and class names into the words that the model knows.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "engine/core/hash.hpp"
#include "filters/charset/short_text.hpp"

namespace escpipe::page {

/// The first eight bytes of one, low byte first, which also does for a stem. Never zero.
using Word = std::uint64_t;

/// Eight bytes may be read at `at`, and `size` is not zero.
inline Word word_at(const char* at, std::size_t size) {
  const Word bytes = load_word(at);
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

/// The start of a text, after which `kernel_overrun` bytes may be read. Every processor that we
/// know has vectors of 16 bytes, so the compiler's own will do.
class Window {
 public:
  static constexpr std::size_t capacity = 48;
  using Bytes = std::uint8_t __attribute__((vector_size(16)));

  explicit Window(std::string_view text)
      : text_(text.data()), all_((std::uint64_t{1} << std::min(text.size(), capacity)) - 1) {}

  /// Bit i is whether byte i passes.
  template <class Test>
  std::uint64_t bits_where(const Test& test) const {
    std::uint64_t bits = 0;
    for (std::size_t at = 0; at < capacity; at += sizeof(Bytes)) {
      Bytes bytes;
      std::memcpy(&bytes, text_ + at, sizeof bytes);
      bits |= top_bits(std::bit_cast<Bytes>(test(bytes))) << at;
    }
    return bits & all_;
  }

  std::uint64_t between(std::uint8_t first, std::uint8_t last) const {
    const auto span = static_cast<std::uint8_t>(last - first);
    return bits_where([=](Bytes bytes) { return bytes - first <= span; });
  }

  std::uint64_t all() const { return all_; }

  /// From `start` up to the next of `ends`.
  Word word(std::size_t start, std::uint64_t ends) const {
    return word_at(text_ + start, 1 + std::countr_zero((ends | ~all_) >> start >> 1 | 0x80));
  }

 private:
  static std::uint64_t top_bits(Bytes bytes) {
#ifdef __SSE2__
    using Chars = char __attribute__((vector_size(16)));
    return static_cast<unsigned>(__builtin_ia32_pmovmskb128(std::bit_cast<Chars>(bytes)));
#else
    using Halves = std::uint64_t __attribute__((vector_size(16)));
    const Halves bits = std::bit_cast<Halves>(bytes) & 0x8040201008040201;
    constexpr std::uint64_t sum_of_bytes = 0x0101010101010101;
    return bits[0] * sum_of_bytes >> 56 | bits[1] * sum_of_bytes >> 56 << 8;
#endif
  }

  const char* text_;
  std::uint64_t all_;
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

/// The runs of letters, the runs of digits (all read as zeros), each mark, and each pair of
/// characters of the scripts that have no spaces. The start of a text is enough to know its kind.
template <class Take>
void for_each_word(std::string_view text, const Take& take) {
  const Window window(text);
  const std::uint64_t wide = window.between(0xE2, 0xFF);
  const std::uint64_t in_wide = wide << 1 | wide << 2;
  const std::uint64_t letters = ~wide & ~in_wide & window.bits_where([](Window::Bytes bytes) {
    return (bytes >= 0x80) | ((bytes | 0x20) - 'a' < 26);
  });
  const std::uint64_t spaces = window.between(0, ' ');
  const std::uint64_t digits = window.between('0', '9');
  const std::uint64_t starts =
      window.all() & ~(spaces | in_wide | (letters & letters << 1) | (digits & digits << 1));
  const std::uint64_t pairs = wide & wide >> 3;
  for (std::uint64_t rest = starts; rest != 0; rest &= rest - 1) {
    const int start = std::countr_zero(rest);
    const std::uint64_t second_of_pair = (pairs & rest & -rest) << 3;
    const Word values = (digits >> start & 1) * 0x0F0F0F0F0F0F0F0F;
    take(window.word(start, (starts | spaces) & ~second_of_pair) & ~values);
  }
}

}  // namespace escpipe::page
