#include "engine/parallel/stream.hpp"

#include <cstring>
#include <memory>
#include <utility>

namespace escpipe::parallel {
namespace {

/// A line longer than this many blocks is filtered piece by piece, by one pipeline.
constexpr std::size_t max_blocks_in_line = 4;
constexpr std::size_t step_size = 64 * 1024;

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
  StreamWorker(Pipeline pipeline, StageTotals& totals)
      : pipeline_(std::move(pipeline)), totals_(totals) {}

  void process(const Block& block, Output& out) override {
    if (!block.continues) pipeline_.reset();
    std::string_view in = block.bytes;
    Step step;
    do {
      step = pipeline_.step(in, out.room(step_size), block.last);
      in.remove_prefix(step.consumed);
      out.commit(step.produced);
    } while (step.status == Status::need_output);

    if (step.status == Status::error) fail(out);
    if (block.open) return;
    StageTotals counted;
    counted.add(pipeline_);
    out.afterwards([&totals = totals_, counted = std::move(counted)] { totals.add(counted); });
  }

 private:
  /// The pipeline counts from its last reset; the totals hold all that came before.
  [[noreturn]] void fail(Output& out) {
    out.wait_for_turn();
    Error error = pipeline_.error();
    if (!totals_.stages().empty()) error.offset += totals_.stages()[error.stage].bytes_in;
    throw DataError(error, pipeline_.describe(error));
  }

  Pipeline pipeline_;
  StageTotals& totals_;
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

}  // namespace escpipe::parallel
