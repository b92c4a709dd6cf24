#pragma once

#include <cstddef>
#include <span>

#ifdef _WIN32
#include <windows.h>
#else
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace escpipe::testing {

/// One page, with an unmapped one on either side.
class FencedPage {
 public:
#ifdef _WIN32
  FencedPage()
      : size_(4096), mapping_(VirtualAlloc(nullptr, 3 * size_, MEM_RESERVE, PAGE_NOACCESS)) {
    VirtualAlloc(start(), size_, MEM_COMMIT, PAGE_READWRITE);
  }
  ~FencedPage() { VirtualFree(mapping_, 0, MEM_RELEASE); }
#else
  FencedPage()
      : size_(sysconf(_SC_PAGESIZE)),
        mapping_(mmap(nullptr, 3 * size_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
    mprotect(start(), size_, PROT_READ | PROT_WRITE);
  }
  ~FencedPage() { munmap(mapping_, 3 * size_); }
#endif
  FencedPage(const FencedPage&) = delete;
  FencedPage& operator=(const FencedPage&) = delete;

  std::span<char> against_a_fence(std::size_t size, bool upper) const {
    return {upper ? start() + size_ - size : start(), size};
  }

 private:
  char* start() const { return static_cast<char*>(mapping_) + size_; }

  std::size_t size_;
  void* mapping_;
};

}  // namespace escpipe::testing
