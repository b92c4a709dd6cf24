#pragma once

#include <string_view>

#include "engine/core/codec.hpp"
#include "engine/simd/ascii_table.hpp"

namespace escpipe::url {

struct PercentEncodeTables {
  /// The bytes that are not escaped; a space too, if it is written as '+'.
  simd::AsciiTable literal;
  /// Sixteen.
  const char* hex_digits;
  char space;
};

using PercentEncodeKernel = Progress (*)(const PercentEncodeTables&, std::string_view, char*);

/// Null where there are no kernels.
PercentEncodeKernel choose_percent_encode_kernel();

}  // namespace escpipe::url
