#include "engine/parallel/threads.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>

namespace escpipe::parallel {

struct Threads::Shared {
  std::atomic<int> spare_threads;

  std::mutex mutex;
  std::condition_variable permits_returned;
  const void* permit_owner = nullptr;
  std::size_t permits = 0;
};

Threads::Threads(unsigned count)
    : count_(std::max(count, 1U)), shared_(std::make_shared<Shared>()) {
  shared_->spare_threads = static_cast<int>(count_ - 1);
}

Crew::~Crew() {
  if (threads_.empty()) return;
  ++allowance_.shared_->spare_threads;
  for (std::thread& thread : threads_) thread.join();
  --allowance_.shared_->spare_threads;
}

bool Crew::try_start(const std::function<void()>& work) noexcept {
  std::atomic<int>& spare = allowance_.shared_->spare_threads;
  int seen = spare;
  do {
    if (seen <= 0) return false;
  } while (!spare.compare_exchange_weak(seen, seen - 1));

  try {
    threads_.emplace_back([work, &spare] {
      work();
      ++spare;
    });
    return true;
  } catch (const std::exception&) {
    // The thread is not returned to the allowance, so the system is not asked again and again.
    return false;
  }
}

MemoryPermit::MemoryPermit(const Threads& allowance, const void* owner)
    : shared_(*allowance.shared_) {
  std::unique_lock lock(shared_.mutex);
  shared_.permits_returned.wait(
      lock, [&] { return shared_.permits == 0 || shared_.permit_owner == owner; });
  shared_.permit_owner = owner;
  ++shared_.permits;
  shared_.permits_returned.notify_all();  // Another thread of this owner may be waiting too.
}

MemoryPermit::~MemoryPermit() {
  const std::lock_guard lock(shared_.mutex);
  if (--shared_.permits == 0) shared_.permits_returned.notify_all();
}

void for_each_index(std::size_t count, const Threads& threads,
                    const std::function<void(std::size_t)>& work, std::size_t most_at_once) {
  std::atomic<std::size_t> next = 0;
  std::atomic_flag failed;
  std::exception_ptr failure;
  const std::function<void()> work_through = [&] {
    try {
      for (std::size_t index = next++; index < count; index = next++) work(index);
    } catch (...) {
      next = count;
      if (!failed.test_and_set()) failure = std::current_exception();
    }
  };
  {
    Crew crew(threads);
    while (crew.size() + 1 < std::min(count, most_at_once) && crew.try_start(work_through))
      continue;
    work_through();
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace escpipe::parallel
