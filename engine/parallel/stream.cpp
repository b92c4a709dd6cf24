#include "engine/parallel/stream.hpp"

#include <algorithm>
#include <any>
#include <array>
#include <limits>
#include <memory>
#include <utility>

namespace escpipe::parallel {
namespace {

/// A line longer than this many blocks is filtered piece by piece, by one pipeline.
constexpr std::size_t max_blocks_in_line = 4;
constexpr std::size_t step_size = 64 * 1024;
/// Small enough to be filtered while it is still in the cache.
constexpr std::size_t piece_size = 128 * 1024;

/// Searching backwards goes a byte at a time, so a forward search first finds the stretch for it.
std::size_t size_of_whole_lines(std::string_view bytes) {
  constexpr std::size_t stretch = 1024;
  while (!bytes.empty()) {
    const std::size_t start = bytes.size() - std::min(bytes.size(), stretch);
    if (bytes.find('\n', start) != std::string_view::npos) return bytes.rfind('\n') + 1;
    bytes = bytes.substr(0, start);
  }
  return 0;
}

class LineFeedCutter {
 public:
  explicit LineFeedCutter(std::size_t block_size) : max_line_(max_blocks_in_line * block_size) {}

  Cut operator()(const Pending& pending) {
    const std::string_view bytes = pending.bytes;
    if (pending.last) return {bytes.size()};
    if (const std::size_t size = size_of_whole_lines(bytes); size > 0) {
      inside_line_ = false;
      return {size};
    }
    inside_line_ = inside_line_ || pending.idle || bytes.size() >= max_line_;
    return inside_line_ ? Cut{bytes.size(), true} : Cut{};
  }

 private:
  std::size_t max_line_;
  bool inside_line_ = false;
};

Cut cut_anywhere(const Pending& pending) { return {pending.bytes.size(), true}; }

/// The note of a block that has no bytes: its worker reads them, while others read theirs.
struct FileRange {
  const io::SharedFile* file;
  /// The last block goes on to the end of the file, wherever that is by then.
  std::uint64_t end = std::numeric_limits<std::uint64_t>::max();
};

/// Divides a file into ranges, at line feeds, without reading all of it.
class RangeCutter {
 public:
  RangeCutter(const io::SharedFile& file, std::size_t block_size)
      : file_(file), block_size_(block_size) {}

  Block next() {
    std::array<char, 16 * 1024> window;
    const std::uint64_t start = offset_ + 2 * block_size_;
    // A block that follows an open one waits for it, so looking far for its end would gain nothing.
    const std::uint64_t limit = start + (open_ ? window.size() : max_blocks_in_line * block_size_);
    for (std::uint64_t at = start; at < limit;) {
      const auto wanted =
          std::span(window).first(std::min<std::uint64_t>(window.size(), limit - at));
      const std::string_view seen(window.data(), file_.peek_at(at, wanted));
      if (seen.empty())
        return {.offset = offset_, .note = FileRange{&file_}, .continues = open_, .last = true};
      const std::size_t line_feed = seen.find('\n');
      if (line_feed != std::string_view::npos) return take(at + line_feed + 1, false);
      at += seen.size();
    }
    return take(limit, true);
  }

 private:
  Block take(std::uint64_t end, bool open) {
    return {.offset = std::exchange(offset_, end),
            .note = FileRange{&file_, end},
            .continues = std::exchange(open_, open),
            .open = open};
  }

  const io::SharedFile& file_;
  std::size_t block_size_;
  std::uint64_t offset_ = 0;
  bool open_ = false;
};

class StreamWorker final : public Worker {
 public:
  StreamWorker(Pipeline pipeline, StageTotals& totals, CharsetCensus* census)
      : pipeline_(std::move(pipeline)), totals_(totals), census_(census) {}

  void process(const Block& block, Output& out) override {
    if (!block.continues) pipeline_.reset();
    if (const auto* range = std::any_cast<FileRange>(&block.note)) filter_range(block, *range, out);
    filter(block.bytes, block.last, out);
    census_.end_block(out);

    if (block.open) return;
    StageTotals counted;
    counted.add(pipeline_);
    out.afterwards([&totals = totals_, counted = std::move(counted)] { totals.add(counted); });
  }

 private:
  void filter_range(const Block& block, const FileRange& range, Output& out) {
    for (std::uint64_t at = block.offset; at < range.end;) {
      const std::span<char> room = piece_.room(std::min<std::uint64_t>(piece_size, range.end - at));
      const std::size_t size = range.file->read_at(at, room);
      if (size == 0 && block.last) return;
      if (size == 0) throw io::shrunk_file_error();
      filter({room.data(), size}, false, out);
      at += size;
    }
  }

  void filter(std::string_view in, bool last, Output& out) {
    Step step;
    do {
      const std::span<char> room = out.room(step_size);
      step = pipeline_.step(in, room, last);
      census_.note_input(in.substr(0, step.consumed));
      census_.note_output({room.data(), step.produced});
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
  CensusTaker census_;
  io::Buffer piece_;
};

}  // namespace

StageTotals filter_stream(Source& source, Sink& sink, const Plan& plan,
                          const std::function<Pipeline()>& make_pipeline, CharsetCensus* census) {
  const bool divisible = make_pipeline().traits().resets_at_line_feed;
  StageTotals totals;
  run_blocks(source, sink, plan, divisible ? Cutter(LineFeedCutter(plan.block_size)) : cut_anywhere,
             [&] { return std::make_unique<StreamWorker>(make_pipeline(), totals, census); });
  return totals;
}

StageTotals filter_file(const io::SharedFile& file, Sink& sink, const Plan& plan,
                        const std::function<Pipeline()>& make_pipeline, CharsetCensus* census) {
  StageTotals totals;
  RangeCutter cutter(file, plan.block_size);
  run_blocks([&](io::Buffer&) { return cutter.next(); }, sink, plan,
             [&] { return std::make_unique<StreamWorker>(make_pipeline(), totals, census); });
  return totals;
}

}  // namespace escpipe::parallel
