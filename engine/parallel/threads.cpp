#include "engine/parallel/threads.hpp"

#include <sched.h>

#include <algorithm>
#include <system_error>

namespace escpipe::parallel {

Threads::Threads(unsigned count)
    : count_(std::max(count, 1U)), spare_(std::make_shared<std::atomic<int>>(count_ - 1)) {}

Crew::~Crew() {
  if (threads_.empty()) return;
  ++*allowance_.spare_;
  for (std::thread& thread : threads_) thread.join();
  --*allowance_.spare_;
}

bool Crew::try_start(const std::function<void()>& work) {
  std::atomic<int>& spare = *allowance_.spare_;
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
  } catch (const std::system_error&) {
    // The system has no more threads for us. Those that run will do the work.
    return false;
  }
}

unsigned available_cores() {
  cpu_set_t allowed;
  if (::sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return std::max(std::thread::hardware_concurrency(), 1U);
}

void for_each_index(std::size_t count, const Threads& threads,
                    const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  const auto work_through = [&] {
    for (std::size_t index = next++; index < count; index = next++) work(index);
  };
  Crew crew(threads);
  while (crew.size() + 1 < count && crew.try_start(work_through)) continue;
  work_through();
}

}  // namespace escpipe::parallel
