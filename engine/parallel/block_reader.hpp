#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>

#include <escpipe/io.hpp>

#include "engine/io/buffer.hpp"
#include "engine/parallel/blocks.hpp"

namespace escpipe::parallel {

/// Divides a source into blocks where a cutter says.
class BlockReader {
 public:
  /// `before_waiting` is called before a read that may not return for a long time.
  BlockReader(Source& source, const Cutter& cutter, std::size_t block_size,
              std::function<void()> before_waiting);

  /// The next block, whose bytes are put in the empty `buffer`. Not to be called after the last.
  Block next(io::Buffer& buffer);

 private:
  bool fill(io::Buffer& buffer, bool must_grow);
  Block take(io::Buffer& buffer, Cut cut);

  Source& source_;
  const Cutter& cutter_;
  std::size_t block_size_;
  std::function<void()> before_waiting_;

  /// What was read past the last cut.
  io::Buffer carried_;
  std::uint64_t offset_ = 0;
  bool open_ = false;
  bool ended_ = false;
  /// The source's failure, kept until the bytes before it are in blocks.
  std::exception_ptr failure_;
};

}  // namespace escpipe::parallel
