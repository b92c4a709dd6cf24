// WARC as a record format: filters text payloads, headers or JSON paths, and leaves the file valid.
#pragma once

#include <string_view>

#include "engine/records/format.hpp"

namespace escpipe::archive {

/// Each record of a compressed output is one member. To go on after a damaged member, it must be
/// given the `io::DecompressedSource` itself.
extern const records::FormatType warc_format;

/// "WARC", "ARC" or nothing, by the first bytes of an uncompressed file.
std::string_view archive_kind(std::string_view first_bytes);

}  // namespace escpipe::archive
