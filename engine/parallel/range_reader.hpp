#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "engine/io/file.hpp"
#include "engine/parallel/blocks.hpp"

namespace escpipe::parallel {

/// Divides a file at line feeds without reading all of it. A block has no bytes: it stands for the
/// `tag` bytes from its `offset`, which its worker reads while other workers read theirs.
class RangeCutter {
 public:
  /// A block is `size` bytes and the rest of a line. It is open if that is `max_line` more.
  RangeCutter(const io::SharedFile& file, std::size_t size, std::size_t max_line)
      : file_(file), size_(size), max_line_(max_line) {}

  Block next();

 private:
  Block take(std::uint64_t end, bool open);

  const io::SharedFile& file_;
  std::size_t size_;
  std::size_t max_line_;
  std::uint64_t offset_ = 0;
  bool open_ = false;
};

/// The bytes of such a block, a piece at a time.
class RangeReader {
 public:
  RangeReader(const io::SharedFile& file, const Block& block)
      : file_(file), offset_(block.offset), unread_(block.tag), to_the_end_(block.last) {}

  /// Empty at the block's end. Throws `IoError`.
  std::string_view next(std::span<char> buffer);

 private:
  const io::SharedFile& file_;
  std::uint64_t offset_;
  std::uint64_t unread_;
  bool to_the_end_;
};

}  // namespace escpipe::parallel
