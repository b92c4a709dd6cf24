#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <string>

#include <escpipe/io.hpp>

#include "engine/io/sources.hpp"

namespace escpipe::archive {

/// A place in the uncompressed bytes at which the compressed ones were damaged.
struct Gap {
  std::uint64_t offset = 0;
  /// Where the bytes of the damaged member start. They cannot be trusted.
  std::uint64_t member_start = 0;
  std::string cause;
};

/// Notes damage to compressed data instead of throwing, so that the record it falls in can be
/// named. That takes an `io::DecompressedSource` from which nothing has been read: the errors of
/// any other source pass.
class ArchiveSource final : public Source {
 public:
  /// Unless it `goes_on` at the next member, the first gap is the end.
  ArchiveSource(Source& inner, bool goes_on);
  ArchiveSource(const ArchiveSource&) = delete;
  ArchiveSource& operator=(const ArchiveSource&) = delete;
  ~ArchiveSource() override;

  std::size_t read(std::span<char> into) override;
  bool ready() override { return ended_ || inner_.ready(); }

  bool goes_on() const { return goes_on_; }
  /// A gap is here before any byte after it has been read. The reader removes those that it passes.
  std::deque<Gap>& gaps() { return gaps_; }

 private:
  Source& inner_;
  io::DecompressedSource* decompressed_;
  bool goes_on_;
  bool ended_ = false;
  std::uint64_t offset_ = 0;
  std::uint64_t member_start_ = 0;
  std::deque<Gap> gaps_;
};

}  // namespace escpipe::archive
