#pragma once

#include <string_view>

#include <escpipe/byte_set.hpp>

namespace escpipe::records {

/// The bytes that do not stand for themselves.
inline constexpr ByteSet xml_notable_in_text("&\r");
inline constexpr ByteSet xml_notable_in_attribute("&\t\r\n");

/// Unescapes a prefix of `text`, takes it off, and returns the end of the output. Stops near the
/// end, at a rare reference, and at white space that XML normalises. May scribble on as much of
/// `out` as `text` is long.
char* unescape_usual_xml(std::string_view& text, bool is_attribute, char* out);

}  // namespace escpipe::records
