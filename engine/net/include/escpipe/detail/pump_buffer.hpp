// Not part of the interface.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include <escpipe/filter.hpp>

namespace escpipe::detail {

/// The memory that a pump holds while bytes are in flight. Large pieces are faster, but a peer that
/// stalls keeps its piece. So the process lends a few large buffers, and other pumps get small
/// ones.
class ESCPIPE_EXPORT PumpBuffer {
 public:
  static constexpr std::size_t large_size = 256 * 1024;
  static constexpr std::size_t small_size = 16 * 1024;
  static constexpr std::size_t max_large_buffers = 64;

  PumpBuffer();
  PumpBuffer(const PumpBuffer&) = delete;
  PumpBuffer& operator=(const PumpBuffer&) = delete;
  ~PumpBuffer();

  std::span<char> input() const noexcept { return {bytes_.get() + lead, size_ / 2 - lead}; }
  std::span<char> output() const noexcept { return {bytes_.get() + size_ / 2, size_ / 2}; }

 private:
  /// Keeps reads off the start of a page, which is slow on some processors.
  static constexpr std::size_t lead = 64;

  std::unique_ptr<char[]> bytes_;
  std::size_t size_ = large_size;
};

}  // namespace escpipe::detail
