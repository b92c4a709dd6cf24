#pragma once

#include <string_view>

#include <escpipe/codec.hpp>

namespace escpipe::html {

/// Takes text with references of eight bytes for three of UTF-8, such as "&#x3042;" and "&#12354;",
/// up to any other '&'. It may overrun as a kernel does.
using WideNumbers = Progress (*)(std::string_view, char*);

/// Null but for `avx512`.
WideNumbers choose_wide_numbers();

}  // namespace escpipe::html
