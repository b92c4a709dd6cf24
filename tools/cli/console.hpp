#pragma once

#include <cstddef>
#include <mutex>
#include <string>
#include <string_view>

namespace escpipe::cli {

/// Standard error, shared by the messages of all threads and one line that is redrawn.
class Console {
 public:
  /// Prints "escpipe: " and the message, as a line of its own.
  void say(std::string_view message);

  /// Prints whole lines of our own.
  void print(const std::string& lines);

  /// Replaces the redrawn line. Empty text removes it.
  void show_status(const std::string& text);

  /// Leaves the redrawn line where it is, for good.
  void keep_status();

 private:
  std::string erasure();

  std::mutex mutex_;
  std::size_t status_width_ = 0;
};

}  // namespace escpipe::cli
