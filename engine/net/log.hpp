#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <thread>

namespace escpipe::net {

/// Lines that a thread of its own writes, so that a reader who stalls holds up nobody. Those that
/// do not fit in the queue are dropped, and a line in their place says how many.
class Log {
 public:
  static constexpr std::size_t queue_size = 1 << 20;

  /// `write` is given whole lines. It may block, even past the end of this log, and may throw.
  /// `prefix` starts each line but those of `print`.
  Log(std::function<void(std::string_view)> write, std::string prefix);
  Log(const Log&) = delete;
  Log& operator=(const Log&) = delete;
  /// Waits for the queue to be written, but not for a reader who has stalled.
  ~Log();

  /// One line, without its end.
  void say(std::string_view message);
  /// Whole lines, as they are.
  void print(std::string lines);

 private:
  class Queue;

  std::string prefix_;
  std::shared_ptr<Queue> queue_;
  std::thread writer_;
};

}  // namespace escpipe::net
