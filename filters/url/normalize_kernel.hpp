#pragma once

#include <string_view>

#include <escpipe/codec.hpp>

#include "engine/simd/ascii_table.hpp"

namespace escpipe::url {

struct NormalizeTables {
  /// The bytes that may stand as they are, and those whose escapes are decoded.
  simd::AsciiTable literal;
  simd::AsciiTable decoded;
};

/// A `rewrite_run` for text that needs nothing but upper-case hex, as far as it has escapes.
using NormalizeKernel = Progress (*)(const NormalizeTables&, std::string_view, char*);

/// Null where there are no kernels.
NormalizeKernel choose_normalize_kernel();

}  // namespace escpipe::url
