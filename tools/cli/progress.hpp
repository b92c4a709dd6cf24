#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <future>
#include <optional>
#include <string>
#include <thread>

#include "tools/cli/console.hpp"

namespace escpipe::cli {

/// "1.5 MiB"
std::string human_size(double bytes);

/// Keeps a bar on the console while it lives.
class ProgressBar {
 public:
  /// `done` counts towards `total`, if that is known. A bar that was not `asked_for` appears only
  /// after a second, and is removed at the end.
  ProgressBar(Console& console, const std::atomic<std::uint64_t>& done,
              std::optional<std::uint64_t> total, bool asked_for);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

 private:
  void run(const std::future<void>& stopped);
  void draw();

  Console& console_;
  const std::atomic<std::uint64_t>& done_;
  std::optional<std::uint64_t> total_;
  bool asked_for_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::promise<void> stop_;
  std::thread thread_;
};

}  // namespace escpipe::cli
