// The parts of JSON's grammar (RFC 8259) where simdjson accepts less than the standard does.
#pragma once

#include <cstddef>
#include <string_view>

namespace escpipe::records {

/// Of any size or precision. `NaN`, `Infinity` and `-Infinity`, which some write, count too.
bool is_json_number(std::string_view token);

/// The size of `\uXXXX`.
inline constexpr std::size_t unicode_escape_size = 6;

/// Where in the inside of a string the first escape of an unpaired surrogate starts, or `npos`.
std::size_t find_lone_surrogate(std::string_view written);

}  // namespace escpipe::records
