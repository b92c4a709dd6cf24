#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include <escpipe/io.hpp>

namespace escpipe::parallel {

/// Where a worker writes the result of one block. It holds a bounded amount: past that, a call
/// waits for the block's turn. Calls throw if the run has failed; let those exceptions pass.
class Output : public Sink {
 public:
  /// Room for `size` bytes, to fill in place. `commit` says how many were filled.
  virtual std::span<char> room(std::size_t size) = 0;
  virtual void commit(std::size_t size) = 0;

  /// Starts a member that will hold exactly `size` bytes, which a zstd frame then states. Only
  /// members of over 1 MiB, and those that span blocks, need to be told.
  virtual void begin_member(std::uint64_t size) = 0;

  /// Ends the gzip member or zstd frame, unless it is empty. Does nothing without compression.
  virtual void end_member() = 0;

  /// Waits until every earlier block is written and its `afterwards` has run. Until `process`
  /// returns, this worker may then use what those functions share, without a lock.
  virtual void wait_for_turn() = 0;

  /// To be called before taking more than a few MiB for a block that is not itself large. Waits for
  /// the block's turn and for the `MemoryPermit`. The worker is not used for later blocks.
  virtual void wait_for_memory() = 0;

  /// Has `action` run once this block is written: one at a time, in the order of the blocks, and
  /// without holding up the worker. The place to add up counts. It may throw.
  virtual void afterwards(std::function<void()> action) = 0;
};

}  // namespace escpipe::parallel
