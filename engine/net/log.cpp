#include "engine/net/log.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <utility>

namespace escpipe::net {

class Log::Queue {
 public:
  explicit Queue(std::string prefix) : prefix_(std::move(prefix)) {}

  void push(std::string lines) {
    const std::lock_guard lock(mutex_);
    // Once one is dropped, all are until the writer catches up, so the gap is in one place.
    if (dropped_ > 0 || bytes_ + lines.size() > queue_size) {
      ++dropped_;
    } else {
      bytes_ += entries_.emplace_back(std::move(lines)).size();
    }
    changed_.notify_all();
  }

  void write_until_closed(const std::function<void(std::string_view)>& write) {
    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait(lock, [this] { return !is_empty() || closed_; });
      if (is_empty()) return;
      writing_ = true;
      write_began_ = Clock::now();
      try {
        const std::string lines = pop();
        lock.unlock();
        write(lines);
      } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): there is nowhere to tell.
      }
      if (!lock.owns_lock()) lock.lock();
      writing_ = false;
      changed_.notify_all();
    }
  }

  /// Returns whether all is written. If not, the writer is stuck.
  bool close() {
    std::unique_lock lock(mutex_);
    closed_ = true;
    changed_.notify_all();
    const Clock::time_point deadline = Clock::now() + patience;
    while (writing_ || !is_empty()) {
      const Clock::time_point limit =
          writing_ ? std::min(deadline, write_began_ + patience) : deadline;
      if (changed_.wait_until(lock, limit) == std::cv_status::timeout) return false;
    }
    return true;
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::seconds patience{1};

  bool is_empty() const { return entries_.empty() && dropped_ == 0; }

  std::string pop() {
    if (entries_.empty()) {
      return fmt::format("{}lines dropped because the log was not read: {}\n", prefix_,
                         std::exchange(dropped_, 0));
    }
    std::string lines = std::move(entries_.front());
    entries_.pop_front();
    bytes_ -= lines.size();
    return lines;
  }

  std::string prefix_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::string> entries_;
  std::size_t bytes_ = 0;
  std::size_t dropped_ = 0;
  bool writing_ = false;
  Clock::time_point write_began_;
  bool closed_ = false;
};

Log::Log(std::function<void(std::string_view)> write, std::string prefix)
    : prefix_(std::move(prefix)),
      queue_(std::make_shared<Queue>(prefix_)),
      writer_([queue = queue_, write = std::move(write)] { queue->write_until_closed(write); }) {}

Log::~Log() { queue_->close() ? writer_.join() : writer_.detach(); }

void Log::say(std::string_view message) { print(fmt::format("{}{}\n", prefix_, message)); }

void Log::print(std::string lines) { queue_->push(std::move(lines)); }

}  // namespace escpipe::net
