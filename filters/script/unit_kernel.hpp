#pragma once

#include <string_view>

#include <escpipe/codec.hpp>

namespace escpipe::script {

/// A `rewrite_run` for the escapes that stand for one UTF-16 unit, from U+0080 to U+FFEF, and the
/// text between them.
using UnitKernel = Progress (*)(std::string_view, char*);

/// For "\u3042". Null where there are no kernels.
UnitKernel choose_js_kernel();
/// For "\3042", "\003042" and "\416", each with or without a space.
UnitKernel choose_css_kernel();

}  // namespace escpipe::script
