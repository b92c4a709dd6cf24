// The value of a Content-Type header (RFC 9110, section 8.3).
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace escpipe::payload {

/// "text/html", of "Text/HTML; charset=utf-8".
std::string media_type(std::string_view content_type);

/// The first charset label, without its quotes, as a part of `content_type`. It is looked for as in
/// a meta element, which also finds the one in "text/html charset = x". An empty one does not
/// count.
std::optional<std::string_view> charset_label(std::string_view content_type);

}  // namespace escpipe::payload
