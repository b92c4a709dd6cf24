#pragma once

#include <cstddef>
#include <string_view>

#include <escpipe/codec.hpp>

#include "filters/charset/tables.hpp"

namespace escpipe::charset {

/// Converts ASCII, and the characters that one table holds: nearly all of any real text.
class TableKernel {
 public:
  /// `run` leaves up to this many bytes at the end, so that it touches nothing beyond them.
  static constexpr std::size_t margin = 128;

  /// Converts nothing, as do the others where there are no kernels.
  TableKernel() = default;

  static TableKernel decoding_bytes(const CodeTables& tables);
  static TableKernel decoding_pairs(const CodeTables& tables);
  static TableKernel encoding(const CodeTables& tables);

  /// Stops before the first character that the table lacks.
  Progress run(std::string_view in, char* out) const {
    if (!function_ || in.size() <= margin) return {};
    return function_(table_, in.substr(0, in.size() - margin), out);
  }

 private:
  using Function = Progress (*)(CodeTable, std::string_view, char*);

  TableKernel(Function function, CodeTable table) : function_(function), table_(table) {}

  Function function_ = nullptr;
  CodeTable table_{};
};

}  // namespace escpipe::charset
