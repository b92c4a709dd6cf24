#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <memory>

namespace escpipe::parallel {

/// How many threads may work, the caller's included. Copies share the allowance, so a thread that
/// one job no longer needs can help another.
class Threads {
 public:
  Threads(unsigned count = 1);

  unsigned count() const { return count_; }

  /// Claims the right to start one more thread.
  bool try_borrow() const;
  void give_back() const { ++*spare_; }

 private:
  unsigned count_;
  std::shared_ptr<std::atomic<unsigned>> spare_;
};

/// The cores that this process may run on.
unsigned available_cores();

/// Calls `work(0)` to `work(count - 1)` side by side. `work` must not throw.
void for_each_index(std::size_t count, const Threads& threads,
                    const std::function<void(std::size_t)>& work);

}  // namespace escpipe::parallel
