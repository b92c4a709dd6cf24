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
  /// An empty one: the last given back, which is the likeliest to be in a cache.
  io::Buffer take() {
    const std::lock_guard lock(mutex_);
    io::Buffer buffer;
    if (spare_.empty()) {
      buffer.room(usual_capacity);
    } else {
      buffer = std::move(spare_.back());
      spare_.pop_back();
    }
    return buffer;
  }

  void give_back(io::Buffer buffer) {
    if (buffer.capacity() == 0 || buffer.capacity() > 2 * usual_capacity) return;
    buffer.clear();
    const std::lock_guard lock(mutex_);
    spare_.push_back(std::move(buffer));
  }

 private:
  /// Only the part that is used takes memory, and a buffer that never grows is never copied.
  static constexpr std::size_t usual_capacity = 4 << 20;

  std::mutex mutex_;
  std::vector<io::Buffer> spare_;
};

}  // namespace escpipe::parallel
