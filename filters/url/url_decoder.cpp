#include "filters/url/url_decoder.hpp"

#include "filters/url/byte_decoder.hpp"
#include "filters/url/text_decoder.hpp"

namespace escpipe::url {

std::unique_ptr<Filter> make_decoder(DecodeRules rules) {
  if (!rules.charset) return std::make_unique<Codec<ByteDecoder>>(rules);
  // UTF-8 passes through its own decoder unchanged, and faster than past it.
  rules.literals_are_utf8 &= !rules.charset->is_utf8();
  return std::make_unique<Codec<TextDecoder>>(rules);
}

}  // namespace escpipe::url
