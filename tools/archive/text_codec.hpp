#pragma once

#include <memory>

#include "tools/archive/payload_codec.hpp"

namespace escpipe::payload {

/// Reads HTML, XHTML and plain text, bare or in an HTTP response, and stores them as plain UTF-8.
std::unique_ptr<warc::PayloadCodec> make_text_codec();

}  // namespace escpipe::payload
