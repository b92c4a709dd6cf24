#pragma once

#include <cstddef>
#include <mutex>
#include <utility>
#include <vector>

#include "engine/io/buffer.hpp"

namespace escpipe::parallel {

/// Buffers for any thread to reuse, since fresh memory costs a page fault every 4 KiB.
class BufferPool {
 public:
  explicit BufferPool(std::size_t block_size) : usual_capacity_(8 * block_size) {}

  /// An empty one: the last given back, which is the likeliest to be in a cache.
  io::Buffer take() {
    const std::lock_guard lock(mutex_);
    io::Buffer buffer;
    if (spare_.empty()) {
      buffer.room(usual_capacity_);
    } else {
      buffer = std::move(spare_.back());
      spare_.pop_back();
    }
    return buffer;
  }

  void give_back(io::Buffer buffer) {
    if (buffer.capacity() == 0 || buffer.capacity() > max_kept_capacity) return;
    buffer.clear();
    const std::lock_guard lock(mutex_);
    spare_.push_back(std::move(buffer));
  }

 private:
  static constexpr std::size_t max_kept_capacity = 8 << 20;

  /// Only the part that is used takes memory, and a buffer that never grows is never copied.
  std::size_t usual_capacity_;
  std::mutex mutex_;
  std::vector<io::Buffer> spare_;
};

}  // namespace escpipe::parallel
