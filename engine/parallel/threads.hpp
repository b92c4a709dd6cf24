#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <thread>
#include <utility>
#include <vector>

namespace escpipe::parallel {

/// An allowance of threads, the caller's included. Copies share it, so a thread that one run no
/// longer needs can help another.
class Threads {
 public:
  Threads(unsigned count = 1);

  unsigned count() const { return count_; }

 private:
  friend class Crew;
  friend class MemoryPermit;
  struct Shared;

  unsigned count_;
  std::shared_ptr<Shared> shared_;
};

/// The threads that help one caller. One thread at a time may use it.
class Crew {
 public:
  explicit Crew(Threads allowance) : allowance_(std::move(allowance)) {}
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  /// Joins them all. Meanwhile the caller does not count against the allowance.
  ~Crew();

  /// Runs `work`, which must not throw, on a new thread. False if the allowance or the system has
  /// none to spare: those that run must then do the work.
  bool try_start(const std::function<void()>& work) noexcept;

  std::size_t size() const { return threads_.size(); }

 private:
  Threads allowance_;
  std::vector<std::thread> threads_;
};

/// A lock that is held while working on a large block. Of the runs that share a `Threads`, only one
/// (the owner) holds it at a time, so memory does not grow with the files that run side by side.
/// The owner may hold it several times over.
class MemoryPermit {
 public:
  /// Waits until no other owner has it.
  MemoryPermit(const Threads& allowance, const void* owner);
  MemoryPermit(const MemoryPermit&) = delete;
  MemoryPermit& operator=(const MemoryPermit&) = delete;
  ~MemoryPermit();

 private:
  Threads::Shared& shared_;
};

/// Calls `work(0)` to `work(count - 1)` side by side, up to `most_at_once`. If one throws, no more
/// are started, and the exception is thrown when the others have returned.
void for_each_index(std::size_t count, const Threads& threads,
                    const std::function<void(std::size_t)>& work,
                    std::size_t most_at_once = SIZE_MAX);

}  // namespace escpipe::parallel
