#include "engine/parallel/stream.hpp"

#include <cstring>
#include <memory>
#include <utility>

#include "engine/parallel/range_reader.hpp"

namespace escpipe::parallel {
namespace {

/// A line longer than this many blocks is filtered piece by piece, by one pipeline.
constexpr std::size_t max_blocks_in_line = 4;
constexpr std::size_t step_size = 64 * 1024;
/// Small enough to be filtered while it is still in the cache.
constexpr std::size_t piece_size = 128 * 1024;

class LineFeedCutter {
 public:
  explicit LineFeedCutter(std::size_t block_size) : max_line_(max_blocks_in_line * block_size) {}

  Cut operator()(const Pending& pending) {
    const std::string_view bytes = pending.bytes;
    if (pending.last) return {bytes.size()};
    if (const void* found = ::memrchr(bytes.data(), '\n', bytes.size())) {
      inside_line_ = false;
      return {static_cast<std::size_t>(static_cast<const char*>(found) + 1 - bytes.data())};
    }
    inside_line_ = inside_line_ || pending.idle || bytes.size() >= max_line_;
    return inside_line_ ? Cut{bytes.size(), true} : Cut{};
  }

 private:
  std::size_t max_line_;
  bool inside_line_ = false;
};

Cut cut_anywhere(const Pending& pending) { return {pending.bytes.size(), true}; }

class StreamWorker final : public Worker {
 public:
  /// With a `file`, the blocks are ranges of it.
  StreamWorker(Pipeline pipeline, StageTotals& totals, const io::SharedFile* file = nullptr)
      : pipeline_(std::move(pipeline)), totals_(totals), file_(file) {}

  void process(const Block& block, Output& out) override {
    if (!block.continues) pipeline_.reset();
    if (file_) {
      RangeReader range(*file_, block);
      for (std::string_view piece; !(piece = range.next(piece_.room(piece_size))).empty();) {
        filter(piece, false, out);
      }
    }
    filter(block.bytes, block.last, out);

    if (block.open) return;
    StageTotals counted;
    counted.add(pipeline_);
    out.afterwards([&totals = totals_, counted = std::move(counted)] { totals.add(counted); });
  }

 private:
  void filter(std::string_view in, bool last, Output& out) {
    Step step;
    do {
      step = pipeline_.step(in, out.room(step_size), last);
      in.remove_prefix(step.consumed);
      out.commit(step.produced);
    } while (step.status == Status::need_output);
    if (step.status == Status::error) fail(out);
  }

  /// The pipeline counts from its last reset; the totals hold all that came before.
  [[noreturn]] void fail(Output& out) {
    out.wait_for_turn();
    Error error = pipeline_.error();
    if (!totals_.stages().empty()) error.offset += totals_.stages()[error.stage].bytes_in;
    throw DataError(error, pipeline_.describe(error));
  }

  Pipeline pipeline_;
  StageTotals& totals_;
  const io::SharedFile* file_;
  io::Buffer piece_;
};

}  // namespace

StageTotals filter_stream(Source& source, Sink& sink, const Plan& plan,
                          const std::function<Pipeline()>& make_pipeline) {
  const bool divisible = make_pipeline().traits().resets_at_line_feed;
  StageTotals totals;
  run_blocks(source, sink, plan, divisible ? Cutter(LineFeedCutter(plan.block_size)) : cut_anywhere,
             [&] { return std::make_unique<StreamWorker>(make_pipeline(), totals); });
  return totals;
}

StageTotals filter_file(const io::SharedFile& file, Sink& sink, const Plan& plan,
                        const std::function<Pipeline()>& make_pipeline) {
  StageTotals totals;
  RangeCutter cutter(file, 2 * plan.block_size, max_blocks_in_line * plan.block_size);
  run_blocks([&](io::Buffer&) { return cutter.next(); }, sink, plan,
             [&] { return std::make_unique<StreamWorker>(make_pipeline(), totals, &file); });
  return totals;
}

}  // namespace escpipe::parallel
