// Shift_JIS and EUC-JP. No packaged converter follows the Encoding Standard on these, or .NET.
#pragma once

#include <memory>

#include "filters/charset/coder.hpp"

namespace escpipe::charset {

std::unique_ptr<Decoder> make_shift_jis_decoder(Dialect dialect);
std::unique_ptr<Decoder> make_euc_jp_decoder(Dialect dialect);
std::unique_ptr<Encoder> make_shift_jis_encoder(Dialect dialect);
std::unique_ptr<Encoder> make_euc_jp_encoder(Dialect dialect);

}  // namespace escpipe::charset
