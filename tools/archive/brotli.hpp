#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "engine/io/compression.hpp"

namespace escpipe::payload {

/// Replaces `out` with what `in` holds, up to `limit` bytes.
io::Unpacked decompress_brotli(std::string_view in, std::size_t limit, std::string& out);

}  // namespace escpipe::payload
