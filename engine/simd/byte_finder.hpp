#pragma once

#include <cstddef>
#include <string_view>

#include <escpipe/byte_set.hpp>

#include "engine/simd/ascii_table.hpp"

namespace escpipe::simd {

/// Finds the bytes of any set, a vector at a time.
class ByteFinder {
 public:
  explicit ByteFinder(const ByteSet& set);

  /// The index of the first byte of `text` that is in the set, or else the size of `text`.
  std::size_t find(std::string_view text) const;

  /// The set's ASCII half, and its other half less 80.
  struct Tables {
    AsciiTable low;
    AsciiTable high;
  };

 private:
  using Kernel = std::size_t (*)(const Tables&, std::string_view);

  ByteSet set_;
  Tables tables_;
  Kernel kernel_;
};

}  // namespace escpipe::simd
