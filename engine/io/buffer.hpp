#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>
#include <span>
#include <string_view>
#include <tuple>
#include <utility>

namespace escpipe::io {

/// Bytes that grow at the end. Unlike a string it lends out its spare room, uninitialised.
class Buffer {
 public:
  Buffer() = default;
  Buffer(Buffer&& other) noexcept { *this = std::move(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    data_ = std::move(other.data_);
    size_ = std::exchange(other.size_, 0);
    capacity_ = std::exchange(other.capacity_, 0);
    return *this;
  }

  std::string_view view() const { return {start(), size_}; }
  std::size_t size() const { return size_; }
  std::size_t capacity() const { return capacity_; }
  bool empty() const { return size_ == 0; }

  /// Room for `size` more bytes. `commit` says how many of them were filled.
  std::span<char> room(std::size_t size) {
    if (capacity_ - size_ < size) grow(std::max(size_ + size, 2 * capacity_));
    return {start() + size_, size};
  }
  void commit(std::size_t size) { size_ += size; }

  void append(std::string_view bytes) {
    commit(bytes.copy(room(bytes.size()).data(), bytes.size()));
  }

  void clear() { size_ = 0; }
  void keep_first(std::size_t size) { size_ = std::min(size_, size); }

 private:
  /// Large allocations begin 16 bytes into a page. On AMD's Zen 3, `read` is four times slower if
  /// its target lies 1 to 31 bytes further into a page than its source, which begins one.
  static constexpr std::size_t lead = 64;

  char* start() const { return data_ ? data_.get() + lead : nullptr; }

  // realloc moves a large buffer's pages instead of copying them, so it is never held twice.
  void grow(std::size_t capacity) {
    void* larger = std::realloc(data_.get(), lead + capacity);
    if (!larger) throw std::bad_alloc();
    std::ignore = data_.release();
    data_.reset(static_cast<char*>(larger));
    capacity_ = capacity;
  }

  struct Free {
    void operator()(char* data) const { std::free(data); }
  };

  std::unique_ptr<char, Free> data_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace escpipe::io
