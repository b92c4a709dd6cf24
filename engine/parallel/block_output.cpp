#include "engine/parallel/block_output.hpp"

#include <string>
#include <utility>

namespace escpipe::parallel {
namespace {

/// A block that has the turn writes this much at a time, while it is still in the cache.
constexpr std::size_t write_size = 128 * 1024;
/// A block that lacks the turn waits for it once it holds this much.
constexpr std::size_t max_held = 2 << 20;
/// More than most blocks make, so that they are compressed in one piece, after their worker is
/// free.
constexpr std::size_t max_unpacked = 1 << 20;

}  // namespace

void OrderedWriter::write(BlockResult& result) {
  if (failure_) std::rethrow_exception(failure_);
  try {
    const std::uint64_t allowed = plan.max_output - plain_size_;
    if (result.plain_size > allowed) {
      if (plan.compression == io::Compression::none && allowed > 0) {
        sink_.write(result.bytes.view().substr(0, allowed));
      }
      throw IoError(IoError::Kind::output_limit,
                    "the output is longer than " + std::to_string(plan.max_output) + " bytes");
    }
    plain_size_ += std::exchange(result.plain_size, 0);
    if (!result.bytes.empty()) sink_.write(result.bytes.view());
    result.bytes.clear();
  } catch (...) {
    failure_ = std::current_exception();
    throw;
  }
}

std::uint64_t OrderedWriter::close() {
  // No bytes at all would not be a compressed file.
  if (plain_size_ == 0 && plan.compression != io::Compression::none) {
    sink_.write(io::compress(plan.compression, ""));
  }
  return plain_size_;
}

BlockOutput::BlockOutput(Turn turn, BlockResult& result, OrderedWriter& writer,
                         ThreadScratch& scratch)
    : turn_(std::move(turn)),
      result_(result),
      writer_(writer),
      compresses_(writer.plan.compression != io::Compression::none),
      spans_(writer.plan.members == Members::marked && (turn_.block.continues || turn_.block.open)),
      compressor_(spans_ ? writer.spanning_compressor : scratch.compressor),
      plain_(compresses_ ? scratch.unpacked : result.bytes) {}

void BlockOutput::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::string_view piece = bytes.substr(0, write_size);
    bytes.remove_prefix(piece.size());
    commit(piece.copy(room(piece.size()).data(), piece.size()));
  }
}

void BlockOutput::commit(std::size_t size) {
  plain_.commit(size);
  result_.plain_size += size;
  if (plain_.size() > max_unpacked) pack(false);
  write_if_due();
}

void BlockOutput::begin_member(std::uint64_t size) {
  end_member();
  if (size > 0) announced_size_ = size;
}

void BlockOutput::end_member() {
  pack(true);
  write_if_due();
}

void BlockOutput::wait_for_memory() {
  wait_for_turn();
  if (!result_.permit) result_.permit.emplace(writer_.plan.threads, &writer_);
}

void BlockOutput::afterwards(std::function<void()> action) {
  result_.afterwards.push_back(std::move(action));
}

void BlockOutput::finish() { pack(!spans_ || !turn_.block.open || result_.failure); }

void BlockOutput::pack(bool ends_member) {
  if (!compresses_) return;
  if (spans_) wait_for_turn();
  if (plain_.empty() && !compressor_.inside_member && !announced_size_) return;

  // Both are taken out meanwhile, so that a failure leaves nothing half done to a later call.
  std::unique_ptr<io::Compressor> compressor = std::exchange(compressor_, {}).compressor;
  io::Buffer plain = std::move(plain_);
  if (!compressor) compressor = io::make_compressor(writer_.plan.compression);
  if (const auto size = std::exchange(announced_size_, std::nullopt)) compressor->announce(*size);
  compressor->compress(plain.view(), ends_member, result_.bytes);
  plain.clear();
  plain_ = std::move(plain);
  compressor_ = {std::move(compressor), !ends_member};
}

void BlockOutput::write_if_due() {
  if (result_.plain_size < write_size) return;
  if (result_.bytes.size() >= max_held || result_.plain_size > writer_.plan.max_output)
    wait_for_turn();
  if (writer_.turn == turn_.number) writer_.write(result_);
}

}  // namespace escpipe::parallel
