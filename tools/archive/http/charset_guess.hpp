#pragma once

#include <string_view>

#include "filters/charset/charset.hpp"

namespace escpipe::archive {

/// What uchardet makes of a text that has no true label. Null if it has no idea, or names a charset
/// that the Encoding Standard lacks.
const charset::Charset* guess_charset(std::string_view bytes);

/// Lets the page filters' `fallback=auto` guess so too, in all of the process.
void enable_charset_guessing();

}  // namespace escpipe::archive
