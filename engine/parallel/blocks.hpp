// Runs a stream over threads.
//
// The stream is cut into blocks, which wait in one queue, under one mutex, until they are written.
// All threads run the same loop: read the next block, if nobody is reading and the queue is short;
// otherwise take the oldest block that nobody has started, give it to a worker, and compress the
// result; otherwise help the source, by decompressing ahead of the reader. The block at the head of
// the queue has the turn, and only it may write. The thread that finishes it writes it, and then
// the finished blocks behind it. A block that was cut inside a record is open: it leaves its worker
// to the next block, which does not start before that. A failure stays with its block until that
// has the turn, so the earliest in the stream ends the run.
#pragma once

#include <any>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <string_view>

#include <escpipe/io.hpp>

#include "engine/io/buffer.hpp"
#include "engine/io/compression.hpp"
#include "engine/parallel/output.hpp"
#include "engine/parallel/threads.hpp"

namespace escpipe::parallel {

/// The bytes that have been read and are in no block yet.
struct Pending {
  std::string_view bytes;
  /// Of `bytes` in the stream.
  std::uint64_t offset = 0;
  /// How many of them the previous call was shown too, so that a search can go on from there.
  std::size_t seen = 0;
  /// The stream ends with them. If the cutter then takes nothing, they all make the last block.
  bool last = false;
  /// No more will come soon: whatever can be answered should be taken now.
  bool idle = false;
};

/// Where the next block ends.
struct Cut {
  /// 0 asks for more bytes, which are held in memory: the cutter must set a limit, past which it
  /// throws or makes open cuts. Take all that can be taken, since the rest is copied.
  std::size_t size = 0;
  /// The cut is inside a line or a record, so the next block goes to the same worker, afterwards.
  bool open = false;
  /// Whatever the worker should know of the block. It becomes `Block::note`.
  std::any note;
};

/// Called by one thread at a time, in stream order, before any worker sees the bytes.
using Cutter = std::function<Cut(const Pending&)>;

/// This many bytes after a block may be read. Their values mean nothing.
inline constexpr std::size_t block_padding = 64;

/// A block of more bytes than this needs the `MemoryPermit`.
inline constexpr std::size_t large_block = 4 << 20;

struct Block {
  std::string_view bytes;
  std::uint64_t offset = 0;
  std::any note;
  /// The block before it was open, and this worker had it.
  bool continues = false;
  bool open = false;
  /// Every stream that is read to its end has a last block, which may be empty and is never open.
  bool last = false;
};

/// What one thread needs to work on a block, such as a pipeline. A worker is reused,
/// except after a large block, whose memory it might keep.
class Worker {
 public:
  virtual ~Worker() = default;
  virtual void process(const Block& block, Output& out) = 0;
};

/// Called as a `Cutter` is, never at the same time as that, and never before the first cut.
using WorkerFactory = std::function<std::unique_ptr<Worker>()>;

/// Where a gzip member or zstd frame of the output ends.
enum class Members {
  per_block,
  /// At `Output::end_member`, and with each block that is not open.
  marked,
};

struct Plan {
  Threads threads;
  io::Compression compression = io::Compression::none;
  Members members = Members::per_block;
  /// Counted before compression. More is an `IoError` of the kind `output_limit`.
  std::uint64_t max_output = std::numeric_limits<std::uint64_t>::max();
  /// How much is read before the cutter is asked, and again each time that it asks for more.
  std::size_t block_size = 512 * 1024;
  /// For a run that continues the output of others: what the last of them returned.
  std::uint64_t earlier_output = 0;
};

/// Processes and writes all of `source`. Of the exceptions from the source, the
/// cutter, the workers and the sink, it throws the earliest in the stream, after writing the output
/// before it. The blocks under way add up to about 32 MiB at most, or there is only one. Returns
/// the size of the output so far, before compression.
std::uint64_t run_blocks(Source& source, Sink& sink, const Plan& plan, const Cutter& cutter,
                         const WorkerFactory& make_worker);

/// Gives the next block, and may put its bytes in the empty buffer. Called as a `Cutter` is.
using BlockMaker = std::function<Block(io::Buffer&)>;

/// The same for blocks that are not cut from a source. `next_block` must not wait for long.
void run_blocks(const BlockMaker& next_block, Sink& sink, const Plan& plan,
                const WorkerFactory& make_worker);

}  // namespace escpipe::parallel
