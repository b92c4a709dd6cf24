// The charset that a document names: https://www.w3.org/TR/xml/#NT-EncodingDecl
#pragma once

#include <optional>
#include <string_view>

namespace escpipe::records {

/// The label in the declaration that `start` begins with, as a view into it, or empty if there is
/// none. Nothing if it takes more than `start` to tell, which `last` rules out.
std::optional<std::string_view> declared_encoding(std::string_view start, bool last);

}  // namespace escpipe::records
