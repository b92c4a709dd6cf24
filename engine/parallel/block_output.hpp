// Collects, compresses and writes what a worker makes of a block. Nothing here takes a lock.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "engine/io/buffer.hpp"
#include "engine/io/compression.hpp"
#include "engine/parallel/blocks.hpp"

namespace escpipe::parallel {

/// A block's output, kept until the blocks before it are written.
struct BlockResult {
  std::optional<MemoryPermit> permit;
  io::Buffer bytes;
  /// The size of `bytes` before compression.
  std::uint64_t plain_size = 0;
  std::vector<std::function<void()>> afterwards;
  std::exception_ptr failure;
};

struct MemberCompressor {
  /// Made when it is first needed.
  std::unique_ptr<io::Compressor> compressor;
  bool inside_member = false;
};

/// Writes the results of blocks in order. Except for `turn`, only the block that has the turn may
/// use it.
class OrderedWriter {
 public:
  OrderedWriter(Sink& sink, const Plan& plan)
      : plan(plan), sink_(sink), plain_size_(plan.earlier_output) {}

  /// Writes and empties the result's bytes. Once it has failed, it fails again.
  void write(BlockResult& result);
  /// After the last block. Returns the size of the output before compression.
  std::uint64_t close();

  const Plan& plan;
  /// The number of the first block that is not yet written.
  std::atomic<std::uint64_t> turn = 0;
  /// For a member that spans blocks, which no one thread's compressor can make.
  MemberCompressor spanning_compressor;

 private:
  Sink& sink_;
  std::uint64_t plain_size_;
  std::exception_ptr failure_;
};

/// What a thread keeps from one block to the next.
struct ThreadScratch {
  MemberCompressor compressor;
  io::Buffer unpacked;
};

/// Collects the output of one block.
class BlockOutput final : public Output {
 public:
  struct Turn {
    const Block& block;
    std::uint64_t number;
    std::function<void()> wait_for_turn;
  };

  BlockOutput(Turn turn, BlockResult& result, OrderedWriter& writer, ThreadScratch& scratch);

  void write(std::string_view bytes) override;
  std::span<char> room(std::size_t size) override { return plain_.room(size); }
  void commit(std::size_t size) override;
  void begin_member(std::uint64_t size) override;
  void end_member() override;
  void wait_for_turn() override { turn_.wait_for_turn(); }
  void wait_for_memory() override;
  void afterwards(std::function<void()> action) override;

  /// Compresses what is left, when the worker has returned or thrown.
  void finish();

 private:
  void pack(bool ends_member);
  void write_if_due();

  Turn turn_;
  BlockResult& result_;
  OrderedWriter& writer_;
  bool compresses_;
  /// A member may come from the block before, or go on in the next.
  bool spans_;
  MemberCompressor& compressor_;
  io::Buffer& plain_;
  std::optional<std::uint64_t> announced_size_;
};

}  // namespace escpipe::parallel
