#include "engine/parallel/block_output.hpp"

#include <utility>

namespace escpipe::parallel {
namespace {

/// A block that has the turn writes this much at a time, while it is still in the cache.
constexpr std::size_t write_size = 128 * 1024;
/// One that has not stops at this much.
constexpr std::size_t max_held = 2 << 20;
/// More than most blocks make, so that they are compressed in one piece, off the critical path.
constexpr std::size_t max_unpacked = 1 << 20;

}  // namespace

BlockOutput::BlockOutput(OrderedWriter& writer, std::uint64_t block, Packer& packer)
    : writer_(writer),
      block_(block),
      packer_(packer),
      result_{.bytes = writer.empty_buffer(), .failure = nullptr} {}

void BlockOutput::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::string_view piece = bytes.substr(0, write_size);
    bytes.remove_prefix(piece.size());
    commit(piece.copy(room(piece.size()).data(), piece.size()));
  }
}

void BlockOutput::commit(std::size_t size) {
  plain().commit(size);
  result_.plain_size += size;
  if (packer_.plain.size() >= max_unpacked) pack(false);
  write_if_due();
}

void BlockOutput::end_member() {
  pack(true);
  write_if_due();
}

void BlockOutput::afterwards(std::function<void()> action) {
  result_.afterwards.push_back(std::move(action));
}

void BlockOutput::pack(bool ends_member) {
  if (packer_.plain.empty() && !packer_.inside_member) return;
  packer_.compressor->compress(packer_.plain.view(), ends_member, result_.bytes);
  packer_.plain.clear();
  packer_.inside_member = !ends_member;
}

void BlockOutput::write_if_due() {
  if (result_.plain_size < write_size) return;
  if (result_.bytes.size() >= max_held) wait_for_turn();
  if (writer_.has_turn(block_)) writer_.write(result_);
}

}  // namespace escpipe::parallel
