#pragma once

#include <cstdint>
#include <string_view>

#include "engine/parallel/output.hpp"
#include "tools/archive/framing/cutter.hpp"

namespace escpipe::archive {

/// Copies or leaves out records and damage, which may come in several pieces and blocks.
class Copier {
 public:
  explicit Copier(io::Compression compression)
      : states_sizes_(compression == io::Compression::zstd) {}

  void start_record(const Record& record, const Piece& piece, parallel::Output& out);
  void start_damage(std::string_view bytes, parallel::Output& out);
  /// The pieces that follow are left out.
  void stop() { copying_ = false; }

  void add_more(std::string_view bytes, parallel::Output& out) const;
  void add_trailer(std::string_view trailer, parallel::Output& out) const;

 private:
  bool states_sizes_;
  bool copying_ = false;
  /// A zstd frame states its size before the end of a long record is known. This much of that is
  /// for the line ends.
  std::size_t promised_trailer_ = 0;
};

}  // namespace escpipe::archive
