#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "engine/io/buffer.hpp"
#include "engine/io/compression.hpp"
#include "engine/parallel/ordered_writer.hpp"
#include "engine/parallel/output.hpp"

namespace escpipe::parallel {

/// A compressor and what waits for it. It outlives a block, because a member can.
struct Packer {
  std::unique_ptr<io::Compressor> compressor;
  io::Buffer plain;
  bool inside_member = false;
};

/// Collects the output of one block.
class BlockOutput final : public Output {
 public:
  BlockOutput(OrderedWriter& writer, std::uint64_t block, Packer& packer);

  void write(std::string_view bytes) override;
  std::span<char> room(std::size_t size) override { return plain().room(size); }
  void commit(std::size_t size) override;
  void end_member() override;
  void wait_for_turn() override { writer_.wait_for_turn(block_); }
  void afterwards(std::function<void()> action) override;

  /// Compresses what has been written so far.
  void pack(bool ends_member);

  Result take_result() { return std::move(result_); }

 private:
  io::Buffer& plain() { return packer_.compressor ? packer_.plain : result_.bytes; }
  void write_if_due();

  OrderedWriter& writer_;
  std::uint64_t block_;
  Packer& packer_;
  Result result_;
};

}  // namespace escpipe::parallel
