#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <utility>

#include <escpipe/io.hpp>

#include "engine/io/buffer.hpp"
#include "engine/parallel/blocks.hpp"

namespace escpipe::parallel {

/// Divides a source into blocks where a cutter says.
class BlockReader {
 public:
  /// Calls in which the reader's user may make it wait.
  struct Gates {
    /// Before a read that may not return for a long time.
    std::function<void()> before_waiting;
    /// Before a block that has become large, with this many bytes, grows further.
    std::function<void(std::size_t)> before_growing;
  };

  BlockReader(Source& source, const Cutter& cutter, std::size_t block_size, Gates gates)
      : source_(source), cutter_(cutter), block_size_(block_size), gates_(std::move(gates)) {}

  /// The next block, whose bytes are put in the empty `buffer`. Not to be called after the last.
  Block next(io::Buffer& buffer);

 private:
  bool fill(io::Buffer& buffer, bool must_grow);
  Block take(io::Buffer& buffer, Cut cut);

  Source& source_;
  const Cutter& cutter_;
  std::size_t block_size_;
  Gates gates_;

  /// What was read past the last cut.
  io::Buffer carried_;
  std::uint64_t offset_ = 0;
  bool open_ = false;
  bool ended_ = false;
  /// The source's failure, kept until the bytes before it are in blocks.
  std::exception_ptr failure_;
};

}  // namespace escpipe::parallel
