#pragma once

#include <string_view>

#include "engine/core/codec.hpp"
#include "filters/html/reference_rules.hpp"
#include "filters/page/markup_readings.hpp"

namespace escpipe::html {

/// Takes `readings` through `in` for as long as they are certain. Changes `rules.attribute`.
using MarkupKernel = Progress (*)(std::string_view in, char* out, Readings& readings,
                                  ReferenceRules& rules);

/// Null if the instruction set in use has none.
MarkupKernel choose_markup_kernel();

}  // namespace escpipe::html
