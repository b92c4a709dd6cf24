#include "tools/archive/framing/archive_source.hpp"

namespace escpipe::archive {

ArchiveSource::ArchiveSource(Source& inner, bool goes_on)
    : inner_(inner),
      decompressed_(dynamic_cast<io::DecompressedSource*>(&inner)),
      goes_on_(goes_on) {
  if (!decompressed_) return;
  decompressed_->survive_damage([this](std::uint64_t offset) { member_start_ = offset; });
}

ArchiveSource::~ArchiveSource() {
  // The watcher must not outlive this.
  if (decompressed_) decompressed_->survive_damage();
}

std::size_t ArchiveSource::read(std::span<char> into) {
  while (!ended_) {
    try {
      const std::size_t size = inner_.read(into);
      offset_ += size;
      return size;
    } catch (const IoError& error) {
      if (!decompressed_ || error.kind() != IoError::Kind::damaged_data) throw;
      gaps_.push_back({offset_, member_start_, error.what()});
      ended_ = !goes_on_;
    }
  }
  return 0;
}

}  // namespace escpipe::archive
