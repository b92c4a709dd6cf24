#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include <escpipe/codec.hpp>

namespace escpipe::page {

/// The most of a page that is read at once, which bounds what is written at once.
inline constexpr std::size_t max_slice = std::size_t{16} * 1024;

/// Collects what is made of one slice. Its owner works out the capacity, so no write is checked.
class OutputBuffer {
 public:
  /// Kernels may scribble on `kernel_overrun` bytes more.
  explicit OutputBuffer(std::size_t capacity)
      : bytes_(std::make_unique_for_overwrite<char[]>(capacity + kernel_overrun)),
        end_(bytes_.get()) {}

  void put(char byte) { *end_++ = byte; }
  void put(std::string_view bytes) { end_ += bytes.copy(end_, bytes.size()); }

  char* end() const { return end_; }
  void set_end(char* end) { end_ = end; }

  /// Empties the buffer. The result is valid until the next write.
  std::string_view take() { return {bytes_.get(), std::exchange(end_, bytes_.get())}; }

 private:
  std::unique_ptr<char[]> bytes_;
  char* end_;
};

/// Does something with a page once it is UTF-8. Call `take_output` after each `read` or `finish`.
class Consumer {
 public:
  virtual ~Consumer() = default;

  /// Takes the next part of the page, of at most `max_slice` bytes.
  void read(std::string_view slice) {
    const std::size_t body = slice.size() - std::min(slice.size(), kernel_overrun);
    if (body > 0) read_padded(slice.substr(0, body));
    read_padded({tail_.data(), slice.substr(body).copy(tail_.data(), kernel_overrun)});
  }

  virtual void finish() = 0;
  virtual std::string_view take_output() = 0;
  virtual void reset() = 0;

  /// After an error, whose offset is in the UTF-8, nothing more is written.
  virtual Error error() const { return {}; }
  virtual std::uint64_t escapes() const = 0;

 private:
  /// `kernel_overrun` bytes after `text` may be read, and mean nothing.
  virtual void read_padded(std::string_view text) = 0;

  std::array<char, 2 * kernel_overrun> tail_{};
};

/// Takes the next slice off `page`.
inline std::string_view take_slice(std::string_view& page, std::size_t size = max_slice) {
  const std::string_view slice = page.substr(0, size);
  page.remove_prefix(slice.size());
  return slice;
}

}  // namespace escpipe::page
