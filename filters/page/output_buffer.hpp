#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <memory>
#include <string_view>
#include <utility>

#include <escpipe/codec.hpp>

namespace escpipe::page {

/// Collects bytes, and grows if it must. `kernel_overrun` bytes after them may be read.
class OutputBuffer {
 public:
  explicit OutputBuffer(std::size_t capacity) { reallocate(capacity); }

  void put(char byte) {
    *room(1) = byte;
    ++end_;
  }
  void put(std::string_view bytes) { end_ += bytes.copy(room(bytes.size()), bytes.size()); }

  /// Faster, for bytes that may be read past their end, as a sink's text may.
  void put_padded(std::string_view bytes) {
    constexpr std::size_t step = 32;
    char* const to = room(bytes.size());
    end_ = to + bytes.size();
    std::size_t copied = 0;
    do std::memcpy(to + copied, bytes.data() + copied, step);
    while ((copied += step) < bytes.size());
  }

  /// Where `size` bytes may be written, and `kernel_overrun` more scribbled on. Then `set_end`.
  char* room(std::size_t size) {
    if (size > static_cast<std::size_t>(limit_ - end_)) [[unlikely]] {
      reallocate(this->size() + std::max(this->size(), size));
    }
    return end_;
  }
  char* end() const { return end_; }
  void set_end(char* end) { end_ = end; }

  std::size_t size() const { return end_ - bytes_.get(); }
  std::string_view view() const { return {bytes_.get(), end_}; }

  /// Empties the buffer. The result is valid until the next write.
  std::string_view take() { return {bytes_.get(), std::exchange(end_, bytes_.get())}; }

 private:
  [[gnu::noinline]] void reallocate(std::size_t capacity) {
    auto larger = std::make_unique_for_overwrite<char[]>(capacity + kernel_overrun);
    end_ = std::copy(bytes_.get(), end_, larger.get());
    limit_ = larger.get() + capacity;
    bytes_ = std::move(larger);
  }

  std::unique_ptr<char[]> bytes_;
  char* end_ = nullptr;
  char* limit_ = nullptr;
};

}  // namespace escpipe::page
