#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <string_view>

#include <escpipe/codec.hpp>

#include "filters/charset/tables.hpp"

namespace escpipe::charset {

/// Converts ASCII, and the characters that one table holds: nearly all of any real text.
/// A PairTable or a ByteTable decodes to UTF-8, and a CodeTable of codes encodes from it.
template <class Table>
class TableKernel {
 public:
  TableKernel() = default;
  explicit TableKernel(const Table& table);

  /// Converts some prefix of `in`: none only if that is short, or soon has a character that the
  /// kernel does not know, or if there are no kernels. Needs no padding.
  Progress run(std::string_view in, char* out) const {
    if (!function_ || in.size() < shortest) return {};
    if (in.size() <= kernel_overrun) return run_padded(in, out);
    return function_(*table_, in.substr(0, in.size() - kernel_overrun), out);
  }

  const Table& table() const { return *table_; }

 private:
  using Function = Progress (*)(const Table&, std::string_view, char*);

  /// Less than this is not worth padding.
  static constexpr std::size_t shortest = 16;

  Progress run_padded(std::string_view in, char* out) const {
    std::array<char, 2 * kernel_overrun> padded{};
    std::array<char, 3 * padded.size()> converted;
    const Progress progress =
        function_(*table_, {padded.data(), in.copy(padded.data(), in.size())}, converted.data());
    // The padding is ASCII, which is copied.
    const std::size_t excess = progress.consumed - std::min(progress.consumed, in.size());
    std::memcpy(out, converted.data(), progress.produced - excess);
    return {progress.consumed - excess, progress.produced - excess};
  }

  const Table* table_ = nullptr;
  Function function_ = nullptr;
};

template <>
TableKernel<PairTable>::TableKernel(const PairTable& table);
template <>
TableKernel<ByteTable>::TableKernel(const ByteTable& table);
template <>
TableKernel<CodeTable>::TableKernel(const CodeTable& table);

}  // namespace escpipe::charset
