#include <escpipe/detail/pump_buffer.hpp>

#include <array>
#include <mutex>
#include <utility>

namespace escpipe::detail {
namespace {

/// The large buffers that are not lent. Each is allocated when first needed, and then kept.
struct Shelf {
  std::mutex mutex;
  std::array<std::unique_ptr<char[]>, PumpBuffer::max_large_buffers> buffers;
  std::size_t count = buffers.size();
};

Shelf& shelf() {
  // Never destroyed: a static io_context may drop its pumps after this file's statics are gone.
  static auto* const shelf = new Shelf;
  return *shelf;
}

}  // namespace

PumpBuffer::PumpBuffer() {
  Shelf& spare = shelf();
  const std::lock_guard lock(spare.mutex);
  if (spare.count == 0) {
    size_ = small_size;
  } else {
    bytes_ = std::move(spare.buffers[spare.count - 1]);
  }
  if (!bytes_) bytes_ = std::make_unique_for_overwrite<char[]>(size_);
  if (size_ == large_size) --spare.count;
}

PumpBuffer::~PumpBuffer() {
  if (size_ != large_size) return;
  Shelf& spare = shelf();
  const std::lock_guard lock(spare.mutex);
  spare.buffers[spare.count++] = std::move(bytes_);
}

}  // namespace escpipe::detail
