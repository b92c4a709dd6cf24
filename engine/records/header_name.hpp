#pragma once

#include <string>
#include <string_view>

namespace escpipe::records {

/// The same for names that differ only in letter case or surrounding spaces. Beyond ASCII that
/// holds for UTF-8 alone.
std::wstring fold_header_name(std::string_view name);

}  // namespace escpipe::records
