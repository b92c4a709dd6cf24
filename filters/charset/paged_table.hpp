#pragma once

#include <cstddef>
#include <cstdint>

namespace escpipe::charset {

/// A sparse table in read-only data, as tools/dev/generators writes it. Its keys are cut into
/// pages, and equal pages are stored once, so a gap costs almost nothing.
template <class Value>
struct PagedTable {
  static constexpr std::uint32_t page_size = 64;

  std::size_t page_count;
  /// Where each page starts in `values`.
  const char16_t* page_starts;
  const Value* values;

  /// Zero for a key that the table lacks.
  constexpr Value operator[](std::uint32_t key) const {
    const std::uint32_t page = key / page_size;
    return page < page_count ? values[page_starts[page] + key % page_size] : Value{};
  }
};

}  // namespace escpipe::charset
