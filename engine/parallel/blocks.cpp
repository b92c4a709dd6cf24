#include "engine/parallel/blocks.hpp"

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "engine/io/sources.hpp"
#include "engine/io/spares.hpp"
#include "engine/parallel/block_output.hpp"
#include "engine/parallel/block_reader.hpp"

namespace escpipe::parallel {
namespace {

/// With a second block each, a thread that finishes early need not wait for its turn.
constexpr std::size_t blocks_per_thread = 2;
constexpr std::size_t max_read_ahead = 2;
/// Of the blocks in the queue together. Only a block that is alone there may be larger.
constexpr std::size_t max_queued_bytes = 32 << 20;

using io::take_last;
using Lock = std::unique_lock<std::mutex>;

/// Unwinds a thread once the run has failed. Not a `std::exception`, so that no worker takes it
/// for a fault of its own.
struct Cancelled {};

/// A block in the queue, from the start of its reading to the end of its writing.
struct Slot {
  BlockResult result;
  io::Buffer input;
  Block block;
  std::unique_ptr<Worker> worker;
  bool finished = false;
};

/// Keeps what `action` throws, unless the block has failed already.
template <class Action>
void attempt(Slot& slot, Action action) noexcept {
  try {
    action();
  } catch (...) {
    if (!slot.result.failure) slot.result.failure = std::current_exception();
  }
}

class Run {
 public:
  Run(Sink& sink, const Plan& plan, const WorkerFactory& make_worker, io::ReadAhead* read_ahead)
      : plan_(plan),
        make_worker_(make_worker),
        read_ahead_(read_ahead),
        threads_(plan.threads.count()),
        writer_(sink, plan) {}

  std::uint64_t run(const BlockMaker& next_block) {
    next_block_ = &next_block;
    {
      Crew crew(plan_.threads);
      crew_ = &crew;
      work();
    }
    if (failure_) std::rethrow_exception(failure_);
    return writer_.close();
  }

  // A read cannot be interrupted, so none may wait while a block can still fail and end the run.
  void wait_until_written_or_ready(Source& source) {
    do {
      Lock lock(mutex_);
      written_.wait_for(lock, std::chrono::milliseconds(1),
                        [&] { return failure_ || queue_.size() == 1; });
      if (failure_) throw Cancelled();
      if (queue_.size() == 1) return;
    } while (!source.ready());
  }

  /// For the block that is being read, which has `size` bytes so far.
  void wait_for_memory(std::size_t size) {
    Lock lock(mutex_);
    wait_until(lock,
               [&] { return queue_.size() == 1 || queued_bytes_ + size <= max_queued_bytes; });
    std::optional<MemoryPermit>& permit = queue_.back().result.permit;
    lock.unlock();
    if (!permit) permit.emplace(plan_.threads, &writer_);
  }

 private:
  // Reading comes first, so that a slow source never waits for a thread to wake up. Helping it
  // comes last, since what a helper makes must be copied from another core's cache.
  void work() noexcept {
    ThreadScratch scratch;
    Lock lock(mutex_);
    try {
      while (!failure_ && !(all_read_ && started_ == read_)) {
        if (can_read()) {
          read(lock);
        } else if (can_start()) {
          process(lock, scratch);
        } else if (can_help_source()) {
          unlocked(lock, [&] { read_ahead_->do_task(); });
        } else {
          ++idle_threads_;
          task_ready_.wait(lock);
          --idle_threads_;
        }
      }
    } catch (...) {
      if (!lock) lock.lock();
      if (!failure_) failure_ = std::current_exception();
      written_.notify_all();
    }
    task_ready_.notify_all();
  }

  bool can_read() const {
    if (reading_ || all_read_) return false;
    if (queue_.size() >= blocks_per_thread * threads_ + max_read_ahead) return false;
    if (queued_bytes_ >= max_queued_bytes) return false;
    // A read may wait for earlier blocks to be written, so it takes another thread to read ahead.
    return read_ - started_ < (crew_->size() > 0 ? max_read_ahead : 1);
  }

  bool can_start() { return started_ < read_ && (!slot(started_).block.continues || left_worker_); }

  bool can_help_source() { return read_ahead_ && !all_read_ && read_ahead_->has_task(); }

  Slot& slot(std::uint64_t number) { return queue_[number - writer_.turn]; }

  /// Runs a task without the lock, and has another thread take the next, if there is one.
  template <class Task>
  void unlocked(Lock& lock, Task task) {
    const bool wanted = !failure_ && (can_read() || can_start() || can_help_source());
    if (wanted && idle_threads_ == 0 && crew_->size() + 1 < threads_) {
      crew_->try_start([this] { work(); });
      if (read_ahead_) read_ahead_->set_helpers(crew_->size());
    }
    lock.unlock();
    if (wanted) task_ready_.notify_one();
    task();
    lock.lock();
  }

  template <class Condition>
  void wait_until(Lock& lock, Condition condition) {
    written_.wait(lock, [&] { return failure_ || condition(); });
    if (failure_) throw Cancelled();
  }

  void read(Lock& lock) {
    Slot& next = queue_.emplace_back();
    next.input = take_last(spare_buffers_);
    reading_ = true;
    unlocked(lock, [&] { attempt(next, [&] { next.block = (*next_block_)(next.input); }); });
    if (!next.result.failure && !next.block.continues) {
      next.worker = take_last(spare_workers_);
      if (!next.worker)
        unlocked(lock, [&] { attempt(next, [&] { next.worker = make_worker_(); }); });
    }
    reading_ = false;
    all_read_ = next.block.last || next.result.failure;
    queued_bytes_ += next.block.bytes.size();
    ++read_;
  }

  void process(Lock& lock, ThreadScratch& scratch) {
    const std::uint64_t number = started_++;
    Slot& own = slot(number);
    if (own.block.continues) own.worker = std::move(left_worker_);
    if (own.worker) {
      own.result.bytes = take_last(spare_buffers_);
      const auto wait_for_turn = [this, number] {
        Lock waiting(mutex_);
        wait_until(waiting, [&] { return writer_.turn == number; });
      };
      BlockOutput out({own.block, number, wait_for_turn}, own.result, writer_, scratch);
      unlocked(lock, [&] { attempt(own, [&] { own.worker->process(own.block, out); }); });
      release_worker(own);
      recycle(std::move(own.input));
      if (plan_.compression != io::Compression::none)
        unlocked(lock, [&] { attempt(own, [&] { out.finish(); }); });
    }
    own.finished = true;
    if (writer_.turn == number) write_finished(lock);
  }

  void release_worker(Slot& own) {
    if (own.result.failure) return;
    if (own.block.open) {
      left_worker_ = std::move(own.worker);
    } else if (!own.result.permit) {
      spare_workers_.push_back(std::move(own.worker));
    }
    own.worker.reset();
  }

  void write_finished(Lock& lock) {
    while (!failure_ && !queue_.empty() && queue_.front().finished) {
      BlockResult& result = queue_.front().result;
      unlocked(lock, [&] {
        writer_.write(result);
        for (const auto& action : result.afterwards) action();
        if (result.failure) std::rethrow_exception(result.failure);
      });
      recycle(std::move(result.bytes));
      queued_bytes_ -= queue_.front().block.bytes.size();
      queue_.pop_front();
      ++writer_.turn;
      written_.notify_all();
    }
  }

  // Buffers are reused, since fresh memory costs a page fault every 4 KiB.
  void recycle(io::Buffer buffer) {
    buffer.clear();
    if (buffer.capacity() <= large_block) spare_buffers_.push_back(std::move(buffer));
  }

  const Plan& plan_;
  const WorkerFactory& make_worker_;
  const BlockMaker* next_block_ = nullptr;
  /// Null if the source has no work for other threads.
  io::ReadAhead* read_ahead_;
  std::size_t threads_;
  OrderedWriter writer_;

  /// Guards all below. A slot's contents belong to the thread that reads, processes or writes it.
  std::mutex mutex_;
  std::condition_variable task_ready_;
  std::condition_variable written_;
  Crew* crew_ = nullptr;
  unsigned idle_threads_ = 0;
  std::exception_ptr failure_;

  std::deque<Slot> queue_;
  std::size_t queued_bytes_ = 0;
  /// How many blocks have been read, and started.
  std::uint64_t read_ = 0;
  std::uint64_t started_ = 0;
  bool reading_ = false;
  bool all_read_ = false;

  /// What an open block has left for the next.
  std::unique_ptr<Worker> left_worker_;
  std::vector<std::unique_ptr<Worker>> spare_workers_;
  std::vector<io::Buffer> spare_buffers_;
};

}  // namespace

std::uint64_t run_blocks(Source& source, Sink& sink, const Plan& plan, const Cutter& cutter,
                         const WorkerFactory& make_worker) {
  Run run(sink, plan, make_worker, io::read_ahead_of(source));
  BlockReader reader(source, cutter, plan.block_size,
                     {.before_waiting = [&] { run.wait_until_written_or_ready(source); },
                      .before_growing = [&](std::size_t size) { run.wait_for_memory(size); }});
  return run.run([&](io::Buffer& buffer) { return reader.next(buffer); });
}

void run_blocks(const BlockMaker& next_block, Sink& sink, const Plan& plan,
                const WorkerFactory& make_worker) {
  Run(sink, plan, make_worker, nullptr).run(next_block);
}

}  // namespace escpipe::parallel
