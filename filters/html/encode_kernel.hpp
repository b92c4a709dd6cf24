#pragma once

#include <string_view>

#include <escpipe/codec.hpp>

#include "filters/html/escaper.hpp"

namespace escpipe::html {

using EncodeKernel = Progress (*)(const Escaper&, std::string_view, char*);

/// Null where there are no kernels.
EncodeKernel choose_encode_kernel(const Escaper& escaper);

}  // namespace escpipe::html
