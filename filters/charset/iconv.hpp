// The charsets that the C library converts, with the Encoding Standard's error recovery.
#pragma once

#include <memory>

#include "filters/charset/coder.hpp"

namespace escpipe::charset {

std::unique_ptr<Decoder> make_iconv_decoder(const Charset& charset);
std::unique_ptr<Encoder> make_iconv_encoder(const Charset& charset);

}  // namespace escpipe::charset
