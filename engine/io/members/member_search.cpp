#include "engine/io/members/member_search.hpp"

namespace escpipe::io {
namespace {

constexpr std::size_t max_found_bytes = 8 << 20;

/// The bytes that false starts may consume and make, which keeps the time linear.
constexpr std::size_t max_wasted_bytes = stored_chunk_size;
constexpr std::size_t cost_of_false_start = 1024;

std::size_t find_magic(std::string_view bytes, const Magic& magic, std::size_t from) {
  for (;; ++from) {
    from = bytes.find(magic.low.front(), from);
    if (from == std::string_view::npos || magic.allows(bytes.substr(from))) return from;
  }
}

/// False unless the member at the decompressor's offset is sound, and there is room for it.
bool read_whole_member(Decompressor& decompressor, std::span<const std::string_view> chunks,
                       std::uint64_t offset, Buffer& plain) {
  while (plain.size() < max_found_bytes) {
    const std::size_t at = decompressor.offset() - offset;
    const std::size_t index = at / stored_chunk_size;
    const std::string_view in =
        index < chunks.size() ? chunks[index].substr(at % stored_chunk_size) : "";
    const Step step = decompressor.step_in_member(in, plain.room(plain_piece_size), in.empty());
    plain.commit(step.produced);
    if (step.status == Status::error) return false;
    if (!decompressor.inside_member()) return true;
  }
  return false;
}

}  // namespace

void find_members(Decompressor& decompressor, std::span<const std::string_view> chunks,
                  std::uint64_t offset, FoundMembers& found) {
  const Magic& magic = decompressor.format().magics.front();
  for (std::size_t at = 0, wasted = 0; wasted < max_wasted_bytes;) {
    at = find_magic(chunks.front(), magic, at);
    if (at == std::string_view::npos) return;

    const std::size_t start = found.plain.size();
    decompressor.move_to(offset + at);
    const bool is_whole = read_whole_member(decompressor, chunks, offset, found.plain);
    const std::size_t consumed = decompressor.offset() - offset - at;
    const std::size_t made = found.plain.size() - start;
    if (is_whole) {
      found.members.push_back({{offset + at, consumed}, start, made});
      at += consumed;
    } else {
      found.plain.keep_first(start);
      wasted += cost_of_false_start + consumed + made;
      ++at;
    }
  }
}

}  // namespace escpipe::io
