#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <map>
#include <mutex>
#include <vector>

#include <escpipe/io.hpp>

#include "engine/io/buffer.hpp"
#include "engine/parallel/blocks.hpp"
#include "engine/parallel/buffer_pool.hpp"

namespace escpipe::parallel {

/// Unwinds a thread once the run has failed. Not a `std::exception`, so that no worker takes it
/// for a fault of its own.
struct Cancelled {};

/// What is yet to be written of one block's output.
struct Result {
  io::Buffer bytes;
  /// What `bytes` stand for, before compression.
  std::uint64_t plain_size = 0;
  std::vector<std::function<void()>> afterwards;
  std::exception_ptr failure;
};

/// Writes the results of blocks in the order of their numbers, and bounds how many are under way.
/// Whoever holds the turn writes, so no thread is set aside for it. Calls that wait throw
/// `Cancelled`.
class OrderedWriter {
 public:
  OrderedWriter(Sink& sink, const Plan& plan, std::size_t max_blocks);

  bool has_room();
  void wait_for_room();
  /// Gives the next block its number.
  std::uint64_t admit(std::size_t input_size);
  /// Whether every admitted block has been written by then.
  bool drains_within(std::chrono::milliseconds time);

  bool has_turn(std::uint64_t block) const { return turn_ == block; }
  void wait_for_turn(std::uint64_t block);
  /// Writes and empties the bytes of the block that has the turn.
  void write(Result& result);

  /// Takes the rest of a block, to be written now or by the thread that finishes the one before.
  void finish(std::uint64_t block, Result result);

  /// For the bytes of a result.
  io::Buffer empty_buffer() { return buffers_.take(); }

  /// For when all threads have ended. Throws the run's failure, if any.
  void close();

 private:
  struct Slot {
    std::size_t input_size = 0;
    bool finished = false;
    Result result;
  };

  bool within_limits() const;
  template <class Condition>
  void wait_until(Condition condition);
  template <class Action>
  void in_turn(Action action);

  Sink& sink_;
  const Plan& plan_;
  std::size_t max_blocks_;
  BufferPool buffers_;
  /// These two belong to the holder of the turn.
  std::uint64_t plain_size_ = 0;
  bool wrote_ = false;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<std::uint64_t> turn_ = 0;
  std::map<std::uint64_t, Slot> under_way_;
  std::size_t input_under_way_ = 0;
  std::exception_ptr failure_;
};

}  // namespace escpipe::parallel
