// Finds members in compressed bytes without knowing what came before them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "engine/io/buffer.hpp"
#include "engine/io/compression.hpp"
#include "engine/io/members/member_log.hpp"

namespace escpipe::io {

// How much a library has consumed and made when it meets damage depends on the sizes of its
// buffers. So whichever thread decompresses a member gives it the same ones.

/// A decompressor's input ends at a multiple of this, in the stored bytes.
inline constexpr std::size_t stored_chunk_size = 256 * 1024;
/// The room that each of its steps has.
inline constexpr std::size_t plain_piece_size = 256 * 1024;

/// Members whose checksums hold. Some may be part of another's data, and others may be missing.
struct FoundMembers {
  struct Member {
    StoredRange stored;
    /// In `plain`.
    std::size_t start;
    std::size_t size;
  };

  /// In the order of their offsets.
  std::vector<Member> members;
  Buffer plain;
};

/// Adds the members that start in the first of `chunks` and end in any, up to about 8 MiB of plain
/// bytes. The chunks follow each other from `offset` on, and only the last may be short.
void find_members(Decompressor& decompressor, std::span<const std::string_view> chunks,
                  std::uint64_t offset, FoundMembers& found);

}  // namespace escpipe::io
