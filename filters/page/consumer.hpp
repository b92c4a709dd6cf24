#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <escpipe/codec.hpp>

#include "filters/page/output_buffer.hpp"

namespace escpipe::page {

/// The most of a page that is read at once.
inline constexpr std::size_t max_slice = std::size_t{16} * 1024;

/// Does something with a page once it is UTF-8. After each `read` or `finish`, call `take_output`
/// until it gives nothing. Any of the three may throw `std::bad_alloc`.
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
  /// See `Traits::output_type`.
  virtual std::string_view output_type() const { return {}; }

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
