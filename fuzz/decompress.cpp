// Any bytes decompress the same in pieces as whole, and survive a round trip.

#include <fuzzer/FuzzedDataProvider.h>

#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

#include "engine/io/compression.hpp"

namespace {

using namespace escpipe;

constexpr std::size_t limit = 1 << 16;

std::optional<std::string> in_pieces(io::Decompressor& decompressor, std::string_view in,
                                     std::size_t piece, std::size_t room) {
  decompressor.reset();
  std::string out;
  std::vector<char> buffer(room);
  while (out.size() <= limit) {
    const Step step = decompressor.step(in.substr(0, piece), buffer, in.size() <= piece);
    in.remove_prefix(step.consumed);
    out.append(buffer.data(), step.produced);
    if (step.status == Status::done) return out;
    if (step.status == Status::error) break;
  }
  return std::nullopt;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  FuzzedDataProvider provider(data, size);
  const auto kind = provider.PickValueInArray({io::Compression::gzip, io::Compression::zstd});
  const auto piece = provider.ConsumeIntegralInRange<std::size_t>(1, 256);
  const auto room = provider.ConsumeIntegralInRange<std::size_t>(1, 256);
  const std::string bytes = provider.ConsumeRemainingBytesAsString();
  const auto decompressor = kind == io::Compression::gzip ? io::make_inflater(io::Wrapper::gzip)
                                                          : io::make_zstd_decompressor();

  const std::string packed = io::compress(kind, bytes);
  if (bytes.size() <= limit && in_pieces(*decompressor, packed, piece, room) != bytes) std::abort();

  // Given a whole frame, zstd checks less than it must when streaming, so only results compare.
  const std::optional<std::string> streamed = in_pieces(*decompressor, bytes, piece, room);
  std::string whole;
  const bool readable = decompress(*decompressor, bytes, limit, whole) == io::Unpacked::whole;
  if (readable && streamed && streamed != whole) std::abort();
  return 0;
}
