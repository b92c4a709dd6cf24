#pragma once

#include <string_view>

namespace escpipe::records {

/// Unescapes a prefix of `text`, takes it off, and returns the end of the output. Stops near the
/// end, at a rare reference, and at white space that XML normalises. May scribble on as much of
/// `out` as `text` is long.
char* unescape_usual_xml(std::string_view& text, bool is_attribute, char* out);

}  // namespace escpipe::records
