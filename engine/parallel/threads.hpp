#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <memory>
#include <thread>
#include <utility>
#include <vector>

namespace escpipe::parallel {

/// How many threads may work, the caller's included. Copies share the allowance, so a thread that
/// one job no longer needs can help another.
class Threads {
 public:
  Threads(unsigned count = 1);

  unsigned count() const { return count_; }

 private:
  friend class Crew;

  unsigned count_;
  std::shared_ptr<std::atomic<int>> spare_;
};

/// The threads that help one caller. One thread at a time may use it.
class Crew {
 public:
  explicit Crew(Threads allowance) : allowance_(std::move(allowance)) {}
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  /// Waits for them all, and meanwhile lends out the caller's place.
  ~Crew();

  /// Runs `work`, which must not throw, on a new thread. False if there is none to spare.
  bool try_start(const std::function<void()>& work);

  std::size_t size() const { return threads_.size(); }

 private:
  Threads allowance_;
  std::vector<std::thread> threads_;
};

/// The cores that this process may run on.
unsigned available_cores();

/// Calls `work(0)` to `work(count - 1)` side by side. `work` must not throw.
void for_each_index(std::size_t count, const Threads& threads,
                    const std::function<void(std::size_t)>& work);

}  // namespace escpipe::parallel
