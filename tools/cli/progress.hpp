#pragma once

#include <chrono>
#include <future>
#include <string>
#include <thread>

#include <escpipe/jobs.hpp>

#include "tools/cli/console.hpp"

namespace escpipe::cli {

/// "1.5 MiB"
std::string human_size(double bytes);

/// Keeps a bar on the console while it lives.
class ProgressBar {
 public:
  /// A bar that was not `asked_for` appears only after a second.
  ProgressBar(Console& console, const jobs::Progress& progress, bool asked_for);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { remove(); }

  /// For a job that has run to its end. A bar that was asked for stays on the screen.
  void finish();

 private:
  void run(const std::future<void>& stopped);
  void draw();
  void remove();

  Console& console_;
  const jobs::Progress& progress_;
  bool asked_for_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::promise<void> stop_;
  std::thread thread_;
};

}  // namespace escpipe::cli
