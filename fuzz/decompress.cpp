// Any bytes decompress the same in pieces as whole, and survive a round trip. Reading on after
// damage comes to an end.

#include <fuzzer/FuzzedDataProvider.h>

#include <array>
#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

#include "engine/io/compression.hpp"
#include "engine/io/members/decompressed_source.hpp"
#include "engine/io/memory.hpp"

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

void read_past_damage(std::string_view in) {
  io::MemorySource stored(in);
  io::DecompressedSource plain(stored);
  const auto log = plain.log_members(true);
  std::vector<char> buffer(limit);
  plain.read(buffer);
  std::uint64_t lost = 0;
  for (const io::Gap& gap : log->gaps) lost += gap.members;
  if (lost > in.size()) std::abort();
}

/// Aborts unless each member that a search finds is one by itself.
void search(io::Decompressor& decompressor, std::string_view in) {
  io::FoundMembers found;
  decompressor.reset();
  find_members(decompressor, std::array{in.substr(0, io::stored_chunk_size)}, 0, found);
  for (const auto& [stored, start, size] : found.members) {
    std::string plain;
    const std::string_view member = in.substr(stored.offset, stored.length);
    // As below, only results compare.
    if (decompress(decompressor, member, limit, plain) != io::Unpacked::whole) continue;
    if (plain != found.plain.view().substr(start, size)) std::abort();
  }
}

}  // namespace

// The last three bytes choose the format and the sizes of the pieces.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  FuzzedDataProvider provider(data, size);
  const auto formats = io::compression_formats();
  const auto kind =
      formats[provider.ConsumeIntegralInRange<std::size_t>(0, formats.size() - 1)].compression;
  const auto piece = provider.ConsumeIntegralInRange<std::size_t>(1, 256);
  const auto room = provider.ConsumeIntegralInRange<std::size_t>(1, 256);
  const std::string bytes = provider.ConsumeRemainingBytesAsString();
  const auto decompressor = io::make_decompressor(kind);

  const std::string packed = io::compress(kind, bytes);
  if (bytes.size() <= limit && in_pieces(*decompressor, packed, piece, room) != bytes) std::abort();

  // Given a whole frame, zstd checks less than it must when streaming, so only results compare.
  const std::optional<std::string> streamed = in_pieces(*decompressor, bytes, piece, room);
  std::string whole;
  const bool readable = decompress(*decompressor, bytes, limit, whole) == io::Unpacked::whole;
  if (readable && streamed && streamed != whole) std::abort();

  search(*decompressor, bytes);
  try {
    read_past_damage(bytes);
  } catch (const IoError& error) {
    if (error.kind() == IoError::Kind::damaged_data) std::abort();
  }
  return 0;
}
