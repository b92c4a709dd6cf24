// The way of a block's bytes from its worker to the sink. Nothing here takes a lock.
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

/// What a block leaves for its turn.
struct BlockResult {
  std::optional<MemoryPermit> permit;
  io::Buffer bytes;
  /// What `bytes` stand for, before compression.
  std::uint64_t plain_size = 0;
  std::vector<std::function<void()>> afterwards;
  std::exception_ptr failure;
};

struct MemberCompressor {
  /// Made when it is first needed.
  std::unique_ptr<io::Compressor> compressor;
  bool inside_member = false;
};

/// The end of a run. All but `turn` is for the block that has the turn.
class OrderedWriter {
 public:
  OrderedWriter(Sink& sink, const Plan& plan) : plan(plan), sink_(sink) {}

  /// Writes and empties the result's bytes. Once it has failed, it fails again.
  void write(BlockResult& result);
  /// After the last block.
  void close();

  const Plan& plan;
  /// The number of the first block that is not yet written.
  std::atomic<std::uint64_t> turn = 0;
  /// For a member that spans blocks, which no one thread's compressor can make.
  MemberCompressor spanning_compressor;

 private:
  Sink& sink_;
  std::uint64_t plain_size_ = 0;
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
