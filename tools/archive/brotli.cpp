#include "tools/archive/brotli.hpp"

#include <brotli/decode.h>

#include <cstdint>
#include <memory>
#include <new>

namespace escpipe::payload {

io::Unpacked decompress_brotli(std::string_view in, std::size_t limit, std::string& out) {
  const std::unique_ptr<BrotliDecoderState, decltype(&BrotliDecoderDestroyInstance)> decoder(
      BrotliDecoderCreateInstance(nullptr, nullptr, nullptr), BrotliDecoderDestroyInstance);
  if (!decoder) throw std::bad_alloc();
  out.clear();
  const auto* next = reinterpret_cast<const std::uint8_t*>(in.data());
  std::size_t unread = in.size();
  for (;;) {
    std::size_t no_room = 0;
    const BrotliDecoderResult result =
        BrotliDecoderDecompressStream(decoder.get(), &unread, &next, &no_room, nullptr, nullptr);
    if (result == BROTLI_DECODER_RESULT_SUCCESS) return io::Unpacked::whole;
    if (result != BROTLI_DECODER_RESULT_NEEDS_MORE_OUTPUT) return io::Unpacked::broken;

    std::size_t size = 0;
    const std::uint8_t* const piece = BrotliDecoderTakeOutput(decoder.get(), &size);
    if (size > limit - out.size()) return io::Unpacked::too_large;
    out.append(reinterpret_cast<const char*>(piece), size);
  }
}

}  // namespace escpipe::payload
