#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include <escpipe/byte_set.hpp>

#include "engine/simd/ascii_table.hpp"

namespace escpipe::simd {

/// Finds the bytes of any set, a vector at a time.
class ByteFinder {
 public:
  explicit ByteFinder(const ByteSet& set);

  bool has(std::uint8_t byte) const { return set_.contains(byte); }

  /// The index of the first byte of `text` that is in the set, or else the size of `text`.
  std::size_t find(std::string_view text) const;

  /// Copies `text` up to that index, and returns it. May scribble on as much of `out` as `text` is
  /// long.
  std::size_t copy_until(std::string_view text, char* out) const {
    return copy_kernel_ && text.size() >= shortest_vector ? copy_kernel_(tables_, text, out)
                                                          : text.copy(out, find(text));
  }

  /// The set's ASCII half, and its other half less 80.
  struct Tables {
    AsciiTable low;
    AsciiTable high;
    bool has_no_high = false;
    bool has_all_high = false;
  };

 private:
  using Kernel = std::size_t (*)(const Tables&, std::string_view, char*);
  static constexpr std::size_t shortest_vector = 16;

  ByteSet set_;
  /// The set's byte, if it has only one. The C library finds that faster.
  std::optional<char> only_;
  Tables tables_;
  Kernel find_kernel_;
  Kernel copy_kernel_;
};

std::size_t count_byte(std::string_view text, char byte);

}  // namespace escpipe::simd
