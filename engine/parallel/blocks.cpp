#include "engine/parallel/blocks.hpp"

#include <algorithm>
#include <chrono>
#include <future>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "engine/parallel/block_output.hpp"
#include "engine/parallel/block_reader.hpp"
#include "engine/parallel/ordered_writer.hpp"

namespace escpipe::parallel {
namespace {

/// One stream is read by one thread at a time, so more than these would only take memory.
constexpr unsigned max_threads = 16;
/// With a second block each, a thread that finishes early need not wait for its turn.
constexpr unsigned blocks_per_thread = 2;

/// What an open block leaves to the next.
struct Handover {
  Worker* worker = nullptr;
  /// Only if a member is unfinished.
  std::optional<Packer> packer;
};

/// One block, as a thread has claimed it.
struct Claim {
  std::uint64_t number = 0;
  Block block;
  /// Instead of a block, if it could not be read.
  std::exception_ptr failure;
  Worker* worker = nullptr;
  std::future<Handover> from_previous;
  std::promise<Handover> to_next;
};

class Run {
 public:
  Run(Source& source, Sink& sink, const Plan& plan, const Cutter& cutter,
      const WorkerFactory& make_worker)
      : source_(source),
        plan_(plan),
        make_worker_(make_worker),
        threads_(std::min(plan.threads.count(), max_threads)),
        writer_(sink, plan, blocks_per_thread * threads_),
        reader_(source, cutter, plan.block_size, [this] { wait_for_input_or_drain(); }) {}

  void run() {
    crew_.emplace(plan_.threads);
    work();
    crew_.reset();
    writer_.close();
  }

 private:
  void work() {
    io::Buffer input;
    Packer packer;
    try {
      while (std::optional<Claim> claim = claim_block(input)) {
        writer_.finish(claim->number, process(*claim, packer));
      }
    } catch (const Cancelled&) {
      const std::lock_guard lock(reader_mutex_);
      exhausted_ = true;
    }
  }

  std::optional<Claim> claim_block(io::Buffer& input) {
    const std::lock_guard lock(reader_mutex_);
    if (exhausted_) return std::nullopt;
    writer_.wait_for_room();

    Claim claim;
    try {
      claim.block = reader_.next(input);
      if (!claim.block.continues) claim.worker = idle_worker();
    } catch (...) {
      claim.failure = std::current_exception();
    }
    claim.number = writer_.admit(claim.block.bytes.size());
    claim.from_previous = std::exchange(handover_, claim.to_next.get_future());

    exhausted_ = claim.block.last || claim.failure;
    if (!exhausted_ && crew_->size() + 1 < threads_) crew_->try_start([this] { work(); });
    return claim;
  }

  // A read cannot be interrupted, so none may wait while a block can still fail and end the run.
  void wait_for_input_or_drain() {
    while (!writer_.drains_within(std::chrono::milliseconds(1)) && !source_.ready()) continue;
  }

  Result process(Claim& claim, Packer& packer) {
    if (claim.failure) return {.failure = claim.failure};
    // If this block fails, the promise breaks, which releases the thread that waits for it.
    std::promise<Handover> to_next = std::move(claim.to_next);
    BlockOutput out(writer_, claim.number, packer);
    std::exception_ptr failure;
    try {
      take_over(claim, packer);
      claim.worker->process(claim.block, out);
      hand_over(claim, to_next, out, packer);
    } catch (...) {
      failure = std::current_exception();
    }
    try {
      out.pack(true);
    } catch (...) {
      failure = std::current_exception();
    }
    Result result = out.take_result();
    result.failure = failure;
    return result;
  }

  void take_over(Claim& claim, Packer& packer) const {
    if (claim.block.continues) {
      Handover handover = claim.from_previous.get();
      claim.worker = handover.worker;
      if (handover.packer) packer = std::move(*handover.packer);
    }
    if (!packer.compressor) packer.compressor = io::make_compressor(plan_.compression);
  }

  void hand_over(const Claim& claim, std::promise<Handover>& to_next, BlockOutput& out,
                 Packer& packer) {
    if (!claim.block.open) {
      const std::lock_guard lock(idle_mutex_);
      idle_workers_.push_back(claim.worker);
    } else if (plan_.members == Members::marked) {
      out.pack(false);
      to_next.set_value({claim.worker, std::exchange(packer, {})});
    } else {
      to_next.set_value({claim.worker});
    }
  }

  Worker* idle_worker() {
    const std::lock_guard lock(idle_mutex_);
    if (idle_workers_.empty()) return workers_.emplace_back(make_worker_()).get();
    Worker* worker = idle_workers_.back();
    idle_workers_.pop_back();
    return worker;
  }

  Source& source_;
  const Plan& plan_;
  const WorkerFactory& make_worker_;
  unsigned threads_;
  OrderedWriter writer_;

  std::mutex idle_mutex_;
  std::vector<std::unique_ptr<Worker>> workers_;
  std::vector<Worker*> idle_workers_;

  std::mutex reader_mutex_;
  BlockReader reader_;
  std::future<Handover> handover_;
  bool exhausted_ = false;
  std::optional<Crew> crew_;
};

}  // namespace

void run_blocks(Source& source, Sink& sink, const Plan& plan, const Cutter& cutter,
                const WorkerFactory& make_worker) {
  Run(source, sink, plan, cutter, make_worker).run();
}

}  // namespace escpipe::parallel
