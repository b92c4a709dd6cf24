#pragma once

#include <string_view>

#include <escpipe/codec.hpp>

#include "engine/simd/ascii_table.hpp"

namespace escpipe::url {

struct PercentEncodeTables {
  /// The bytes that are not escaped; a space too, if it is written as '+'.
  simd::AsciiTable literal;
  /// The sixteen hex digits, in the letter case to write.
  const char* hex_digits;
  /// What is written for a space that is not escaped.
  char space;
};

using PercentEncodeKernel = Progress (*)(const PercentEncodeTables&, std::string_view, char*);

/// Null where there are no kernels.
PercentEncodeKernel choose_percent_encode_kernel();

}  // namespace escpipe::url
