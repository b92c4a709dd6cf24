#include "engine/parallel/block_reader.hpp"

#include <utility>

namespace escpipe::parallel {

Block BlockReader::next(io::Buffer& buffer) {
  buffer.append(carried_.view());
  if (carried_.capacity() > large_block) carried_ = {};
  for (std::size_t seen = 0;; seen = buffer.size()) {
    if (buffer.size() > large_block) gates_.before_growing(buffer.size());
    const bool idle = !fill(buffer, buffer.size() == seen);
    if (failure_ && buffer.empty()) std::rethrow_exception(failure_);
    Cut cut = cutter_({buffer.view(), offset_, seen, ended_, idle});
    if (cut.size == 0 && ended_) cut.size = buffer.size();
    if (cut.size > 0 || ended_) return take(buffer, std::move(cut));
    if (failure_) std::rethrow_exception(failure_);
  }
}

/// Reads up to `block_size_` more bytes, and waits only if it must. False if the source is idle.
bool BlockReader::fill(io::Buffer& buffer, bool must_grow) {
  if (failure_) return false;
  // Behind a cutter that takes little, carried bytes would otherwise pile up.
  std::size_t wanted = block_size_;
  if (!must_grow && buffer.size() >= 2 * block_size_) wanted = 0;
  try {
    while (wanted > 0 && !ended_) {
      if (!source_.ready()) {
        if (!must_grow) return false;
        gates_.before_waiting();
      }
      const std::size_t size = source_.read(buffer.room(wanted + block_padding).first(wanted));
      buffer.commit(size);
      wanted -= size;
      ended_ = size == 0;
      must_grow = false;
    }
    return ended_ || source_.ready();
  } catch (const std::exception&) {
    failure_ = std::current_exception();
    return false;
  }
}

Block BlockReader::take(io::Buffer& buffer, Cut cut) {
  buffer.room(block_padding);
  carried_.clear();
  carried_.append(buffer.view().substr(cut.size));
  const bool last = ended_ && carried_.empty();
  const bool open = cut.open && !last;
  return {.bytes = buffer.view().substr(0, cut.size),
          .offset = std::exchange(offset_, offset_ + cut.size),
          .note = std::move(cut.note),
          .continues = std::exchange(open_, open),
          .open = open,
          .last = last};
}

}  // namespace escpipe::parallel
