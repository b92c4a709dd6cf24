#include "engine/parallel/blocks.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "engine/parallel/block_output.hpp"
#include "engine/parallel/block_reader.hpp"
#include "engine/parallel/buffer_pool.hpp"
#include "engine/parallel/ordered_writer.hpp"

namespace escpipe::parallel {
namespace {

/// One stream is read by one thread at a time, so more than these would only take memory.
constexpr unsigned max_threads = 16;
/// With a second block each, a thread that finishes early need not wait for its turn.
constexpr unsigned blocks_per_thread = 2;
constexpr std::size_t max_queued = 2;

/// What an open block leaves to the next.
struct Handover {
  Worker* worker = nullptr;
  /// Only if a member is unfinished.
  std::optional<Packer> packer;
};

/// A block that has been read, and all that it takes to process it.
struct Ticket {
  io::Buffer input;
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
  Run(Sink& sink, const Plan& plan, const WorkerFactory& make_worker)
      : plan_(plan),
        make_worker_(make_worker),
        threads_(std::min(plan.threads.count(), max_threads)),
        writer_(sink, plan, blocks_per_thread * threads_ + max_queued),
        inputs_(plan.block_size) {}

  // A read cannot be interrupted, so none may wait while a block can still fail and end the run.
  void wait_for_input_or_drain(Source& source) {
    while (!writer_.drains_within(std::chrono::milliseconds(1)) && !source.ready()) continue;
  }

  void run(BlockMaker next_block) {
    next_block_ = std::move(next_block);
    crew_.emplace(plan_.threads);
    work();
    crew_.reset();
    writer_.close();
  }

 private:
  void work() {
    Packer packer;
    try {
      while (std::optional<Ticket> ticket = next_ticket()) {
        Result result = process(*ticket, packer);
        inputs_.give_back(std::move(ticket->input));
        writer_.finish(ticket->number, std::move(result));
      }
    } catch (const Cancelled&) {
      const std::lock_guard lock(queue_mutex_);
      exhausted_ = true;
      queue_changed_.notify_all();
    }
  }

  // No thread has a fixed role, so none sleeps while there is work. Reading comes first, so that a
  // slow source, such as an inflater, never waits for a thread to wake up.
  std::optional<Ticket> next_ticket() {
    std::unique_lock lock(queue_mutex_);
    for (;;) {
      if (should_read()) {
        reading_ = true;
        lock.unlock();
        Ticket ticket = read_block();
        lock.lock();
        reading_ = false;
        enqueue(std::move(ticket));
      } else if (!queue_.empty()) {
        Ticket ticket = std::move(queue_.front());
        queue_.pop_front();
        return ticket;
      } else if (exhausted_) {
        return std::nullopt;
      } else {
        queue_changed_.wait(lock);
      }
    }
  }

  bool should_read() {
    if (reading_ || exhausted_) return false;
    // A read may wait for queued blocks to be written, so it takes another thread to read ahead.
    return queue_.empty() ||
           (crew_->size() > 0 && queue_.size() < max_queued && writer_.has_room());
  }

  void enqueue(Ticket ticket) {
    exhausted_ = exhausted_ || ticket.block.last || ticket.failure;
    queue_.push_back(std::move(ticket));
    if (exhausted_) return queue_changed_.notify_all();
    queue_changed_.notify_one();
    if (crew_->size() + 1 < threads_) crew_->try_start([this] { work(); });
  }

  Ticket read_block() {
    writer_.wait_for_room();
    Ticket ticket{.input = inputs_.take()};
    try {
      ticket.block = next_block_(ticket.input);
      if (!ticket.block.continues) ticket.worker = idle_worker();
    } catch (...) {
      ticket.failure = std::current_exception();
    }
    ticket.number = writer_.admit(ticket.block.bytes.size());
    ticket.from_previous = std::exchange(handover_, ticket.to_next.get_future());
    return ticket;
  }

  Result process(Ticket& ticket, Packer& packer) {
    if (ticket.failure) return {.failure = ticket.failure};
    // If this block fails, the promise breaks, which releases the thread that waits for it.
    std::promise<Handover> to_next = std::move(ticket.to_next);
    BlockOutput out(writer_, ticket.number, packer);
    std::exception_ptr failure;
    try {
      take_over(ticket, packer);
      ticket.worker->process(ticket.block, out);
      hand_over(ticket, to_next, out, packer);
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

  void take_over(Ticket& ticket, Packer& packer) const {
    if (ticket.block.continues) {
      Handover handover = ticket.from_previous.get();
      ticket.worker = handover.worker;
      if (handover.packer) packer = std::move(*handover.packer);
    }
    if (!packer.compressor) packer.compressor = io::make_compressor(plan_.compression);
  }

  void hand_over(const Ticket& ticket, std::promise<Handover>& to_next, BlockOutput& out,
                 Packer& packer) {
    if (!ticket.block.open) {
      const std::lock_guard lock(idle_mutex_);
      idle_workers_.push_back(ticket.worker);
    } else if (plan_.members == Members::marked) {
      out.pack(false);
      to_next.set_value({ticket.worker, std::exchange(packer, {})});
    } else {
      to_next.set_value({ticket.worker});
    }
  }

  Worker* idle_worker() {
    const std::lock_guard lock(idle_mutex_);
    if (idle_workers_.empty()) return workers_.emplace_back(make_worker_()).get();
    Worker* worker = idle_workers_.back();
    idle_workers_.pop_back();
    return worker;
  }

  const Plan& plan_;
  const WorkerFactory& make_worker_;
  unsigned threads_;
  OrderedWriter writer_;

  std::mutex idle_mutex_;
  std::vector<std::unique_ptr<Worker>> workers_;
  std::vector<Worker*> idle_workers_;

  BufferPool inputs_;
  /// These two belong to the thread that is reading.
  BlockMaker next_block_;
  std::future<Handover> handover_;

  std::mutex queue_mutex_;
  std::condition_variable queue_changed_;
  std::deque<Ticket> queue_;
  bool reading_ = false;
  bool exhausted_ = false;
  std::optional<Crew> crew_;
};

}  // namespace

void run_blocks(Source& source, Sink& sink, const Plan& plan, const Cutter& cutter,
                const WorkerFactory& make_worker) {
  Run run(sink, plan, make_worker);
  BlockReader reader(source, cutter, plan.block_size, [&] { run.wait_for_input_or_drain(source); });
  run.run([&](io::Buffer& buffer) { return reader.next(buffer); });
}

void run_blocks(const BlockMaker& next_block, Sink& sink, const Plan& plan,
                const WorkerFactory& make_worker) {
  Run(sink, plan, make_worker).run(next_block);
}

}  // namespace escpipe::parallel
