#pragma once

#include <string>
#include <string_view>

namespace escpipe::records {

/// `text` as it is written between the quotes of a JSON string: only `"`, `\` and controls are
/// escaped. The result lies in `buffer`, which grows as needed.
std::string_view escape_json(std::string_view text, std::string& buffer);

}  // namespace escpipe::records
